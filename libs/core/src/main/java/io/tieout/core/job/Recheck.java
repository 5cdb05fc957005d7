package io.tieout.core.job;

import java.time.Duration;

/**
 * How long the keys that differ are read again: for up to {@code times} periods of {@code after}.
 */
public final class Recheck {
  public final Duration after;
  public final int times;

  public Recheck(Duration after, int times) {
    this.after = after;
    this.times = times;
  }

  public Duration getTimeout() {
    return after.multipliedBy(times);
  }
}
