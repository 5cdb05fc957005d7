package io.tieout.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.partition.DivisionOptions;
import java.util.List;

/** The replies to a {@link DivisionTask}. */
public abstract class DivisionReply extends Reply {
  DivisionReply(CorrelationId correlationId) {
    super(correlationId);
  }

  /** Answers {@link DivisionTask.ListDivisions}. */
  public static final class Divisions extends DivisionReply {
    public final DivisionOptions options;

    public Divisions(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("options") DivisionOptions options) {
      super(correlationId);
      this.options = options;
    }
  }

  /** Answers {@link DivisionTask.SampleKeys} and {@link DivisionTask.LocateKeys}. */
  public static final class Keys extends DivisionReply {
    /** Encoded rows; empty if the task named them. */
    public final List<byte[]> keys;
    /** The address of each key; empty unless the task asked for them. */
    public final long[] addresses;

    public Keys(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("keys") List<byte[]> keys,
        @JsonProperty("addresses") long[] addresses) {
      super(correlationId);
      this.keys = List.copyOf(keys);
      this.addresses = addresses;
    }
  }

  /** Answers {@link DivisionTask.ReadTableVersion}. */
  public static final class TableVersion extends DivisionReply {
    public final String version;

    public TableVersion(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("version") String version) {
      super(correlationId);
      this.version = version;
    }
  }
}
