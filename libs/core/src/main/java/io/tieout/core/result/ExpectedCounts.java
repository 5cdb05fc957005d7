package io.tieout.core.result;

import io.tieout.core.job.Expectations;

/** A job's {@code expect}, with a percentage converted to a count for one run. */
public final class ExpectedCounts {
  public static final ExpectedCounts NONE = new ExpectedCounts(0, 0);

  public final long minRows;
  public final long maxDifferences;

  public ExpectedCounts(long minRows, long maxDifferences) {
    this.minRows = minRows;
    this.maxDifferences = maxDifferences;
  }

  /** {@code counts} include accepted differences. */
  public static ExpectedCounts of(Expectations expect, Counts counts) {
    long rowCount = Math.max(counts.getSourceRows(), counts.getTargetRows());
    return new ExpectedCounts(
        expect.minRows,
        expect.maxDifferences == null ? 0 : expect.maxDifferences.getMaxCount(rowCount));
  }

  /** Whether each side has at least {@link #minRows} rows. */
  public boolean hasEnoughRows(Counts counts) {
    return Math.min(counts.getSourceRows(), counts.getTargetRows()) >= minRows;
  }
}
