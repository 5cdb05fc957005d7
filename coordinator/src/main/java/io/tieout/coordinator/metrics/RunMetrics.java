package io.tieout.coordinator.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import java.util.HashSet;
import java.util.Set;
import javax.inject.Singleton;

/** Counts the runs that ended on this coordinator, and their differences and changes. */
@Singleton
public class RunMetrics {
  /** Prometheus reserves the label {@code job}. */
  public static final String JOB_LABEL = "job_name";

  /** Limits label cardinality: submitters choose job names, and a series is never removed. */
  private static final int MAX_NAMES = 200;

  private static final String OTHER_NAMES = "(other)";

  private final MeterRegistry registry;
  private final Set<String> names = new HashSet<>();

  RunMetrics(MeterRegistry registry) {
    this.registry = registry;
    for (RunOutcome outcome : RunOutcome.values()) {
      getRunCounter(outcome);
    }
  }

  public void recordOutcome(RunOutcome outcome) {
    getRunCounter(outcome).increment();
  }

  public void recordSummary(StoredRun run, RunSummary runSummary) {
    String job = getJobLabel(run);
    runSummary.accept(
        new RunSummary.Visitor<RunSummary>() {
          @Override
          public RunSummary visitComparison(ComparisonSummary summary) {
            getDifferenceCounter(job).increment((double) summary.countDifferences());
            return summary;
          }

          @Override
          public RunSummary visitSuite(SuiteSummary suite) {
            getDifferenceCounter(job).increment((double) suite.countDifferences());
            for (TableResult table : suite.tables) {
              registry
                  .counter("tieout.tables", JOB_LABEL, job, "outcome", table.outcome.getId())
                  .increment();
            }
            return suite;
          }

          @Override
          public RunSummary visitLoad(LoadSummary load) {
            if (!load.dryRun) {
              getChangeCounter(job, "inserted").increment((double) load.inserted);
              getChangeCounter(job, "updated").increment((double) load.updated);
              getChangeCounter(job, "deleted").increment((double) load.deleted);
            }
            return load;
          }
        });
  }

  private synchronized String getJobLabel(StoredRun run) {
    if (run.getJob() == null
        && run.getName().matches(StoredRun.JOB_NAME)
        && names.size() < MAX_NAMES) {
      names.add(run.getName());
    }
    return run.getJob() != null || names.contains(run.getName()) ? run.getName() : OTHER_NAMES;
  }

  private Counter getDifferenceCounter(String job) {
    return registry.counter("tieout.differences", JOB_LABEL, job);
  }

  private Counter getRunCounter(RunOutcome outcome) {
    return registry.counter("tieout.runs", "outcome", outcome.getLabel());
  }

  private Counter getChangeCounter(String job, String change) {
    return registry.counter("tieout.changes", JOB_LABEL, job, "change", change);
  }
}
