package io.tieout.comparator;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.equality.CellComparer;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.load.KeyFormatter;
import io.tieout.core.load.LoadMode;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.Side;
import io.tieout.core.result.Counts;
import io.tieout.core.result.Difference.Op;
import io.tieout.core.result.ToleranceTotals;
import io.tieout.core.sort.RowCursor;
import io.tieout.core.sort.SortedRow;
import io.tieout.core.task.EncodedDifference;
import io.tieout.core.value.Row;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Emits the differences between two sorted multisets. Under one key, equal rows cancel; if exactly
 * one row remains on each side it is a {@code U}, and otherwise each is an {@code I} or a {@code
 * D}.
 */
final class RowDiff {
  /** The limit on unmatched rows of one key that are buffered for tolerance matching. */
  private static final int MAX_PENDING_ROWS = 1000;

  private final ColumnMapping mapping;
  private final CellComparer cells;
  private final int maxIdenticalEmitted;
  private final @Nullable LoadSpec load;
  private final Consumer<EncodedDifference> differences;
  private final List<SortedRow> pendingSource = new ArrayList<>();
  private final List<SortedRow> pendingTarget = new ArrayList<>();
  private final long[] countsByOp = new long[Op.values().length];
  private final Map<String, BigDecimal> rowDeviations = new HashMap<>();
  private final Map<String, BigDecimal> netDeviations = new HashMap<>();
  private boolean emitsTolerated;
  private long identicalCount;
  private long toleratedCount;

  /**
   * Also emits the first {@code maxIdenticalEmitted} identical rows. If {@code load} is set,
   * rejects a duplicate key and emits only the operations that the load needs.
   */
  RowDiff(
      ColumnMapping mapping,
      int maxIdenticalEmitted,
      @Nullable LoadSpec load,
      Consumer<EncodedDifference> differences) {
    this.load = load;
    this.mapping = mapping;
    this.cells = new CellComparer(mapping);
    this.maxIdenticalEmitted = maxIdenticalEmitted;
    this.differences = differences;
  }

  /** Makes it also emit the rows that are equal only within a tolerance, as identical ones. */
  void emitToleratedRows() {
    emitsTolerated = true;
  }

  Counts run(RowCursor source, RowCursor target) {
    while (source.peek() != null || target.peek() != null) {
      SortedRow s = source.peek();
      SortedRow t = target.peek();
      compareKey(requireNonNull(compareRows(s, t) <= 0 ? s : t), source, target);
    }
    return new Counts(
        identicalCount,
        countsByOp[Op.U.ordinal()],
        countsByOp[Op.I.ordinal()],
        countsByOp[Op.D.ordinal()],
        new ToleranceTotals(toleratedCount, netDeviations));
  }

  private void compareKey(SortedRow key, RowCursor source, RowCursor target) {
    boolean hasOverflowed = false;
    int sourceCount = 0;
    int targetCount = 0;
    while (true) {
      SortedRow s = source.peekWithKeyOf(key);
      SortedRow t = target.peekWithKeyOf(key);
      if (s == null && t == null) {
        break;
      }
      int order = compareRows(s, t);
      sourceCount += order <= 0 ? 1 : 0;
      targetCount += order >= 0 ? 1 : 0;
      if (load != null && Math.max(sourceCount, targetCount) > 1) {
        Side side = sourceCount > 1 ? Side.SOURCE : Side.TARGET;
        throw buildDuplicateKeyError(load, side, requireNonNull(sourceCount > 1 ? s : t));
      }
      if (order == 0) {
        recordIdentical(source.take(), target.take());
      } else if (order < 0) {
        matchOrEnqueue(source.take(), pendingSource, pendingTarget);
      } else {
        matchOrEnqueue(target.take(), pendingTarget, pendingSource);
      }
      if (pendingSource.size() + pendingTarget.size() > MAX_PENDING_ROWS) {
        emitUnmatched();
        hasOverflowed = true;
      }
    }
    if (!hasOverflowed && pendingSource.size() == 1 && pendingTarget.size() == 1) {
      SortedRow s = pendingSource.remove(0);
      SortedRow t = pendingTarget.remove(0);
      if (mapping.comparesContentHash()) {
        // A log row with a changed content hash is staged; the writer applies or rejects it.
        emitDifference(Op.I, s.raw, null, List.of());
      } else {
        emitDifference(Op.U, s.raw, t.raw, cells.findChangedCells(s.normalized, t.normalized));
      }
    }
    emitUnmatched();
  }

  /** Matches {@code row} with one of {@code otherSideRows} within the tolerances, or buffers it. */
  private void matchOrEnqueue(
      SortedRow row, List<SortedRow> sameSideRows, List<SortedRow> otherSideRows) {
    boolean isSource = sameSideRows == pendingSource;
    for (int i = 0; cells.hasTolerance && i < otherSideRows.size(); i++) {
      SortedRow s = isSource ? row : otherSideRows.get(i);
      SortedRow t = isSource ? otherSideRows.get(i) : row;
      rowDeviations.clear();
      if (cells.findChangedCells(s.normalized, t.normalized, rowDeviations::put).isEmpty()) {
        toleratedCount += rowDeviations.isEmpty() ? 0 : 1;
        rowDeviations.forEach(
            (column, deviation) -> netDeviations.merge(column, deviation, BigDecimal::add));
        otherSideRows.remove(i);
        if (emitsTolerated && !rowDeviations.isEmpty() && identicalCount >= maxIdenticalEmitted) {
          differences.accept(new EncodedDifference(null, s.raw, t.raw, List.of()));
        }
        recordIdentical(s, t);
        return;
      }
    }
    sameSideRows.add(row);
  }

  private void recordIdentical(SortedRow source, SortedRow target) {
    if (identicalCount++ < maxIdenticalEmitted) {
      differences.accept(new EncodedDifference(null, source.raw, target.raw, List.of()));
    }
  }

  private void emitUnmatched() {
    for (int i = 0; i < pendingSource.size(); i++) {
      emitDifference(Op.I, pendingSource.get(i).raw, null, List.of());
    }
    for (int i = 0; i < pendingTarget.size(); i++) {
      emitDifference(Op.D, null, pendingTarget.get(i).raw, List.of());
    }
    pendingSource.clear();
    pendingTarget.clear();
  }

  private void emitDifference(
      Op op, byte @Nullable [] source, byte @Nullable [] target, List<Integer> changed) {
    countsByOp[op.ordinal()]++;
    if (load == null || load.needsOp(op)) {
      differences.accept(new EncodedDifference(op, source, target, changed));
    }
  }

  private UserErrorException buildDuplicateKeyError(LoadSpec spec, Side side, SortedRow row) {
    List<Column> keys =
        mapping.getKeyPairs().stream().map(pair -> pair.get(side)).collect(toList());
    String key = KeyFormatter.of(keys, new Row().load(row.raw), 0);
    String problem =
        side.select(
            "source has more than one row",
            spec.options.mode == LoadMode.BACKFILL
                ? "target has overlapping versions at "
                    + spec.options.changeTime
                    + ", which `tieout history --check` lists,"
                : "target has more than one current row");
    return new UserErrorException(
        String.format(
            "Cannot load `%s`: the %s where %s. Nothing was changed.",
            spec.target.table, problem, key));
  }

  /** Null, for an exhausted side, sorts last. */
  private static int compareRows(@Nullable SortedRow source, @Nullable SortedRow target) {
    if (source == null || target == null) {
      return source == null ? 1 : -1;
    }
    return SortedRow.compare(source, target);
  }
}
