package io.tieout.coordinator.job;

import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.tieout.coordinator.execution.RunExecutor;
import io.tieout.coordinator.incremental.IncrementalJobs;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.coordinator.scheduling.PeriodicTask;
import io.tieout.core.error.TieoutException;
import io.tieout.core.error.TransientException;
import io.tieout.core.job.Job;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.result.NoOpListener;
import io.tieout.engine.JobEngine;
import io.tieout.messaging.ServiceHost;
import io.tieout.protocol.DaemonThreads;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.annotation.Priority;
import javax.enterprise.event.Observes;
import javax.inject.Singleton;
import javax.interceptor.Interceptor;

/**
 * Starts due jobs. It runs on every coordinator, and optimistic locking lets one succeed. Missed
 * times, and times during an active run, are coalesced into one run.
 */
@Singleton
class Scheduler {
  private static final String STARTED_BY = "schedule";
  private static final int POLL_THREADS = 4;
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  /** After this lease expires, another coordinator may poll the change log. */
  private static final Duration POLL_LEASE = Duration.ofSeconds(30);

  private final JobStore jobs;
  private final RunExecutor executor;
  private final JobEngine engine;
  private final IncrementalJobs incrementalJobs;
  private final ServiceHost host;
  private final PeriodicTask task = new PeriodicTask("scheduler", this::startDueJobs);
  private final Set<String> polledJobs = ConcurrentHashMap.newKeySet();
  private final ExecutorService pollExecutor =
      Executors.newFixedThreadPool(POLL_THREADS, DaemonThreads.newFactory("follower"));

  Scheduler(
      JobStore jobs,
      RunExecutor executor,
      JobEngine engine,
      IncrementalJobs incrementalJobs,
      ServiceHost host) {
    this.incrementalJobs = incrementalJobs;
    this.jobs = jobs;
    this.executor = executor;
    this.engine = engine;
    this.host = host;
  }

  void start(@Observes StartupEvent event) {
    task.schedule(Duration.ofSeconds(1));
  }

  void stop(@Observes @Priority(Interceptor.Priority.APPLICATION) ShutdownEvent event) {
    task.stop();
    pollExecutor.shutdownNow();
  }

  private void startDueJobs() {
    for (StoredJob job : jobs.listDue()) {
      Schedule schedule = job.parseSchedule();
      if (schedule != null) {
        start(job, schedule.getNextTime(job.getReadTime()));
      } else if (host.isConnected() && polledJobs.add(job.getName())) {
        pollExecutor.execute(() -> pollJob(job));
      }
    }
  }

  private void pollJob(StoredJob due) {
    try {
      jobs.reserve(due, Instant.now().plus(POLL_LEASE))
          .ifPresent(
              job -> {
                if (isUpToDate(job)) {
                  jobs.markUpToDate(job, POLL_INTERVAL);
                } else if (!task.isStopped()) {
                  start(job, job.getReadTime());
                }
              });
    } catch (TransientException e) {
      // The job becomes due again, and the periodic task logs the outage.
    } finally {
      polledJobs.remove(due.getName());
    }
  }

  /** Uses a poll or a dry run that is not stored, so that an idle job creates no runs. */
  private boolean isUpToDate(StoredJob job) {
    try {
      // A failure is cleared only by a run that succeeds.
      if (job.getLastOutcome() == null || job.getLastOutcome() == RunOutcome.FAILED) {
        return false;
      }
      Job parsed = job.parseRequest().parse();
      return parsed.incremental != null
          ? !incrementalJobs.getEngine().needsRun(parsed)
          : engine.run(parsed, LoadOptions.createDryRun(), NoOpListener.INSTANCE).countFindings()
              == 0;
    } catch (TieoutException e) {
      // A stored run will fail in the same way, and record the failure.
      return false;
    }
  }

  private void start(StoredJob job, Instant next) {
    jobs.enqueueRun(
        job,
        new StoredRun(UUID.randomUUID().toString(), job.parseRequest(), job.getName(), STARTED_BY),
        next);
    executor.triggerClaim();
  }
}
