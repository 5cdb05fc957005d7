package io.tieout.core.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.job.Dataset;
import io.tieout.core.result.LoadSummary;
import org.checkerframework.checker.nullness.qual.Nullable;

/** What an undo would revert. */
public final class UndoPlan {
  /** The number of the target's last recorded run. The undo applies only while it is unchanged. */
  public final long generation;
  /** The summary of an undo that changes no row. */
  public final LoadSummary summary;
  /** The affected rows as they would be; null if there are none. */
  public final @Nullable Dataset restoredRows;
  /** The affected rows as they are; null if there are none. */
  public final @Nullable Dataset presentRows;
  /** The number of leading columns that identify a row of either dataset. */
  public final int keyCount;
  /** Null in a dry run. */
  public final @Nullable StagingSpec staging;

  public UndoPlan(
      @JsonProperty("generation") long generation,
      @JsonProperty("summary") LoadSummary summary,
      @JsonProperty("restoredRows") @Nullable Dataset restoredRows,
      @JsonProperty("presentRows") @Nullable Dataset presentRows,
      @JsonProperty("keyCount") int keyCount,
      @JsonProperty("staging") @Nullable StagingSpec staging) {
    this.generation = generation;
    this.summary = summary;
    this.restoredRows = restoredRows;
    this.presentRows = presentRows;
    this.keyCount = keyCount;
    this.staging = staging;
  }
}
