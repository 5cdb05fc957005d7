package io.tieout.core.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The load that a job may put on one connection. */
public final class SourceLimits {
  public static final SourceLimits NONE = new SourceLimits(0, 0, null);

  /** The maximum number of sessions that read at a time; 0 for no limit. */
  public final int sessions;

  /** The maximum rate of all sessions together; 0 for no limit. */
  public final long rowsPerSecond;

  /** Reading pauses while the replication lag exceeds this; null for no limit. */
  public final @Nullable Duration maxReplicaLag;

  /** A rate is divided among the sessions, so {@code rowsPerSecond} alone implies one session. */
  public SourceLimits(
      @JsonProperty("sessions") int sessions,
      @JsonProperty("rowsPerSecond") long rowsPerSecond,
      @JsonProperty("maxReplicaLag") @Nullable Duration maxReplicaLag) {
    this.sessions = sessions == 0 && rowsPerSecond > 0 ? 1 : sessions;
    this.rowsPerSecond = rowsPerSecond;
    this.maxReplicaLag = maxReplicaLag;
  }

  public boolean isUnlimited() {
    return sessions == 0 && maxReplicaLag == null;
  }

  /** 0 for no limit. */
  public double getRowsPerSessionSecond() {
    return rowsPerSecond == 0 ? 0 : (double) rowsPerSecond / sessions;
  }
}
