package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.core.error.RestartRequiredException;
import io.tieout.core.error.TransientException;
import io.tieout.engine.dispatch.Interrupts;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Repeats a job whenever a poll finds that its sources have changed. */
final class JobFollower {
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);
  private static final Duration RETRY_DELAY = Duration.ofSeconds(10);

  private JobFollower() {}

  /** Exits only by throwing. {@code runJob} receives whether its run is the first. */
  static int followJob(BooleanSupplier needsRun, Consumer<Boolean> runJob, Console console) {
    boolean isFirstRun = true;
    while (true) {
      Duration delay = POLL_INTERVAL;
      try {
        if (isFirstRun || needsRun.getAsBoolean()) {
          runJob.accept(isFirstRun);
          isFirstRun = false;
        }
      } catch (TransientException | RestartRequiredException failure) {
        console.getErr().println("tieout: " + failure.getMessage() + " Retrying.");
        delay = RETRY_DELAY;
      }
      Interrupts.sleep(delay);
    }
  }
}
