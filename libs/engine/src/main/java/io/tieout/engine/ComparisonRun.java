package io.tieout.engine;

import io.tieout.core.catalog.TableDefinition;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Compare;
import io.tieout.core.job.ComparisonJob;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Variable;
import io.tieout.core.plan.BaseTable;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.RepairScriptSpec;
import io.tieout.core.plan.Side;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Counts;
import io.tieout.core.result.ExpectedCounts;
import io.tieout.core.result.PlanExplanation;
import io.tieout.core.result.RunListener;
import io.tieout.core.result.SignOff;
import io.tieout.core.task.Rollup;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.engine.compare.AcceptFilter;
import io.tieout.engine.compare.DifferenceReporter;
import io.tieout.engine.compare.EncodedDifferenceSink;
import io.tieout.engine.compare.RowComparison;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.drilldown.DrillDown;
import io.tieout.engine.incremental.TrackedComparison;
import io.tieout.engine.plan.ComparisonBinding;
import io.tieout.engine.plan.DatasetPair;
import io.tieout.engine.plan.FormatInference;
import io.tieout.engine.plan.PartitionSizeConfig;
import io.tieout.engine.plan.Plan;
import io.tieout.engine.plan.PlanExplainer;
import io.tieout.engine.plan.Planner;
import io.tieout.engine.recheck.Rechecker;
import io.tieout.engine.repair.DifferingKeys;
import io.tieout.protocol.Reply;
import io.tieout.protocol.Task;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * One run of a comparison. Creating it describes both datasets and plans their partitions, unless
 * an earlier attempt stored its plan.
 */
final class ComparisonRun {
  private static final String PLAN = "plan";

  private final WorkerClient client;
  private final Compare compare;
  private final DatasetPair sides;
  private final ComparisonBinding binding;
  private final Plan plan;
  private final Checkpoints checkpoints;
  private final @Nullable TrackedComparison tracked;

  ComparisonRun(
      WorkerClient client, ComparisonJob job, PartitionSizeConfig sizes, Checkpoints checkpoints) {
    this(
        client,
        job.compare,
        describeSides(client, job.compare, job.variables, false, checkpoints),
        sizes,
        checkpoints);
  }

  /** {@code described} is the result of {@link #describeSides}. */
  ComparisonRun(
      WorkerClient client,
      Compare compare,
      DatasetPair described,
      PartitionSizeConfig sizes,
      Checkpoints checkpoints) {
    this(client, compare, described, sizes, checkpoints, null);
  }

  /** {@code tracked} is null unless the job is incremental; its session must have read the logs. */
  ComparisonRun(
      WorkerClient client,
      Compare compare,
      DatasetPair described,
      PartitionSizeConfig sizes,
      Checkpoints checkpoints,
      @Nullable TrackedComparison tracked) {
    this.tracked = tracked;
    this.compare = compare;
    this.checkpoints = checkpoints;
    Plan stored = checkpoints.find(PLAN, Plan.class).orElse(null);
    this.sides =
        stored != null ? described : FormatInference.addFormats(client, described, compare);
    this.client = sides.shareSnapshots(client);
    this.binding = new ComparisonBinding(compare, sides);
    if (stored != null) {
      this.plan = stored;
    } else {
      Planner planner =
          new Planner(
              client, sides, binding.mapping, null, sizes.withResumable(checkpoints.isDurable()));
      this.plan =
          tracked != null && tracked.selectMode()
              ? planner.createUnpartitionedPlan()
              : planner.createPlan();
      checkpoints.save(PLAN, plan);
    }
  }

  /**
   * The datasets of {@code compare}, as an earlier attempt described them if there was one. {@code
   * isSampled} is for an attempt of {@link FormatSampling}.
   */
  static DatasetPair describeSides(
      WorkerClient client,
      Compare compare,
      List<Variable> variables,
      boolean isSampled,
      Checkpoints checkpoints) {
    return checkpoints
        .find(PLAN, Plan.class)
        .map(stored -> stored.sides)
        .orElseGet(
            () ->
                DatasetPair.describe(
                    client,
                    compare.source,
                    compare.target,
                    variables,
                    isSampled && !compare.totalsOnly));
  }

