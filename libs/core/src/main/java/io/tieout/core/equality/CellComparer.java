package io.tieout.core.equality;

import io.tieout.core.bytes.ByteSource;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.value.CellDecoder;
import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** Finds the compared columns in which two rows differ by more than their tolerances. */
public final class CellComparer {
  private final ColumnMapping mapping;
  private final Tolerance[] tolerances;
  public final boolean hasTolerance;

  public CellComparer(ColumnMapping mapping) {
    this.mapping = mapping;
    this.tolerances =
        mapping.getSignificantPairs().stream().map(Tolerance::new).toArray(Tolerance[]::new);
    this.hasTolerance =
        Arrays.stream(tolerances).skip(mapping.keyCount).anyMatch(Tolerance::isEnabled);
  }

  /** Takes normalized rows, and returns positions among the columns that follow the keys. */
  public List<Integer> findChangedCells(byte[] source, byte[] target) {
    return findChangedCells(source, target, (column, deviation) -> {});
  }

  /** Also passes source minus target to {@code deviations}, for each cell that a rule tolerates. */
  public List<Integer> findChangedCells(
      byte[] source, byte[] target, BiConsumer<String, BigDecimal> deviations) {
    ByteSource s = new ByteSource(source);
    ByteSource t = new ByteSource(target);
    List<Integer> changed = new ArrayList<>();
    // The encoding is prefix-free, so a cell that ends before the first mismatch is equal.
    int commonPrefixLength = s.findMismatch(t);
    for (int cell = 0; cell < mapping.significantCount && commonPrefixLength >= 0; cell++) {
      int start = s.getPosition();
      CellDecoder.skip(s);
      int length = s.getPosition() - start;
      if (length <= commonPrefixLength) {
        commonPrefixLength -= length;
        t.skip(length);
        continue;
      }
      if (!tolerances[cell].isEnabled()
          || !isTolerated(
              cell, readCell(source, start), readCell(target, t.getPosition()), deviations)) {
        changed.add(cell - mapping.keyCount);
      }
      CellDecoder.skip(t);
      commonPrefixLength = s.findMismatch(t);
    }
    return changed;
  }

  private boolean isTolerated(
      int cell, Value source, Value target, BiConsumer<String, BigDecimal> deviations) {
    BigDecimal deviation = tolerances[cell].findAcceptedDeviation(source, target);
    ColumnPair pair = mapping.pairs.get(cell);
    if (deviation != null && pair.rule.hasTolerance()) {
      deviations.accept(pair.source.name, deviation);
    }
    return deviation != null;
  }

  private static Value readCell(byte[] row, int offset) {
    return CellDecoder.read(new ByteSource(row, offset));
  }
}
