package io.tieout.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.repair.RowLookup;

/** Answers a {@link RepairTask}. */
public abstract class RepairReply extends Reply {
  RepairReply(CorrelationId correlationId) {
    super(correlationId);
  }

  /** Answers {@link RepairTask.LookUpRows}. */
  public static final class RowsFound extends RepairReply {
    public final RowLookup.Result result;

    public RowsFound(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("result") RowLookup.Result result) {
      super(correlationId);
      this.result = result;
    }
  }

  /** The steps have been committed, by this task or by an earlier one. */
  public static final class Committed extends RepairReply {
    public Committed(@JsonProperty("ticket") CorrelationId correlationId) {
      super(correlationId);
    }
  }
}
