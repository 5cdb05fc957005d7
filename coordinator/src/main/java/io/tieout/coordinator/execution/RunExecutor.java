package io.tieout.coordinator.execution;

import static java.util.stream.Collectors.toList;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.tieout.coordinator.incremental.IncrementalJobs;
import io.tieout.coordinator.persistence.CheckpointTable;
import io.tieout.coordinator.persistence.DifferenceStore;
import io.tieout.coordinator.persistence.RepairStore;
import io.tieout.coordinator.persistence.RequestRejectedException;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.coordinator.results.NewDifferenceMarker;
import io.tieout.coordinator.scheduling.PeriodicTask;
import io.tieout.core.error.TransientException;
import io.tieout.engine.IncrementalEngine;
import io.tieout.engine.JobEngine;
import io.tieout.engine.dispatch.Interrupts;
import io.tieout.messaging.InstanceId;
import io.tieout.messaging.ServiceHost;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.annotation.Priority;
import javax.enterprise.event.Observes;
import javax.inject.Singleton;
import javax.interceptor.Interceptor;
import org.jboss.logging.Logger;

/** Queues runs, claims them up to a concurrency limit, and renews their leases. */
@Singleton
public class RunExecutor {
  private static final Logger LOG = Logger.getLogger(RunExecutor.class);
  private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(5);

  private final JobEngine engine;
  private final IncrementalEngine incrementalEngine;
  private final ServiceHost host;
  private final InstanceId instance;
  private final RunStore runs;
  private final LeaseStore leases;
  private final DifferenceStore differences;
  private final CheckpointTable checkpoints;
  private final RepairStore repairs;
  private final NewDifferenceMarker marker;
  private final RunCompletionNotifier notifier;
  private final int maxRuns;
  private final int maxQueued;
  private final Set<RunAttempt> active = ConcurrentHashMap.newKeySet();
  private final PeriodicTask claimTask = new PeriodicTask("runner", this::claimRuns);
  private final PeriodicTask renewalTask = new PeriodicTask("leases", this::renewLeases);

  RunExecutor(
      JobEngine engine,
      IncrementalJobs incrementalJobs,
      ServiceHost host,
      InstanceId instance,
      RunStore runs,
      LeaseStore leases,
      DifferenceStore differences,
      CheckpointTable checkpoints,
      RepairStore repairs,
      NewDifferenceMarker marker,
      RunCompletionNotifier notifier,
      CoordinatorConfig config) {
    this.engine = engine;
    this.incrementalEngine = incrementalJobs.getEngine();
    this.host = host;
    this.instance = instance;
    this.runs = runs;
    this.leases = leases;
    this.differences = differences;
    this.checkpoints = checkpoints;
    this.repairs = repairs;
    this.marker = marker;
    this.notifier = notifier;
    this.maxRuns = config.getMaxRuns();
    this.maxQueued = config.getMaxQueuedRuns();
  }

  /** Returns false, and starts nothing, if the same run was submitted before. */
  public boolean submit(StoredRun run) {
    if (runs.find(run.getId()).isEmpty()) {
      if (!host.isConnected()) {
        throw new TransientException("The coordinator is not connected to its broker.");
      }
      if (runs.countQueued() >= maxQueued) {
        throw RequestRejectedException.ofTooMany(
            maxQueued + " runs are queued, which is the limit (TIEOUT_MAX_QUEUED_RUNS).");
      }
      if (runs.add(run)) {
        triggerClaim();
        return true;
      }
    }
    if (!runs.require(run.getId()).parseRequest().equals(run.parseRequest())) {
      throw RequestRejectedException.ofConflict(
          "Run " + run.getId() + " exists, with another job or other variables.");
    }
    return false;
  }

  public void triggerClaim() {
    claimTask.trigger();
  }

  /**
   * The coordinator that has the run stops its work when it next renews the lease. A load that is
   * being applied ends only once its target has confirmed whether it committed.
   */
  public void cancel(StoredRun run) {
    if (runs.cancel(run)) {
      notifier.notifyEnded(run, RunOutcome.CANCELLED);
      renewalTask.trigger();
      differences.deleteObsolete(run);
      checkpoints.deleteAll(run);
    } else if (runs.requestCancellation(run)) {
      renewalTask.trigger();
      try {
        notifier.await(run, CANCEL_TIMEOUT);
      } catch (InterruptedException e) {
        throw Interrupts.toCancellation();
      }
    }
  }

  void start(@Observes StartupEvent event, MeterRegistry registry) {
    registry.gaugeCollectionSize("tieout.runs.active", Tags.empty(), active);
    claimTask.schedule(Duration.ofSeconds(1));
    renewalTask.schedule(Duration.ofSeconds(1));
  }

  /** Runs before the transport stops, which would otherwise fail the runs. */
  synchronized void stop(
      @Observes @Priority(Interceptor.Priority.APPLICATION) ShutdownEvent event) {
    claimTask.stop();
    renewalTask.stop();
    for (RunAttempt attempt : active) {
      try {
        attempt.releaseRun();
      } catch (TransientException e) {
        LOG.warn("Cannot release a run's lease. The run resumes when the lease expires.");
      }
    }
  }

  private void renewLeases() {
    List<RunAttempt> attempts = getLiveAttempts();
    if (!attempts.isEmpty()) {
      leases.renewLeases(attempts).forEach(RunAttempt::updateOwnership);
    }
  }

  private List<RunAttempt> getLiveAttempts() {
    return active.stream().filter(attempt -> !attempt.isAbandoned()).collect(toList());
  }

  private synchronized void claimRuns() {
    while (active.size() < maxRuns && host.isConnected() && !claimTask.isStopped()) {
      Optional<StoredRun> claimed =
          runs.claim(
              instance.id,
              getLiveAttempts().stream().map(attempt -> attempt.run.getId()).collect(toList()));
      if (claimed.isEmpty()) {
        break;
      }
      RunAttempt attempt =
          new RunAttempt(
              claimed.get(),
              engine,
              incrementalEngine,
              runs,
              differences,
              checkpoints,
              repairs,
              marker,
              notifier,
              this::onAttemptExit);
      active.add(attempt);
      attempt.start();
    }
  }

  private void onAttemptExit(RunAttempt attempt) {
    active.remove(attempt);
    claimTask.trigger();
  }
}
