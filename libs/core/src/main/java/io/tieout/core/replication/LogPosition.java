package io.tieout.core.replication;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A position in one replication log. */
public final class LogPosition {
  /** Equal on a primary and on its replicas. */
  public final String log;

  public final long offset;

  /** On a primary, how far the log's only replica has acknowledged it; 0 if unknown. */
  public final long acknowledged;

  public LogPosition(String log, long offset) {
    this(log, offset, 0);
  }

  public LogPosition(
      @JsonProperty("log") String log,
      @JsonProperty("offset") long offset,
      @JsonProperty("acknowledged") long acknowledged) {
    this.acknowledged = acknowledged;
    this.log = log;
    this.offset = offset;
  }
}
