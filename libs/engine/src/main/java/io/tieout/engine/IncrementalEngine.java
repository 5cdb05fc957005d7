package io.tieout.engine;

import io.tieout.core.error.TieoutException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Job;
import io.tieout.core.job.LoadJob;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.result.IncrementalPlan;
import io.tieout.core.result.RunListener;
import io.tieout.core.result.RunSummary;
import io.tieout.engine.dispatch.Dispatcher;
import io.tieout.engine.dispatch.Interrupts;
import io.tieout.engine.dispatch.Stopwatch;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.incremental.FeedMaintenance;
import io.tieout.engine.incremental.IncrementalSession;
import io.tieout.engine.incremental.IncrementalStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Runs, polls and resets the jobs that have {@code incremental}. Its methods behave as those of
 * {@link JobEngine}.
 */
public final class IncrementalEngine {
  private static final Duration LOCK_POLL_INTERVAL = Duration.ofMillis(50);

  private final JobEngine engine;
  private final Dispatcher dispatcher;
  private final EngineConfig config;
  private final IncrementalStore store;

  IncrementalEngine(
      JobEngine engine, Dispatcher dispatcher, EngineConfig config, IncrementalStore store) {
    this.engine = engine;
    this.dispatcher = dispatcher;
    this.config = config;
    this.store = store;
  }

  /**
   * Waits for any other run of the job's name. It uses no checkpoints: the partitions of an earlier
   * attempt were read before this one's log position.
   */
  public RunSummary run(Job job, LoadOptions options, RunListener listener) {
    try (IncrementalStore.StateLock lock = awaitLock(job.name)) {
      return options.dryRun
          ? runLocked(job, options, listener, lock)
          : checkFeedsOnFailure(lock, () -> runLocked(job, options, listener, lock));
    }
  }

  private RunSummary runLocked(
      Job job, LoadOptions options, RunListener listener, IncrementalStore.StateLock lock) {
    if (job instanceof LoadJob) {
      IncrementalSession.Mode mode =
          options.dryRun ? IncrementalSession.Mode.DRY_RUN : IncrementalSession.Mode.RUN;
      return engine.load(
          (LoadJob) job, options, listener, () -> new IncrementalSession(job, lock, mode));
    }
    try (WorkerClient client = dispatcher.startRun(job.limits)) {
      IncrementalSession session = new IncrementalSession(job, lock, IncrementalSession.Mode.RUN);
      TrackedJob tracked = job.accept(new JobTracker(client, session, config));
      session.readLogs(client);
      RunSummary summary = tracked.compare(listener);
      session.commit(client);
      return summary;
    }
  }

  /**
   * A failed {@code action} confirms no feed, but must still enforce {@code max_wal} and unpublish
   * a table that has lost its primary key, which may be the cause of the failure.
   */
  private <T> T checkFeedsOnFailure(IncrementalStore.StateLock lock, Supplier<T> action) {
    try {
      return action.get();
    } catch (TieoutException failure) {
      try {
        if (!Thread.currentThread().isInterrupted()) {
          lock.readHead().ifPresent(this::checkFeeds);
        }
      } catch (TieoutException checkFailure) {
        failure.addSuppressed(checkFailure);
      }
      throw failure;
    }
  }

  /**
   * Returns whether a run would report other differences than the last one, or has changes to load.
   * If not, the job's state advances to the present end of its logs. False while another run of the
   * job is under way.
   */
  public boolean needsRun(Job job) {
    Optional<IncrementalStore.StateLock> acquired = store.tryLock(job.name);
    if (acquired.isEmpty()) {
      return false;
    }
    try (IncrementalStore.StateLock lock = acquired.get()) {
      return checkFeedsOnFailure(lock, () -> pollLocked(job, lock));
    }
  }

  private boolean pollLocked(Job job, IncrementalStore.StateLock lock) {
    try (WorkerClient client = dispatcher.startRun(job.limits)) {
      IncrementalSession session = new IncrementalSession(job, lock, IncrementalSession.Mode.POLL);
      TrackedJob tracked = job.accept(new JobTracker(client, session, config));
      if (!session.hasSameTables()) {
        return true;
      }
      session.readLogs(client);
      if (!tracked.poll()) {
        return true;
      }
      session.commit(client);
      return false;
    }
  }

  /**
   * Drops the slots, publications and state of the job {@code name}, and returns a sentence on
   * each. {@code job} is null if only its state is known. Throws if a run holds the state for
   * longer than {@code timeout}.
   */
  public List<String> reset(String name, @Nullable Job job, Duration timeout) {
    Stopwatch stopwatch = new Stopwatch();
    try (IncrementalStore.StateLock lock =
            awaitLock(name, () -> stopwatch.exceeds(timeout))
                .orElseThrow(
                    () ->
                        new UserErrorException(
                            "Cannot reset `"
                                + name
                                + "` while it is running. Stop the run, or wait for it."));
        WorkerClient client = dispatcher.startRun()) {
      return new FeedMaintenance(client).resetJob(lock, job);
    }
  }

  /** See {@link FeedMaintenance#checkFeeds}. */
  public long checkFeeds(byte[] head) {
    try (WorkerClient client = dispatcher.startRun()) {
      return new FeedMaintenance(client).checkFeeds(head);
    }
  }

  static IncrementalPlan explain(Dispatcher dispatcher, EngineConfig config, Job job) {
    try (WorkerClient client = dispatcher.startRun(job.limits)) {
      IncrementalSession session = IncrementalSession.createForPlan(job);
      job.accept(new JobTracker(client, session, config));
      return session.explain(client);
    }
  }

  private IncrementalStore.StateLock awaitLock(String name) {
    return awaitLock(name, () -> false).orElseThrow();
  }

  private Optional<IncrementalStore.StateLock> awaitLock(String name, BooleanSupplier isTimedOut) {
    Optional<IncrementalStore.StateLock> lock = store.tryLock(name);
    while (lock.isEmpty() && !isTimedOut.getAsBoolean()) {
      Interrupts.sleep(LOCK_POLL_INTERVAL);
      lock = store.tryLock(name);
    }
    return lock;
  }
}
