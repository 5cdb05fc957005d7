package io.tieout.core.repair;

import org.checkerframework.checker.nullness.qual.Nullable;

/** The row counts of a repair of one table. */
public final class TableChanges {
  /** The table's name in its suite; null outside a suite. */
  public final @Nullable String table;

  /** The target table's name with its schema, quoted for its engine. */
  public final String target;

  public final long inserted;
  public final long updated;
  public final long deleted;

  /** The differences that are outside the {@link RepairOptions#scope}. */
  public final long skipped;

  public TableChanges(
      @Nullable String table,
      String target,
      long inserted,
      long updated,
      long deleted,
      long skipped) {
    this.table = table;
    this.target = target;
    this.inserted = inserted;
    this.updated = updated;
    this.deleted = deleted;
    this.skipped = skipped;
  }

  public long countChanges() {
    return inserted + updated + deleted;
  }
}
