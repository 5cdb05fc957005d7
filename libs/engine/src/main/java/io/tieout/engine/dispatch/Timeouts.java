package io.tieout.engine.dispatch;

import java.time.Duration;

/** A coordinator's timeouts for workers, tasks and the broker. */
public final class Timeouts {
  public static final Timeouts BROKER =
      new Timeouts(Duration.ofSeconds(10), Duration.ofSeconds(5), Duration.ofMinutes(3));
  /** In one process, workers are available from the start and no message is lost. */
  public static final Timeouts IN_PROCESS =
      new Timeouts(Duration.ZERO, Duration.ofDays(365), Duration.ofDays(365));

  /** The timeout for a service's first heartbeat. */
  public final Duration discovery;
  /** The timeout for a heartbeat, or for a task's activity while the workers are idle. */
  public final Duration heartbeat;
  /** The timeout for the broker, or a known service, to recover. */
  public final Duration outage;

  public Timeouts(Duration discovery, Duration heartbeat, Duration outage) {
    this.discovery = discovery;
    this.heartbeat = heartbeat;
    this.outage = outage;
  }

  /** Whether the workers run in the coordinator's process. */
  boolean isInProcess() {
    return discovery.isZero();
  }

  /** The retry limit for planning tasks: 2 in-process, to fail fast, and 5 over a broker. */
  int getPlanningRetries() {
    return isInProcess() ? 2 : 5;
  }
}
