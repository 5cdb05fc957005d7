package io.tieout.engine.compare;

import io.tieout.core.result.Counts;
import io.tieout.core.result.Progress;

/** Adds up the rows that the partitions of one pass have read. */
public final class ProgressTracker {
  private final DifferenceReporter reporter;
  private final long expectedRows;
  private final int partitions;
  private long total;
  private int done;

  /** Some of the partitions, read together. Rows that they read again do not count again. */
  public final class Part {
    private final int partitionCount;
    private long counted;

    private Part(int partitionCount) {
      this.partitionCount = partitionCount;
    }

    public void update(long rows) {
      advance(rows, 0);
    }

    void finish(Counts counts) {
      advance(counts.getSourceRows() + counts.getTargetRows(), partitionCount);
    }

    private void advance(long rows, int finished) {
      synchronized (ProgressTracker.this) {
        total += Math.max(0, rows - counted);
        counted = Math.max(counted, rows);
        done += finished;
        reporter.reportProgress(new Progress(total, expectedRows, done, partitions));
      }
    }
  }

  public ProgressTracker(DifferenceReporter reporter, long expectedRows, int partitions) {
    this.reporter = reporter;
    this.expectedRows = expectedRows;
    this.partitions = partitions;
  }

  public Part startPart(int partitionCount) {
    return new Part(partitionCount);
  }
}
