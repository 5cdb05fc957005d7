package io.tieout.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.job.SourceText;
import io.tieout.core.repair.RepairStaging;
import io.tieout.core.repair.RowLookup;

/** The part of a repair that a history-writer of the target's connection performs. */
public abstract class RepairTask extends WriterTask {
  RepairTask(CorrelationId correlationId, SourceText connection) {
    super(correlationId, connection);
  }

  /** Reads the rows that the reverse script inserts again. */
  public static final class LookUpRows extends RepairTask {
    public final RowLookup lookup;

    public LookUpRows(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("connection") SourceText connection,
        @JsonProperty("lookup") RowLookup lookup) {
      super(correlationId, connection);
      this.lookup = lookup;
    }
  }

  /** Creates the staging table, unless it exists. */
  public static final class CreateStaging extends RepairTask {
    public final RepairStaging staging;

    public CreateStaging(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("staging") RepairStaging staging) {
      super(correlationId, staging.connection);
      this.staging = staging;
    }
  }

  /** Stores one chunk of encoded steps. */
  public static final class StageSteps extends RepairTask {
    public final RepairStaging staging;

    /** Counted from 1. */
    public final int number;

    public final byte[] steps;

    public StageSteps(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("staging") RepairStaging staging,
        @JsonProperty("number") int number,
        @JsonProperty("steps") byte[] steps) {
      super(correlationId, staging.connection);
      this.staging = staging;
      this.number = number;
      this.steps = steps;
    }
  }

  /** Runs the staged steps in one transaction, unless they were applied or aborted. */
  public static final class ApplySteps extends RepairTask {
    public final RepairStaging staging;

    public final int chunkCount;

    public ApplySteps(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("staging") RepairStaging staging,
        @JsonProperty("chunkCount") int chunkCount) {
      super(correlationId, staging.connection);
      this.staging = staging;
      this.chunkCount = chunkCount;
    }
  }

  /** Prevents the steps from being applied, and answers whether they already were. */
  public static final class AbortSteps extends RepairTask {
    public final RepairStaging staging;

    public AbortSteps(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("staging") RepairStaging staging) {
      super(correlationId, staging.connection);
      this.staging = staging;
    }
  }

  /** Drops the staging table. */
  public static final class DropStaging extends RepairTask {
    public final RepairStaging staging;

    public DropStaging(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("staging") RepairStaging staging) {
      super(correlationId, staging.connection);
      this.staging = staging;
    }
  }
}
