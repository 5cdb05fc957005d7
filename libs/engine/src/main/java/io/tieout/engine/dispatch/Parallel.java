package io.tieout.engine.dispatch;

import io.tieout.core.error.Failure;
import io.tieout.protocol.DaemonThreads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Runs blocking actions concurrently, on one bounded pool that all runs share. */
public final class Parallel {
  private static final int MAX_THREADS = 512;
  private static final long POLL_MILLIS = 200;
  private static final ThreadFactory THREADS = DaemonThreads.newFactory("tieout-engine");
  private static final Executor EXECUTOR =
      new ThreadPoolExecutor(
          0, MAX_THREADS, 30, TimeUnit.SECONDS, new SynchronousQueue<>(), THREADS);

  private final Set<Thread> threads = new HashSet<>();
  private int pendingWorkers;
  private boolean interrupted;
  private volatile boolean stopped;
  private @Nullable Throwable failure;

  private Parallel() {}

  /**
   * Returns the results in the order of {@code inputs}. The first failure interrupts the other
   * actions, and is thrown once all have ended. If the pool is exhausted fewer actions run at a
   * time, and at worst on the calling thread, so nested calls cannot deadlock.
   */
  public static <I, O> List<O> map(List<I> inputs, int maxConcurrency, Function<I, O> action) {
    return map(inputs, () -> maxConcurrency, action);
  }

  /** The same with a concurrency limit that is polled, and followed as it rises. */
  public static <I, O> List<O> map(
      List<I> inputs, IntSupplier maxConcurrency, Function<I, O> action) {
    List<O> results = new ArrayList<>(Collections.nCopies(inputs.size(), null));
    AtomicInteger nextIndex = new AtomicInteger();
    Parallel group = new Parallel();
    Runnable work =
        () -> {
          for (int i; !group.stopped && (i = nextIndex.getAndIncrement()) < inputs.size(); ) {
            results.set(i, action.apply(inputs.get(i)));
          }
        };
    int missingWorkers = Math.max(1, Math.min(maxConcurrency.getAsInt(), inputs.size()));
    int pending;
    do {
      group.startWorkers(missingWorkers, work);
      pending = group.awaitWorkers();
      missingWorkers =
          Math.min(maxConcurrency.getAsInt() - pending, inputs.size() - nextIndex.get());
    } while (pending > 0);
    group.throwFailure();
    return results;
  }

  private void startWorkers(int workerCount, Runnable work) {
    for (int started = 0; started < workerCount && !stopped; started++) {
      int pending = addPendingWorkers(1);
      try {
        EXECUTOR.execute(() -> runWorker(work));
      } catch (RejectedExecutionException exhausted) {
        if (pending == 1) {
          runWorker(work);
        } else {
          addPendingWorkers(-1);
        }
        return;
      }
    }
  }

  private void runWorker(Runnable work) {
    synchronized (this) {
      threads.add(Thread.currentThread());
    }
    Throwable thrown = null;
    try {
      work.run();
    } catch (RuntimeException | Error e) {
      thrown = e;
    }
    synchronized (this) {
      threads.remove(Thread.currentThread());
      if (thrown != null) {
        stopWorkers(thrown);
      }
      addPendingWorkers(-1);
    }
  }

  private synchronized int addPendingWorkers(int delta) {
    pendingWorkers += delta;
    notifyAll();
    return pendingWorkers;
  }

  /** {@code cause} is null for an interruption of the calling thread. */
  private synchronized void stopWorkers(@Nullable Throwable cause) {
    if (!stopped) {
      stopped = true;
      failure = cause;
      threads.forEach(Thread::interrupt);
    }
  }

  /** Waits up to {@link #POLL_MILLIS} for a worker to end, and returns the number that remain. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops, and polls its limit in between.
  private synchronized int awaitWorkers() {
    try {
      if (pendingWorkers > 0) {
        wait(POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      interrupted = true;
      stopWorkers(null);
    }
    return pendingWorkers;
  }

  private synchronized void throwFailure() {
    if (interrupted) {
      throw Interrupts.toCancellation();
    }
    if (failure != null) {
      throw failure instanceof RuntimeException
          ? (RuntimeException) failure
          : Failure.wrapThrowable(failure);
    }
  }
}
