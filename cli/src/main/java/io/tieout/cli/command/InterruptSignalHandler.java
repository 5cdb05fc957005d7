package io.tieout.cli.command;

import io.tieout.cli.console.ErrorPrinter;
import io.tieout.core.error.TieoutException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;

/**
 * Turns Ctrl-C into an interruption, so that a command can cancel its run and report the outcome.
 */
final class InterruptSignalHandler {
  private static final int CANCEL_TIMEOUT_SECONDS = 10;

  private InterruptSignalHandler() {}

  static int runInterruptibly(ErrorPrinter errors, IntSupplier task) {
    Thread commandThread = Thread.currentThread();
    CountDownLatch completed = new CountDownLatch(1);
    AtomicBoolean signalled = new AtomicBoolean();
    Runnable onExit =
        () -> {
          try {
            if (completed.getCount() > 0) {
              signalled.set(true);
              commandThread.interrupt();
              completed.await(CANCEL_TIMEOUT_SECONDS, TimeUnit.SECONDS);
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(onExit));
    try {
      return task.getAsInt();
    } catch (TieoutException e) {
      if (!signalled.get()) {
        throw e;
      }
      // The process ends as soon as the hook does.
      errors.print(e);
      return ExitStatus.FAILED;
    } finally {
      completed.countDown();
    }
  }
}
