package io.tieout.connectors.dataset;

import io.tieout.core.fingerprint.RowHasher;
import io.tieout.core.value.Row;
import java.util.Arrays;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The encoded cells that identify a group. One mutable instance serves all lookups of a map. */
final class GroupKey {
  private byte[] bytes = {};
  private int length;
  private int hash;

  /** Refers to the first {@code cellCount} cells of {@code row}, until that changes. */
  GroupKey setTo(Row row, int cellCount) {
    bytes = row.array();
    length = row.getOffset(cellCount);
    hash = (int) RowHasher.hashBytes(bytes, length);
    return this;
  }

  /** Returns a key that can be stored. */
  GroupKey copy() {
    GroupKey copy = new GroupKey();
    copy.bytes = Arrays.copyOf(bytes, length);
    copy.length = length;
    copy.hash = hash;
    return copy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GroupKey
        && Arrays.equals(bytes, 0, length, ((GroupKey) other).bytes, 0, ((GroupKey) other).length);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
