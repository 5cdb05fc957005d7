package io.tieout.historywriter.splice;

/** What a splice does: to keys for a snapshot, and for each row of a change log. */
public final class SpliceCounts {
  public long inserted;
  public long updated;
  public long deleted;
  public long unchanged;
  /** The deletions that the delete guard counts. For a log, keys that are no longer current. */
  public long guardedDeletes;

  public long countChanges() {
    return inserted + updated + deleted;
  }
}
