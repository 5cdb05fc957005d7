package io.tieout.core.result;

import java.util.Locale;

/** The lag of a replica that did not reach its primary's position before the timeout. */
public final class ReplicaLag {
  /** The replica's connection. */
  public final String connection;

  /** A lower bound: the time since the primary had the position. */
  public final long seconds;

  /** The distance to that position, in {@link #unit}. */
  public final long distance;

  public final String unit;

  public ReplicaLag(String connection, long seconds, long distance, String unit) {
    this.connection = connection;
    this.seconds = seconds;
    this.distance = distance;
    this.unit = unit;
  }

  public String formatMessage() {
    return String.format(
        Locale.ROOT,
        "The replica `%s` did not catch up: its lag is at least %,d s (%s behind: %,d). The differences may be changes that it has not applied.",
        connection,
        seconds,
        unit,
        distance);
  }
}
