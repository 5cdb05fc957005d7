package io.tieout.reports.repair;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.RepairDialect;
import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Compare;
import io.tieout.core.job.Job;
import io.tieout.core.job.Suite;
import io.tieout.core.plan.RepairScriptSpec;
import io.tieout.core.repair.RepairOptions;
import io.tieout.core.repair.RepairPlanner;
import io.tieout.core.repair.RepairStep;
import io.tieout.core.repair.RowLookup;
import io.tieout.core.repair.TableChanges;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunSummary;
import io.tieout.reports.CellText;
import io.tieout.reports.Report;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;

/** The changes that make the target of a comparison or a suite equal to its source. */
public final class RepairPlan implements RepairPlanner, AutoCloseable {
  /** Small enough for a server to compile at once. */
  private static final int BLOCK_LENGTH = 1 << 16;

  private final String jobName;
  private final RepairOptions.Scope scope;

  /** The key is null outside a suite. */
  private final Map<String, ChangeSet> tables =
      new TreeMap<>(Comparator.nullsFirst(Comparator.<String>naturalOrder()));

  private final Map<ChangeSet, Long> skippedCounts = new HashMap<>();

  /** Rejects a job that cannot be repaired before it starts. */
  public RepairPlan(Job job, RepairOptions.Scope scope) {
    requireRepairable(job);
    this.jobName = job.name;
    this.scope = scope;
  }

  public static void requireRepairable(Job job) {
    if (job.findLoad().isPresent()) {
      throw SqlReport.createError("the job is a load, which writes its target itself.");
    }
    List<Compare> comparisons =
        job.findSuite()
            .map(Suite::listComparisons)
            .orElseGet(() -> List.of(job.findCompare().orElseThrow()));
    if (comparisons.stream().anyMatch(compare -> compare.totalsOnly)) {
      throw SqlReport.createError("`totals_only` does not find every difference.");
    }
    if (comparisons.stream().map(compare -> compare.target.connection.text).distinct().count()
        > 1) {
      throw SqlReport.createError("the suite's tables have more than one target connection.");
    }
  }

  /** The first call for a table throws if its target is unsupported. */
  @Override
  public void addDifferences(ResultHeader header, List<Difference> batch) {
    try {
      ChangeSet changes = tables.computeIfAbsent(header.table, unused -> createChangeSet(header));
      List<Difference> included =
          batch.stream().filter(row -> scope.includes(row.op)).collect(toList());
      changes.addDifferences(included);
      skippedCounts.merge(changes, (long) batch.size() - included.size(), Long::sum);
    } catch (UserErrorException e) {
      throw header.table == null
          ? e
          : new UserErrorException("Table `" + header.table + "`: " + e.getMessage());
    }
  }

  /** Whether a script can write the target of {@code header}, whatever its rows. */
  static boolean isScriptable(ResultHeader header) {
    return findDialect(header).isPresent();
  }

  /** Whether a history-writer can repair the target of {@code header}, whatever its rows. */
  public static boolean isRepairable(ResultHeader header) {
    return findDialect(header).flatMap(ScriptDialect::findRepairDialect).isPresent();
  }

  private static Optional<ScriptDialect> findDialect(ResultHeader header) {
    try {
      return Optional.ofNullable(header.repair).map(spec -> new RepairTarget(spec).dialect);
    } catch (UserErrorException unsupportedTarget) {
      return Optional.empty();
    }
  }

  private static ChangeSet createChangeSet(ResultHeader header) {
    if (header.repair == null) {
      throw SqlReport.createError(
          "the target is not one plain table. It must be a database's table, not a file, view or query, with no join, step, aggregate, `distinct` or computed column.");
    }
    return new ChangeSet(new RepairTarget(header.repair));
  }

  /** Throws if a history-writer cannot repair a changed table's engine. */
  @Override
  public List<TableChanges> getChanges() {
    getChangedTables().forEach(changes -> changes.target.getRepairDialect());
    List<TableChanges> counts = new ArrayList<>();
    tables.forEach(
        (name, changes) ->
            counts.add(
                new TableChanges(
                    name,
                    changes.target.sql,
                    changes.getCount(Difference.Op.I),
                    changes.getCount(Difference.Op.U),
                    changes.getCount(Difference.Op.D),
                    skippedCounts.getOrDefault(changes, 0L))));
    counts.removeIf(table -> table.countChanges() + table.skipped == 0);
    return counts;
  }

