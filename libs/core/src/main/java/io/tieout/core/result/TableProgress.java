package io.tieout.core.result;

import org.checkerframework.checker.nullness.qual.Nullable;

/** The progress of one table of a running suite. */
public final class TableProgress {
  public final String name;

  /** Null unless the table is running. */
  public final @Nullable Progress progress;

  /** Null until the table has ended. */
  public final TableResult.@Nullable Outcome outcome;

  /** The number of differences in its rows and its structure; 0 until it has ended. */
  public final long differenceCount;

  private TableProgress(
      String name,
      @Nullable Progress progress,
      TableResult.@Nullable Outcome outcome,
      long differenceCount) {
    this.name = name;
    this.progress = progress;
    this.outcome = outcome;
    this.differenceCount = differenceCount;
  }

  public static TableProgress ofWaiting(String name) {
    return new TableProgress(name, null, null, 0);
  }

  public static TableProgress ofRunning(String name, Progress progress) {
    return new TableProgress(name, progress, null, 0);
  }

  public static TableProgress ofEnded(
      String name, TableResult.Outcome outcome, long differenceCount) {
    return new TableProgress(name, null, outcome, differenceCount);
  }
}
