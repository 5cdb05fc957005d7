package io.tieout.core.result;

import java.util.List;

/** The progress of a run. */
public final class Progress {
  /** Rows read so far, both sides together. */
  public final long rows;
  /** The estimated final value of {@code rows}, which can be exceeded; 0 if unknown. */
  public final long expectedRows;

  public final int partitionsDone;
  public final int partitions;

  /** Empty unless the run is a suite. */
  public final List<TableProgress> tables;

  public Progress(long rows, long expectedRows, int partitionsDone, int partitions) {
    this(rows, expectedRows, partitionsDone, partitions, List.of());
  }

  public Progress(
      long rows,
      long expectedRows,
      int partitionsDone,
      int partitions,
      List<TableProgress> tables) {
    this.tables = List.copyOf(tables);
    this.rows = rows;
    this.expectedRows = expectedRows;
    this.partitionsDone = partitionsDone;
    this.partitions = partitions;
  }

  public Progress withoutTables() {
    return new Progress(rows, expectedRows, partitionsDone, partitions);
  }
}
