package io.tieout.core.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.result.LoadSummary;
import java.util.Locale;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A run in a target's record of runs. */
public final class TargetRun {
  /** What a run did. Targets store these names. */
  public enum Kind {
    SNAPSHOT,
    BACKFILL,
    CHANGE_LOG,
    /** Took over a table that another tool wrote. */
    ADOPTION,
    UNDO;

    public String getLabel() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public final long number;
  public final String runId;
  public final String job;
  public final Kind kind;
  public final LoadSummary summary;
  public final boolean isUndone;
  /** Why an undo would not revert this run now; null if it would. */
  public final @Nullable String undoRefusal;

  public TargetRun(
      @JsonProperty("number") long number,
      @JsonProperty("runId") String runId,
      @JsonProperty("job") String job,
      @JsonProperty("kind") Kind kind,
      @JsonProperty("summary") LoadSummary summary,
      @JsonProperty("isUndone") boolean isUndone,
      @JsonProperty("undoRefusal") @Nullable String undoRefusal) {
    this.number = number;
    this.runId = runId;
    this.job = job;
    this.kind = kind;
    this.summary = summary;
    this.isUndone = isUndone;
    this.undoRefusal = undoRefusal;
  }
}
