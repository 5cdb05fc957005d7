package io.tieout.engine.incremental;

import java.time.Instant;

/** The result of one table, as far as a poll needs it to tell whether it has changed. */
final class TableOutcome {
  /** The result covers every change that was committed before this time. */
  final Instant verifiedTime;

  final long differenceCount;

  /** A hash of the differences and the verdict. */
  final long resultHash;

  TableOutcome(Instant verifiedTime, long differenceCount, long resultHash) {
    this.verifiedTime = verifiedTime;
    this.differenceCount = differenceCount;
    this.resultHash = resultHash;
  }
}
