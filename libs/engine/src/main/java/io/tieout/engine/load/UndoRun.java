package io.tieout.engine.load;

import io.tieout.core.job.Rule;
import io.tieout.core.load.StagingSpec;
import io.tieout.core.load.UndoPlan;
import io.tieout.core.load.UndoSpec;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.Side;
import io.tieout.core.result.Counts;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunListener;
import io.tieout.engine.compare.DifferenceReporter;
import io.tieout.engine.compare.RowComparison;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.DatasetPair;
import io.tieout.engine.plan.PartitionSizeConfig;
import io.tieout.engine.plan.Plan;
import io.tieout.engine.plan.Planner;
import io.tieout.protocol.HistoryReply;
import io.tieout.protocol.HistoryTask;
import io.tieout.protocol.Reply;
import io.tieout.protocol.WriterTask;
import java.util.ArrayList;
import java.util.List;

/** Reverts the last run of a load's target or, in a dry run, lists the rows that would change. */
public final class UndoRun {
  private final WorkerClient client;
  private final UndoSpec spec;
  private final PartitionSizeConfig sizes;

  public UndoRun(WorkerClient client, UndoSpec spec, PartitionSizeConfig sizes) {
    this.client = client;
    this.spec = spec;
    this.sizes = sizes;
  }

  public LoadSummary run(RunListener listener) {
    Reply prepared = client.request(id -> new HistoryTask.PrepareUndo(id, spec), Reply.class);
    if (prepared instanceof Reply.Applied) {
      return ((Reply.Applied) prepared).summary;
    }
    UndoPlan plan = ((HistoryReply.UndoPrepared) prepared).plan;
    StagingSpec staging = plan.staging;
    if (staging == null) {
      return listChanges(plan, listener);
    }
    try {
      return new TargetCommit(client, spec.target, spec.options.runId, staging)
          .run(
              id -> new HistoryTask.ApplyUndo(id, spec, plan.generation, staging),
              "If this undo is recorded there, another would revert one more run.",
              listener);
    } finally {
      client.requestCleanup(id -> new WriterTask.Discard(id, spec.target, staging));
    }
  }

  private LoadSummary listChanges(UndoPlan undo, RunListener listener) {
    if (undo.restoredRows == null || undo.presentRows == null) {
      listener.onStart(ResultHeader.NONE);
      return undo.summary;
    }
    DatasetPair sides =
        DatasetPair.describe(client, undo.restoredRows, undo.presentRows, List.of(), false);
    List<ColumnPair> pairs = new ArrayList<>();
    for (Column restored : sides.getMetadata(Side.SOURCE).columns) {
      pairs.add(
          new ColumnPair(
              restored,
              sides.getMetadata(Side.TARGET).columns.get(pairs.size()),
              Rule.none(restored.name)));
    }
    Plan plan =
        new Planner(
                client, sides, new ColumnMapping(pairs, undo.keyCount, pairs.size()), null, sizes)
            .createPlan();
    DifferenceReporter reporter = new DifferenceReporter(plan.spec.mapping, null, listener);
    Counts counts = new RowComparison(client, plan, reporter).run(plan.partitions, null, reporter);
    return new LoadSummary(
            counts.onlyInSource,
            counts.different,
            counts.onlyInTarget,
            0,
            undo.summary.changeTime,
            true,
            List.of(),
            0,
            null)
        .withUndo(true)
        .withNotes(undo.summary.notes);
  }
}
