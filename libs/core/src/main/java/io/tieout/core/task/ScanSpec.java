package io.tieout.core.task;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.partition.ScanFilter;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.plan.Side;

/** One scan of some rows of one side. */
public final class ScanSpec {
  public final Side side;
  public final DatasetQuery query;
  /** The index of the partition column that the filter's ranges apply to, or -1. */
  public final int partitionColumn;

  public final ScanFilter filter;
  /** The rows are partial aggregates, which the comparator merges. */
  public final boolean partialGroups;

  public ScanSpec(
      @JsonProperty("side") Side side,
      @JsonProperty("query") DatasetQuery query,
      @JsonProperty("splitter") int partitionColumn,
      @JsonProperty("scope") ScanFilter filter,
      @JsonProperty("partialGroups") boolean partialGroups) {
    this.side = side;
    this.query = query;
    this.partitionColumn = partitionColumn;
    this.filter = filter;
    this.partialGroups = partialGroups;
  }

  public ScanSpec withSnapshot(String snapshot) {
    return new ScanSpec(side, query.withSnapshot(snapshot), partitionColumn, filter, partialGroups);
  }

  public ScanSpec withFilter(ScanFilter newFilter) {
    return new ScanSpec(side, query, partitionColumn, newFilter, partialGroups);
  }
}
