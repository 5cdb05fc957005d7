package io.tieout.engine.incremental;

import java.time.Instant;
import org.checkerframework.checker.nullness.qual.Nullable;

/** What the last run or poll of an incremental job has established. */
public final class IncrementalStatus {
  /**
   * The result covers every change that was committed before this time. Null if a table has no
   * result.
   */
  public final @Nullable Instant verifiedUpTo;

  /** The rows that differ and are not accepted; 0 for a load. */
  public final long openDifferences;

  public final long maxWalBytes;

  public IncrementalStatus(@Nullable Instant verifiedUpTo, long openDifferences, long maxWalBytes) {
    this.maxWalBytes = maxWalBytes;
    this.verifiedUpTo = verifiedUpTo;
    this.openDifferences = openDifferences;
  }
}