  @Override
  public String getDigest() {
    return String.format("%016x", tables.values().stream().mapToLong(ChangeSet::getDigest).sum());
  }

  @Override
  public boolean hasTriggers() {
    return getChangedTables().stream().anyMatch(changes -> changes.target.hasTriggers());
  }

  @Override
  public void completeDeletedRows(Function<RowLookup, RowLookup.Result> reader) {
    tables.values().forEach(changes -> changes.completeDeletedRows(reader));
  }

  @Override
  public void planSteps(RunSummary summary, Consumer<RepairStep> consumer) {
    List<ChangeSet> changed = getChangedTables();
    if (changed.isEmpty()) {
      return;
    }
    RepairTarget first = changed.get(0).target;
    RepairDialect dialect = first.getRepairDialect();
    String label = changed.size() == 1 ? first.sql : "the suite's tables";
    consumer.accept(RepairStep.ofChecks(label, dialect.buildSetup(getSpecs())));
    createPlanner(summary, false).planScript(BatchSink::new, consumer);
    // A deferred constraint would otherwise fail the commit.
    consumer.accept(
        RepairStep.ofChecks(
            label, dialect.buildCheckStatements(first.dialect.fireDeferredTriggers())));
  }

  @Override
  public void writeReverseScript(RunSummary summary, OutputStream out) {
    writeScript(
        summary,
        true,
        List.of("Reverses the repair of job " + jobName + " at " + Instant.now() + "."),
        out);
  }

  /**
   * Writes nothing until every statement is planned, and only {@code comments} if there is none.
   */
  void writeScript(RunSummary summary, boolean isReverse, List<String> comments, OutputStream out) {
    String heading =
        comments.stream().map(text -> "-- " + CellText.formatName(text) + "\n").collect(joining());
    if (getChangedTables().isEmpty()) {
      Report.write(out, heading);
      return;
    }
    ScriptDialect dialect = getChangedTables().get(0).target.dialect;
    Function<List<String>, String> terminate =
        statements ->
            statements.stream().map(sql -> sql + dialect.getTerminator() + "\n").collect(joining());
    StringBuilder unwritten =
        new StringBuilder(heading).append(terminate.apply(dialect.buildBegin(getSpecs())));
    StringBuilder block = new StringBuilder();
    LongAdder checkCount = new LongAdder();
    Runnable writeBlock =
        () -> {
          Report.write(out, unwritten + dialect.wrapBlock(block.toString()));
          unwritten.setLength(0);
          block.setLength(0);
        };
    createPlanner(summary, isReverse)
        .planScript(
            ScriptSink::new,
            step -> {
              if (block.length() >= BLOCK_LENGTH) {
                writeBlock.run();
              }
              step.statements.forEach(check -> block.append(check).append('\n'));
              checkCount.add(step.statements.size());
            });
    writeBlock.run();
    Report.write(out, terminate.apply(dialect.buildCommit(getSpecs(), checkCount.sum())));
  }

  @Override
  public void close() {
    tables.values().forEach(ChangeSet::close);
  }

  private SuiteScriptPlanner createPlanner(RunSummary summary, boolean isReverse) {
    List<ScriptPlanner> planners = new ArrayList<>();
    tables.forEach(
        (name, changes) -> {
          if (!changes.isEmpty()) {
            planners.add(
                new ScriptPlanner(
                    changes,
                    summary.getComparison(name).getAllCounts().getTargetRows(),
                    isReverse));
          }
        });
    return new SuiteScriptPlanner(planners);
  }

  private List<ChangeSet> getChangedTables() {
    return tables.values().stream().filter(changes -> !changes.isEmpty()).collect(toList());
  }

  private List<RepairScriptSpec> getSpecs() {
    return getChangedTables().stream().map(changes -> changes.target.repair).collect(toList());
  }
}
