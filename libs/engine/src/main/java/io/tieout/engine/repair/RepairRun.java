package io.tieout.engine.repair;

import static java.util.stream.Collectors.toList;

import io.tieout.core.error.IncompleteSuiteException;
import io.tieout.core.error.TieoutException;
import io.tieout.core.error.TransientException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.CountLimit;
import io.tieout.core.job.Job;
import io.tieout.core.job.SourceText;
import io.tieout.core.load.LoadGuards;
import io.tieout.core.repair.RepairJournal;
import io.tieout.core.repair.RepairOptions;
import io.tieout.core.repair.RepairPlanner;
import io.tieout.core.repair.RepairResult;
import io.tieout.core.repair.RepairResult.Status;
import io.tieout.core.repair.TableChanges;
import io.tieout.core.result.RunListener;
import io.tieout.core.result.RunSummary;
import io.tieout.engine.dispatch.WorkerClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * One attempt of a repair: compares, reads the differing keys again, applies, and compares them
 * again.
 */
public final class RepairRun {
  /** Runs the job's comparison or suite once. */
  public interface Comparison {
    /** {@code keys} maps a table's name to its state; the name is null outside a suite. */
    RunSummary run(RunListener listener, Function<String, DifferingKeys> keys);
  }

  private final Comparison comparison;
  private final RepairOptions options;
  private final RepairPlanner planner;
  private final RepairJournal journal;
  private final RepairApplier applier;
  private final Map<Optional<String>, DifferingKeys> keysByTable = new ConcurrentHashMap<>();

  public RepairRun(
      WorkerClient client,
      Job job,
      Comparison comparison,
      RepairOptions options,
      RepairPlanner planner,
      RepairJournal journal) {
    this.comparison = comparison;
    this.options = options;
    this.planner = planner;
    this.journal = journal;
    SourceText connection =
        job.findSuite()
            .map(suite -> suite.target.connection)
            .orElseGet(() -> job.findCompare().orElseThrow().target.connection);
    this.applier = new RepairApplier(client, connection, planner, journal);
  }

  /** {@code listener} receives a preview's comparison, or the one that follows the changes. */
  public RunSummary run(RunListener listener) {
    if (!options.apply) {
      RunSummary summary = compare(new RepairPassListener(listener, true, planner));
      RepairResult preview = createResult(summary);
      planner.planSteps(summary, step -> {});
      journal.saveResult(preview);
      return summary;
    }
    if (journal.findResult().map(applier::resolveEarlierAttempt).orElse(false)) {
      return compareAfterCommit(listener);
    }
    compare(new RepairPassListener(listener, false, null));
    RunSummary summary = compare(new RepairPassListener(listener, false, planner));
    RepairResult result = createResult(summary);
    if (!result.violations.isEmpty()) {
      throw new UserErrorException(String.join(" ", result.violations) + " Nothing was changed.");
    }
    if (options.expectedDigest != null && !options.expectedDigest.equals(result.digest)) {
      throw new UserErrorException(
          "The changes are no longer those of the preview. Nothing was changed: preview the repair again.");
    }
    if (result.countChanges() == 0) {
      journal.saveResult(result.withStatus(Status.APPLIED, null));
      return comparison.run(listener, this::getKeys);
    }
    applier.applyChanges(result, summary, listener);
    if (planner.hasTriggers()) {
      keysByTable.clear();
    }
    return compareAfterCommit(listener);
  }

  private RunSummary compare(RunListener listener) {
    RunSummary summary = comparison.run(listener, this::getKeys);
    if (!summary.getFailures().isEmpty()) {
      throw new IncompleteSuiteException(summary.getFailures());
    }
    return summary;
  }

  private RunSummary compareAfterCommit(RunListener listener) {
    try {
      return comparison.run(listener, this::getKeys);
    } catch (TieoutException e) {
      throw new TransientException(
          "The repair was applied, but the comparison after it failed. " + e.getMessage(), e);
    }
  }

  private DifferingKeys getKeys(@Nullable String table) {
    return keysByTable.computeIfAbsent(Optional.ofNullable(table), unused -> new DifferingKeys());
  }

  private RepairResult createResult(RunSummary summary) {
    List<TableChanges> tables = planner.getChanges();
    List<String> violations =
        tables.stream()
            .filter(table -> table.deleted > 0)
            .flatMap(
                table ->
                    findViolation(
                        table, summary.getComparison(table.table).getAllCounts().getTargetRows())
                        .stream())
            .collect(toList());
    return new RepairResult(Status.PREVIEWED, tables, planner.getDigest(), violations, null);
  }

  private Optional<String> findViolation(TableChanges table, long rowCount) {
    String prefix =
        "The repair would delete "
            + table.deleted
            + " of the "
            + rowCount
            + " rows of "
            + table.target;
    CountLimit limit = options.parseMaxDeletes().orElse(null);
    if (limit != null) {
      return table.deleted > limit.getMaxCount(rowCount)
          ? Optional.of(prefix + ", more than --max-deletes " + limit + " allows.")
          : Optional.empty();
    }
    String hint = " If this is intended, pass --max-deletes " + table.deleted + ".";
    if (LoadGuards.isMassDelete(table.deleted, rowCount)) {
      return Optional.of(prefix + ": the source may be incomplete." + hint);
    }
    return getKeys(table.table).hidesOnlySourceRows()
        ? Optional.of(
            prefix
                + ", and only the source has a `where` or another filter. To repair only a part, give the target a `where` too."
                + hint)
        : Optional.empty();
  }
}
