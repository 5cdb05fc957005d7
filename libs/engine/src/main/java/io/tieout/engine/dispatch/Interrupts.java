package io.tieout.engine.dispatch;

import io.tieout.core.error.UserErrorException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A run is cancelled by interrupting its thread. */
public final class Interrupts {
  private Interrupts() {}

  /** Restores the interrupt status, and returns the exception that cancels the run. */
  public static UserErrorException toCancellation() {
    Thread.currentThread().interrupt();
    return new UserErrorException("The run was cancelled.");
  }

  /** Sleeps, and cancels the run if the thread is interrupted. */
  public static void sleep(Duration duration) {
    try {
      TimeUnit.NANOSECONDS.sleep(duration.toNanos());
    } catch (InterruptedException e) {
      throw toCancellation();
    }
  }

  /** Runs an action that must block even in a thread that has been interrupted. */
  public static void runUninterruptibly(Runnable action) {
    boolean interrupted = Thread.interrupted();
    try {
      action.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
