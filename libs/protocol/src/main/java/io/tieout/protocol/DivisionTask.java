package io.tieout.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.plan.DatasetQuery;
import java.util.List;

/** A task that finds out how the first table of a dataset can be divided into ranges. */
public abstract class DivisionTask extends Task {
  public final DatasetQuery query;

  DivisionTask(CorrelationId correlationId, DatasetQuery query) {
    super(correlationId, query.dataset.connection);
    this.query = query;
  }

  /** Lists the indexes and addresses by which the dataset can be divided. */
  public static final class ListDivisions extends DivisionTask {
    public final boolean hasKeyRules;

    public ListDivisions(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("query") DatasetQuery query,
        @JsonProperty("hasKeyRules") boolean hasKeyRules) {
      super(correlationId, query);
      this.hasKeyRules = hasKeyRules;
    }
  }

  /** Returns the keys that divide an index into about {@code count} ranges. */
  public static final class SampleKeys extends DivisionTask {
    public final List<String> columns;
    public final int count;
    /** The keys are evenly spaced in storage instead of in the index, and come with addresses. */
    public final boolean byAddress;

    public SampleKeys(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("query") DatasetQuery query,
        @JsonProperty("columns") List<String> columns,
        @JsonProperty("count") int count,
        @JsonProperty("byAddress") boolean byAddress) {
      super(correlationId, query);
      this.columns = List.copyOf(columns);
      this.count = count;
      this.byAddress = byAddress;
    }
  }

  /** Returns the physical address of each of the {@code keys} of a unique index, or -1. */
  public static final class LocateKeys extends DivisionTask {
    public final List<String> columns;
    public final List<byte[]> keys;

    public LocateKeys(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("query") DatasetQuery query,
        @JsonProperty("columns") List<String> columns,
        @JsonProperty("keys") List<byte[]> keys) {
      super(correlationId, query);
      this.columns = List.copyOf(columns);
      this.keys = List.copyOf(keys);
    }
  }

  /** Returns {@code previous} if no row has been written or moved since it, else a new version. */
  public static final class ReadTableVersion extends DivisionTask {
    public final String previous;

    public ReadTableVersion(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("query") DatasetQuery query,
        @JsonProperty("previous") String previous) {
      super(correlationId, query);
      this.previous = previous;
    }
  }
}
