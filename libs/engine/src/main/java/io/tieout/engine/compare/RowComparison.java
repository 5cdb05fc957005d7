package io.tieout.engine.compare;

import io.tieout.core.partition.KeyFilter;
import io.tieout.core.result.Counts;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.Partition;
import io.tieout.engine.plan.Plan;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Compares the rows of a plan's partitions, with bounded concurrency. */
public final class RowComparison {
  private final WorkerClient client;
  private final Plan plan;
  private final DifferenceReporter reporter;
  private final Checkpoints checkpoints;

  public RowComparison(WorkerClient client, Plan plan, DifferenceReporter reporter) {
    this(client, plan, reporter, Checkpoints.NONE);
  }

  private RowComparison(
      WorkerClient client, Plan plan, DifferenceReporter reporter, Checkpoints checkpoints) {
    this.client = client;
    this.plan = plan;
    this.reporter = reporter;
    this.checkpoints = checkpoints;
  }

  /** Returns a comparison for one {@link #run}, which resumes from {@code newCheckpoints}. */
  public RowComparison withCheckpoints(Checkpoints newCheckpoints) {
    return new RowComparison(client, plan, reporter, newCheckpoints);
  }

  /** Compares the partitions' rows that pass the filter, or all of them if there is none. */
  public Counts run(
      List<Partition> partitions, @Nullable KeyFilter filter, EncodedDifferenceSink sink) {
    ProgressTracker tracker =
        new ProgressTracker(reporter, filter == null ? plan.expectedRows : 0, partitions.size());
    PartitionLog log = new PartitionLog(checkpoints, partitions, sink);
    Counts replayed = log.replayFinished(tracker);
    return replayed.plus(
        new PartitionComparer(client, plan, filter, tracker, log, checkpoints)
            .compareAll(log.getUnfinished()));
  }
}