  /** {@code keys} is null unless this is a pass of a repair. */
  ComparisonSummary run(RunListener listener, @Nullable DifferingKeys keys) {
    if (!sides.mayHaveSampledFormats()) {
      return compareRows(listener, keys);
    }
    FormatSampling.DeferringListener deferring = new FormatSampling.DeferringListener(listener);
    return deferring.runDeferred(() -> compareRows(deferring, keys));
  }

  private ComparisonSummary compareRows(RunListener listener, @Nullable DifferingKeys keys) {
    DifferenceReporter reporter =
        new DifferenceReporter(binding.mapping, describeRepair(listener.getRepairUse()), listener);
    RowComparison rows = new RowComparison(client, plan, reporter);
    RowComparison resumable = rows.withCheckpoints(checkpoints);
    try (DrillDown drillDown = new DrillDown(client, plan, compare, binding.drillDown, reporter)) {
      Function<EncodedDifferenceSink, Counts> fullPass =
          sink ->
              binding.drillDown.isEmpty()
                  ? resumable.run(plan.partitions, null, sink)
                  : drillDown.run(resumable, checkpoints, sink);
      Function<EncodedDifferenceSink, Counts> pass =
          tracked == null ? fullPass : tracked.createPass(client, plan, reporter, fullPass);
      EncodedDifferenceSink reported =
          tracked == null ? drillDown::report : tracked.hashDifferences(drillDown::report);
      Rechecker rechecker = new Rechecker(client, plan, compare, rows);
      AcceptFilter filter =
          new AcceptFilter(
              compare.accept, LocalDate.now(ZoneOffset.UTC), binding.mapping, reported);
      Counts counts =
          keys == null
              ? rechecker.run(pass, filter)
              : keys.runPass(plan, rows, sink -> rechecker.run(pass, sink), filter);
      SignOff signOff = new SignOff(filter.getResults(), ExpectedCounts.of(compare.expect, counts));
      ComparisonSummary summary =
          new ComparisonSummary(
              counts.minusDifferences(signOff.countAccepted()),
              reporter.getChangedColumns(),
              binding.getUnmatchedColumns(Side.SOURCE),
              binding.getUnmatchedColumns(Side.TARGET),
              drillDown.getLevels(),
              compare.totalsOnly,
              rechecker.getResult(),
              signOff,
              sides.listInferred(),
              null);
      return tracked == null ? summary : tracked.finish(summary);
    }
  }

  PlanExplanation explain() {
    Rollup firstLevel =
        binding.drillDown.isEmpty()
            ? null
            : DrillDown.createRollup(plan, compare, binding.drillDown.subList(0, 1));
    return new PlanExplainer(client, plan, firstLevel)
        .explain(
            binding.getUnmatchedColumns(Side.SOURCE),
            binding.getUnmatchedColumns(Side.TARGET),
            List.of());
  }

  /** Null unless the target is one plain table. */
  @Nullable RepairScriptSpec describeRepair(RunListener.RepairUse use) {
    DatasetMetadata target = sides.getMetadata(Side.TARGET);
    BaseTable table = target.table;
    if (table == null) {
      return null;
    }
    TableDefinition definition = null;
    if (use != RunListener.RepairUse.NONE) {
      SourceText connection = sides.getQuery(Side.TARGET).dataset.connection;
      try {
        definition =
            client.request(
                    id -> new Task.InspectTable(id, connection, table), Reply.Inspected.class)
                .definition;
      } catch (UserErrorException e) {
        if (use == RunListener.RepairUse.REQUIRED) {
          throw e;
        }
      }
    }
    return new RepairScriptSpec(
        target.engine, target.engineId, table, target.primaryKey, binding.mapping, definition);
  }
}
