package io.tieout.coordinator.quarkus;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toList;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.tieout.coordinator.incremental.IncrementalJobs;
import io.tieout.coordinator.incremental.IncrementalOverview;
import io.tieout.coordinator.job.JobStore;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.metrics.RunMetrics;
import io.tieout.coordinator.persistence.EpochSeconds;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.scheduling.PeriodicTask;
import io.tieout.core.error.TransientException;
import io.tieout.engine.JobEngine;
import io.tieout.engine.dispatch.DispatcherStatistics;
import io.tieout.protocol.Address;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import javax.enterprise.event.Observes;
import javax.inject.Singleton;

/** Periodically refreshes the gauges of queues, runs and stored jobs. */
@Singleton
class StateGauges {
  private final JobEngine engine;
  private final RunStore runs;
  private final JobStore jobs;
  private final IncrementalJobs incrementalJobs;
  private final MeterRegistry registry;
  private final AtomicLong queued = new AtomicLong();
  private final AtomicLong stateIsUp = new AtomicLong(1);
  private final Map<String, MultiGauge> gauges = new HashMap<>();
  private final PeriodicTask refreshTask = new PeriodicTask("gauges", this::refresh);

  StateGauges(
      JobEngine engine,
      RunStore runs,
      JobStore jobs,
      IncrementalJobs incrementalJobs,
      MeterRegistry registry) {
    this.incrementalJobs = incrementalJobs;
    this.engine = engine;
    this.runs = runs;
    this.jobs = jobs;
    this.registry = registry;
  }

  void start(@Observes StartupEvent event) {
    registry.gauge("tieout.runs.queued", queued);
    registry.gauge("tieout.state.up", stateIsUp);
    registerRetryCounter("fault", engine -> engine.getStatistics().transientRetries);
    registerRetryCounter("lost", engine -> engine.getStatistics().lostRetries);
    refreshTask.schedule(Duration.ofSeconds(2));
  }

  void stop(@Observes ShutdownEvent event) {
    refreshTask.stop();
  }

  private void registerRetryCounter(String cause, ToDoubleFunction<JobEngine> count) {
    registry.more().counter("tieout.retries", Tags.of("cause", cause), engine, count);
  }

  private void refresh() {
    List<DispatcherStatistics.Queue> queues = engine.getStatistics().queues;
    updateGauge("tieout.workers", queues, StateGauges::toLabels, queue -> queue.workers);
    updateGauge(
        "tieout.backlog",
        queues.stream()
            .filter(queue -> queue.address.kind != Address.Kind.INSTANCE)
            .collect(toList()),
        StateGauges::toLabels,
        queue -> queue.backlog);
    try {
      queued.set(runs.countQueued());
      updateJobGauges(jobs.listAll());
      updateIncrementalGauges(incrementalJobs.listOverviews());
      stateIsUp.set(1);
    } catch (TransientException e) {
      stateIsUp.set(0);
    }
  }

  private void updateJobGauges(List<StoredJob> stored) {
    updateJobGauge(
        "tieout.job.last.success.timestamp.seconds",
        stored,
        job ->
            EpochSeconds.fromInstant(requireNonNullElse(job.getLastSuccessTime(), Instant.EPOCH)));
    updateJobGauge(
        "tieout.job.differences", stored, job -> requireNonNullElse(job.getLastDifferences(), 0L));
    updateJobGauge(
        "tieout.job.differs", stored, job -> job.getLastOutcome() == RunOutcome.DIFFERENT ? 1 : 0);
    updateJobGauge(
        "tieout.job.failed", stored, job -> job.getLastOutcome() == RunOutcome.FAILED ? 1 : 0);
    Instant now = Instant.now();
    updateJobGauge(
        "tieout.job.overdue.seconds",
        stored,
        job ->
            Math.max(
                0, Duration.between(requireNonNullElse(job.getDueTime(), now), now).toSeconds()));
  }

  private void updateIncrementalGauges(List<IncrementalOverview> overviews) {
    Function<IncrementalOverview, Tags> labels =
        overview -> Tags.of(RunMetrics.JOB_LABEL, overview.name);
    updateGauge(
        "tieout.job.verified.timestamp.seconds",
        overviews,
        labels,
        overview ->
            EpochSeconds.fromInstant(requireNonNullElse(overview.verifiedUpTo, Instant.EPOCH)));
    updateGauge(
        "tieout.job.open.differences", overviews, labels, overview -> overview.openDifferences);
    updateGauge(
        "tieout.job.retained.wal.bytes", overviews, labels, overview -> overview.retainedWalBytes);
    updateGauge("tieout.job.max.wal.bytes", overviews, labels, overview -> overview.maxWalBytes);
  }

  private void updateJobGauge(
      String name, List<StoredJob> stored, ToDoubleFunction<StoredJob> value) {
    updateGauge(name, stored, job -> Tags.of(RunMetrics.JOB_LABEL, job.getName()), value);
  }

  /** Sums the values of items with equal labels, and removes series that have no item. */
  private <T> void updateGauge(
      String name, List<T> items, Function<T, Tags> labels, ToDoubleFunction<T> value) {
    Map<Tags, Double> sums =
        items.stream().collect(Collectors.groupingBy(labels, Collectors.summingDouble(value)));
    List<MultiGauge.Row<?>> rows = new ArrayList<>();
    sums.forEach((tags, sum) -> rows.add(MultiGauge.Row.of(tags, sum)));
    gauges
        .computeIfAbsent(name, gaugeName -> MultiGauge.builder(gaugeName).register(registry))
        .register(rows, true);
  }

  private static Tags toLabels(DispatcherStatistics.Queue queue) {
    Address address = queue.address;
    if (address.kind == Address.Kind.INSTANCE) {
      return Tags.of("role", "comparator", "connection", "");
    }
    return Tags.of(
        "role",
        address.kind == Address.Kind.WRITER ? "history-writer" : "extractor",
        "connection",
        address.name);
  }
}
