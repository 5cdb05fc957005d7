package io.tieout.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.incremental.ChangeBatch;
import io.tieout.core.incremental.KeyTrace;
import java.util.List;

/** The replies to a {@link ChangeTask}. */
public abstract class ChangeReply extends Reply {
  ChangeReply(CorrelationId correlationId) {
    super(correlationId);
  }

  /** Answers {@link ChangeTask.TraceKeys}. */
  public static final class KeysTraced extends ChangeReply {
    public final KeyTrace trace;

    public KeysTraced(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("trace") KeyTrace trace) {
      super(correlationId);
      this.trace = trace;
    }
  }

  /** Answers {@link ChangeTask.ReadChanges}. */
  public static final class ChangesRead extends ChangeReply {
    public final ChangeBatch batch;

    public ChangesRead(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("batch") ChangeBatch batch) {
      super(correlationId);
      this.batch = batch;
    }
  }

  /** Answers {@link ChangeTask.MaintainFeed}. */
  public static final class FeedMaintained extends ChangeReply {
    public final long retainedBytes;

    public FeedMaintained(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("retainedBytes") long retainedBytes) {
      super(correlationId);
      this.retainedBytes = retainedBytes;
    }
  }

  /** Answers {@link ChangeTask.DropFeed} and {@link ChangeTask.ExplainFeed}. */
  public static final class FeedDescribed extends ChangeReply {
    public final List<String> lines;

    public FeedDescribed(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("lines") List<String> lines) {
      super(correlationId);
      this.lines = List.copyOf(lines);
    }
  }
}
