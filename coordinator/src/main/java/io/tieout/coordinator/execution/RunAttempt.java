package io.tieout.coordinator.execution;

import io.tieout.coordinator.incremental.IncrementalStateTable;
import io.tieout.coordinator.persistence.CheckpointTable;
import io.tieout.coordinator.persistence.DifferenceStore;
import io.tieout.coordinator.persistence.RepairStore;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.coordinator.results.NewDifferenceMarker;
import io.tieout.coordinator.results.ResultRecorder;
import io.tieout.core.error.Failure;
import io.tieout.core.error.StackTraces;
import io.tieout.core.error.TransientException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Job;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.repair.RepairOptions;
import io.tieout.core.result.Progress;
import io.tieout.core.result.RunSummary;
import io.tieout.engine.IncrementalEngine;
import io.tieout.engine.JobEngine;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.reports.repair.RepairPlan;
import java.util.function.Consumer;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.logging.Logger;

/**
 * One attempt at a claimed run, on a dedicated thread. If it cannot store its outcome it exits; the
 * lease then expires and the run is claimed again.
 */
public final class RunAttempt {
  private static final Logger LOG = Logger.getLogger(RunAttempt.class);
  /** Stops retrying a job that crashes coordinators. */
  private static final int MAX_ATTEMPTS = 5;

  public final StoredRun run;

  private final JobEngine engine;
  private final IncrementalEngine incrementalEngine;
  private final RunStore runs;
  private final DifferenceStore differences;
  private final CheckpointTable checkpoints;
  private final RepairStore repairs;
  private final RunCompletionNotifier notifier;
  private final ResultRecorder recorder;
  private final Thread thread;
  private volatile boolean abandoned;
  private boolean writesTarget;

  private boolean interruptible = true;

  RunAttempt(
      StoredRun run,
      JobEngine engine,
      IncrementalEngine incrementalEngine,
      RunStore runs,
      DifferenceStore differences,
      CheckpointTable checkpoints,
      RepairStore repairs,
      NewDifferenceMarker marker,
      RunCompletionNotifier notifier,
      Consumer<RunAttempt> onExit) {
    this.run = run;
    this.engine = engine;
    this.incrementalEngine = incrementalEngine;
    this.runs = runs;
    this.differences = differences;
    this.checkpoints = checkpoints;
    this.repairs = repairs;
    this.notifier = notifier;
    this.recorder = new ResultRecorder(run, runs, differences, marker);
    this.thread = new Thread(() -> execute(onExit), "run-" + run.getId());
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  public Progress getProgress() {
    return recorder.getProgress();
  }

  boolean isAbandoned() {
    return abandoned;
  }

  /** Interrupts the attempt if it lost its lease or cancellation was requested. */
  synchronized void updateOwnership(LeaseStore.Ownership ownership) {
    if (ownership == LeaseStore.Ownership.LOST) {
      abandon();
    } else if (ownership == LeaseStore.Ownership.CANCEL_REQUESTED
        && recorder.isApplying()
        && interruptible) {
      // Before it applies, an attempt has to find out whether an earlier one committed.
      interruptible = false;
      thread.interrupt();
    }
  }

  /** Interrupts the attempt, and releases its lease for another coordinator. */
  void releaseRun() {
    abandon();
    runs.release(run);
  }

  private void abandon() {
    abandoned = true;
    thread.interrupt();
  }

  private void execute(Consumer<RunAttempt> onExit) {
    LOG.infof("Run %s: attempt %d starts", run.getId(), run.getAttempt());
    try {
      if (run.getAttempt() > 1) {
        differences.deleteObsolete(run);
      }
      runAndStore();
    } catch (TransientException e) {
      if (!abandoned) {
        LOG.warnf("Run %s: attempt %d stops. %s", run.getId(), run.getAttempt(), e.getMessage());
      }
    } catch (RuntimeException e) {
      StackTraces.logInternalError("Run " + run.getId(), e);
    } finally {
      onExit.accept(this);
    }
  }

  private void runAndStore() {
    RunSummary summary;
    try {
      summary = runJob();
    } catch (RuntimeException | Error e) {
      handleFailure(e);
      return;
    }
    if (runs.finish(run, recorder.getProgress(), summary)) {
      notifier.notifyFinished(run, summary);
      checkpoints.deleteAll(run);
    }
  }

  private RunSummary runJob() {
    StoredRequest request = run.parseRequest();
    Job job = request.parse();
    writesTarget = job.findLoad().isPresent() && !request.dryRun;
    if (run.countFailedAttempts() >= MAX_ATTEMPTS) {
      throw new TransientException(
          "The run was interrupted "
              + MAX_ATTEMPTS
              + " times, by its coordinator crashing or losing its state database.");
    }
    // Every attempt has the same id and time, so a load that one of them applied is not applied
    // again.
    LoadOptions options =
        LoadOptions.of(
                UndoService.getTargetRunId(run), run.getSubmitTime(), request.asOf, request.dryRun)
            .withMode(request.getMode(), request.undoneRunId);
    RunSummary summary;
    try {
      if (request.repair != null) {
        summary = runRepair(job, request.repair);
      } else if (options.mode.isIncremental(job)) {
        summary = incrementalEngine.run(job, options, recorder);
      } else {
        summary = engine.run(job, options, recorder, openCheckpoints());
      }
    } finally {
      endInterruptibleWork();
    }
    recorder.complete(summary);
    return summary;
  }

  private RunSummary runRepair(Job job, RepairOptions options) {
    try (RepairPlan plan = new RepairPlan(job, options.scope)) {
      return engine.repair(job, options, plan, repairs.openJournal(run, recorder::store), recorder);
    }
  }

  /** Another release may plan, hash and encode differently, so it starts the run again. */
  private Checkpoints openCheckpoints() {
    String release =
        ConfigProvider.getConfig().getValue("quarkus.application.version", String.class);
    return Checkpoints.of(checkpoints.openStore(run, recorder::store)).withScope(release);
  }

  /** A requested cancellation must not interrupt the storing of the outcome. */
  private synchronized void endInterruptibleWork() {
    interruptible = false;
    Thread.interrupted();
  }

  private void handleFailure(Throwable cause) {
    if (abandoned || recorder.hasStoreFailed() || IncrementalStateTable.isStateFailure(cause)) {
      throw new TransientException(
          "Run " + run.getId() + " lost its lease, or cannot store its results.", cause);
    }
    StackTraces.logInternalError("Run " + run.getId(), cause);
    // Any other error, such as an unreachable target, leaves open whether the load committed.
    if (cause instanceof UserErrorException
        && recorder.isApplying()
        && runs.confirmCancellation(run)) {
      notifier.notifyEnded(run, RunOutcome.CANCELLED);
    } else if (runs.fail(run, addRetryNote(Failure.of(cause)))) {
      notifier.notifyEnded(run, RunOutcome.FAILED);
      differences.deleteObsolete(run);
      checkpoints.deleteAll(run);
    }
  }

  private Failure addRetryNote(Failure failure) {
    if (run.getAttempt() == 1 || !writesTarget) {
      return failure;
    }
    return new Failure(
        failure.category,
        failure.message
            + " An earlier, interrupted attempt may have committed the load: check the table tieout_loads.",
        failure.line);
  }
}
