package io.tieout.engine.recheck;

import io.tieout.core.equality.CellComparer;
import io.tieout.core.plan.Side;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The versions of one key that the leading side was seen to hold. */
final class VersionHistory {
  /** The heap size of a set's entry with its boxed digest. */
  private static final int VERSION_BYTES = 64;

  private final CellComparer cells;
  private final Side leader;
  private final Set<Long> digests = new HashSet<>();

  /** The single-row versions, kept only where a tolerance makes unequal digests match. */
  private final List<byte[]> rows = new ArrayList<>();

  /** The mismatches of every sample so far, except in columns that the leader changed. */
  private final BitSet constantMismatches = new BitSet();

  private @Nullable KeySample previous;
  private boolean hasChanged;

  VersionHistory(CellComparer cells, Side leader) {
    this.cells = cells;
    this.leader = leader;
  }

  /** Returns the bytes that it added. Without {@code keepsVersion}, it adds none. */
  int record(KeySample sample, boolean keepsVersion) {
    KeySample.Version version = sample.getVersion(leader);
    if (previous == null) {
      constantMismatches.or(sample.mismatches);
    } else {
      constantMismatches.and(sample.mismatches);
      for (Side side : Side.values()) {
        hasChanged |= previous.getVersion(side).digest != sample.getVersion(side).digest;
      }
      clearChangedMismatches(previous.getVersion(leader), version);
    }
    previous = sample;
    if (!keepsVersion || !digests.add(version.digest)) {
      return 0;
    }
    if (!cells.hasTolerance || version.rowCount != 1) {
      return VERSION_BYTES;
    }
    rows.add(version.row);
    return VERSION_BYTES + version.row.length;
  }

  /** Whether the follower's version in {@code sample} is the leader's, or one that was recorded. */
  boolean matches(KeySample sample) {
    KeySample.Version version = sample.getVersion(leader.getOpposite());
    return sample.mismatches.isEmpty()
        || digests.contains(version.digest)
        || (version.rowCount == 1
            && rows.stream().anyMatch(row -> cells.findChangedCells(row, version.row).isEmpty()));
  }

  /** Whether either side had two versions. */
  boolean hasChanged() {
    return hasChanged;
  }

  /** Whether the samples all differ in one way that the leader's changes do not explain. */
  boolean hasConstantMismatch() {
    return !constantMismatches.isEmpty();
  }

  private void clearChangedMismatches(KeySample.Version before, KeySample.Version after) {
    if (before.rowCount == 1 && after.rowCount == 1) {
      cells
          .findChangedCells(before.row, after.row)
          .forEach(column -> constantMismatches.clear(KeySample.toMismatchIndex(column)));
    } else if (before.digest != after.digest) {
      constantMismatches.clear();
    }
  }
}
