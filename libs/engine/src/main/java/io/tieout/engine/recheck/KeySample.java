package io.tieout.engine.recheck;

import io.tieout.core.equality.RowNormalizer;
import io.tieout.core.fingerprint.RowHasher;
import io.tieout.core.plan.Side;
import io.tieout.core.result.Difference;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.EncodedDifference;
import io.tieout.core.value.Row;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What both sides held under one key, in one read. */
final class KeySample {
  /** The rows of one side. */
  static final class Version {
    /** The sum of the rows' hashes; 0 if there is no row. */
    long digest;

    int rowCount;

    /** The normal form of the last row. */
    byte[] row = {};
  }

  private final Version source = new Version();
  private final Version target = new Version();

  /** The kinds of difference, and after them the changed columns. Empty if the sides agree. */
  final BitSet mismatches = new BitSet();

  Version getVersion(Side side) {
    return side.select(source, target);
  }

  /** Builds the samples of one run. Not thread-safe. */
  static final class Builder {
    private final List<RowNormalizer> normalizers = new ArrayList<>();
    private final List<RowHasher> hashers = new ArrayList<>();
    private final Row row = new Row();

    Builder(ComparisonSpec spec) {
      for (Side side : Side.values()) {
        normalizers.add(RowNormalizer.forSignificantCells(spec.mapping, side));
        hashers.add(new RowHasher(spec.mapping, side, spec.seed));
      }
    }

    /** Adds a difference, or a pair of identical rows, to {@code sample}. */
    void add(KeySample sample, EncodedDifference difference) {
      for (Side side : Side.values()) {
        byte[] raw = difference.getRow(side);
        if (raw != null) {
          Version version = sample.getVersion(side);
          version.rowCount++;
          version.digest += hashers.get(side.ordinal()).hashRow(row.load(raw));
          version.row = normalizers.get(side.ordinal()).toBytes(row);
        }
      }
      if (difference.op != null && difference.op != Difference.Op.U) {
        sample.mismatches.set(difference.op.ordinal());
      }
      difference.changed.forEach(column -> sample.mismatches.set(toMismatchIndex(column)));
    }
  }

  static int toMismatchIndex(int column) {
    return Difference.Op.values().length + column;
  }
}
