package io.tieout.engine.recheck;

import io.tieout.engine.dispatch.Stopwatch;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * When a recheck reads its keys. Keys that change are read continuously, since each version that is
 * missed cannot be matched later. All keys are read at growing intervals.
 */
final class SamplingSchedule {
  private static final Duration FIRST_INTERVAL = Duration.ofMillis(20);
  private static final Duration MAX_INITIAL_INTERVAL = Duration.ofSeconds(1);

  /** Later intervals are up to this fraction of the elapsed time. */
  private static final int ELAPSED_DIVISOR = 10;

  /** Reading all keys takes at most a fifth of the time. */
  private static final int IDLE_FACTOR = 4;

  private static final Duration MEAN_PAUSE = Duration.ofMillis(3);
  private static final Duration IDLE_PAUSE = Duration.ofMillis(20);

  /** The pause grows by its initial length after each this many reads. */
  private static final int READS_PER_STEP = 1000;

  private final Stopwatch sinceStart = new Stopwatch();
  private final Stopwatch sinceFullRead = new Stopwatch();
  private Duration interval = FIRST_INTERVAL;
  private long readCount;

  boolean isFullReadDue() {
    return sinceFullRead.exceeds(interval);
  }

  void recordFullRead(Duration duration) {
    sinceFullRead.restart();
    Duration limit =
        Collections.max(
            List.of(MAX_INITIAL_INTERVAL, sinceStart.getElapsed().dividedBy(ELAPSED_DIVISOR)));
    interval =
        Collections.max(
            List.of(
                Collections.min(List.of(interval.multipliedBy(2), limit)),
                duration.multipliedBy(IDLE_FACTOR)));
  }

  /** The pause is random, so that reads do not keep missing the versions of a periodic writer. */
  Duration nextPause(boolean hasChangingKeys) {
    if (!hasChangingKeys) {
      return IDLE_PAUSE;
    }
    long meanNanos = MEAN_PAUSE.toNanos() * (1 + readCount++ / READS_PER_STEP);
    return Duration.ofNanos(ThreadLocalRandom.current().nextLong(2 * meanNanos));
  }
}
