package io.tieout.core.partition;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** The ways in which a dataset can be divided . */
public final class DivisionOptions {
  public static final DivisionOptions NONE = new DivisionOptions(List.of(), 0, false, 0);

  /** Its first table's indexes whose ranges hold whole groups, the primary key first. */
  public final List<OrderedIndex> indexes;
  /** The physical address at which that table ends; 0 unless it can be read by address ranges. */
  public final long endAddress;
  /** An address range holds only a part of each group, so that the parts must be merged. */
  public final boolean splitsGroups;
  /** The estimated row count of a full scan, before any grouping. */
  public final long rowCount;

  public DivisionOptions(
      @JsonProperty("indexes") List<OrderedIndex> indexes,
      @JsonProperty("endAddress") long endAddress,
      @JsonProperty("splitsGroups") boolean splitsGroups,
      @JsonProperty("rowCount") long rowCount) {
    this.indexes = List.copyOf(indexes);
    this.endAddress = endAddress;
    this.splitsGroups = splitsGroups;
    this.rowCount = rowCount;
  }
}
