package io.tieout.core.incremental;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * How the changes that a log lists translate to the keys of a dataset. Rows of the dataset with
 * given values at {@link #positions} depend only on the rows of {@link #tables} that have these
 * values in their key columns.
 */
public final class KeyTrace {
  /** Why the log cannot show which rows of the dataset changed, as a sentence; else null. */
  public final @Nullable String obstacle;

  /** Those of the requested columns that every table has in its log. */
  public final List<Integer> positions;

  /** Each has one key column for each of {@link #positions}. */
  public final List<WatchedTable> tables;

  /** A session can write without the log showing it. */
  public final boolean canMissChanges;

  public KeyTrace(
      @JsonProperty("obstacle") @Nullable String obstacle,
      @JsonProperty("positions") List<Integer> positions,
      @JsonProperty("tables") List<WatchedTable> tables,
      @JsonProperty("canMissChanges") boolean canMissChanges) {
    this.obstacle = obstacle;
    this.positions = List.copyOf(positions);
    this.tables = List.copyOf(tables);
    this.canMissChanges = canMissChanges;
  }

  public static KeyTrace ofObstacle(String obstacle) {
    return new KeyTrace(obstacle, List.of(), List.of(), false);
  }
}
