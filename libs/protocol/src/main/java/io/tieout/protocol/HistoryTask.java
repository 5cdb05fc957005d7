package io.tieout.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.job.Target;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.load.StagingSpec;
import io.tieout.core.load.UndoSpec;

/** Work on a target's history that is not a load. */
public abstract class HistoryTask extends WriterTask {
  HistoryTask(CorrelationId correlationId, Target target) {
    super(correlationId, target);
  }

  /** Plans the undo of the last run. Except in a dry run, it creates a staging table. */
  public static final class PrepareUndo extends HistoryTask {
    public final UndoSpec spec;

    public PrepareUndo(
        @JsonProperty("ticket") CorrelationId correlationId, @JsonProperty("spec") UndoSpec spec) {
      super(correlationId, spec.target);
      this.spec = spec;
    }
  }

  /** Reverts the planned run in one transaction. */
  public static final class ApplyUndo extends HistoryTask {
    public final UndoSpec spec;
    public final long generation;
    public final StagingSpec staging;

    public ApplyUndo(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("spec") UndoSpec spec,
        @JsonProperty("generation") long generation,
        @JsonProperty("staging") StagingSpec staging) {
      super(correlationId, spec.target);
      this.spec = spec;
      this.generation = generation;
      this.staging = staging;
    }
  }

  /** Lists a target's newest runs. */
  public static final class ListRuns extends HistoryTask {
    public final UndoSpec spec;
    public final int limit;

    public ListRuns(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("spec") UndoSpec spec,
        @JsonProperty("limit") int limit) {
      super(correlationId, spec.target);
      this.spec = spec;
      this.limit = limit;
    }
  }

  /** Finds the first inconsistent versions of a history. */
  public static final class Check extends HistoryTask {
    public final LoadSpec spec;
    public final int limit;

    public Check(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("spec") LoadSpec spec,
        @JsonProperty("limit") int limit) {
      super(correlationId, spec.target);
      this.spec = spec;
      this.limit = limit;
    }
  }

  /** Takes over a history that another tool wrote. */
  public static final class Adopt extends HistoryTask {
    public final LoadSpec spec;

    public Adopt(
        @JsonProperty("ticket") CorrelationId correlationId, @JsonProperty("spec") LoadSpec spec) {
      super(correlationId, spec.target);
      this.spec = spec;
    }
  }
}
