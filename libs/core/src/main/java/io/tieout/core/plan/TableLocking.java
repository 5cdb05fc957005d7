package io.tieout.core.plan;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether reading a dataset blocks its writers, as on a MyISAM table, which has no snapshots. */
public final class TableLocking {
  public static final TableLocking NONE = new TableLocking(false, "", false);

  public final boolean blocksWriters;

  /** Changes with each write to the dataset; empty if writes cannot be detected. */
  public final String version;

  /** The last write is so recent that the next one could leave {@link #version} unchanged. */
  public final boolean isRecent;

  public TableLocking(
      @JsonProperty("blocksWriters") boolean blocksWriters,
      @JsonProperty("version") String version,
      @JsonProperty("isRecent") boolean isRecent) {
    this.blocksWriters = blocksWriters;
    this.version = version;
    this.isRecent = isRecent;
  }
}
