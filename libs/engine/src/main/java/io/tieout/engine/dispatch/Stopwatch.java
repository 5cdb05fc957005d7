package io.tieout.engine.dispatch;

import java.time.Duration;

/** Measures the time since its creation or last restart. */
public final class Stopwatch {
  private volatile long started = System.nanoTime();

  public void restart() {
    started = System.nanoTime();
  }

  public Duration getElapsed() {
    return Duration.ofNanos(System.nanoTime() - started);
  }

  public boolean exceeds(Duration limit) {
    return getElapsed().compareTo(limit) >= 0;
  }
}
