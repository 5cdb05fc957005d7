package io.tieout.engine;

import io.tieout.core.job.ComparisonJob;
import io.tieout.core.job.Job;
import io.tieout.core.job.LoadJob;
import io.tieout.core.job.SuiteJob;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.load.TargetState;
import io.tieout.core.result.NoOpListener;
import io.tieout.core.result.RunListener;
import io.tieout.core.result.RunSummary;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.incremental.IncrementalSession;
import io.tieout.engine.incremental.TrackedComparison;
import io.tieout.engine.incremental.TrackedLoad;
import io.tieout.engine.load.LoadRun;
import io.tieout.engine.plan.DatasetPair;
import io.tieout.engine.plan.PartitionSizeConfig;

/** Describes a job's datasets, and registers their tables with a session. */
final class JobTracker implements Job.Visitor<TrackedJob> {
  private final WorkerClient client;
  private final IncrementalSession session;
  private final PartitionSizeConfig sizes;

  JobTracker(WorkerClient client, IncrementalSession session, EngineConfig config) {
    this.client = client;
    this.session = session;
    this.sizes = config.sizes;
  }

  @Override
  public TrackedJob visitComparison(ComparisonJob job) {
    TrackedComparison tracked = new TrackedComparison(session, "");
    DatasetPair sides =
        ComparisonRun.describeSides(client, job.compare, job.variables, false, Checkpoints.NONE);
    tracked.track(client, job.compare, sides);
    return new TrackedJob() {
      @Override
      public RunSummary compare(RunListener listener) {
        return new ComparisonRun(client, job.compare, sides, sizes, Checkpoints.NONE, tracked)
            .run(listener, null);
      }

      @Override
      public boolean poll() {
        return tracked.poll(() -> compare(NoOpListener.INSTANCE));
      }
    };
  }

  @Override
  public TrackedJob visitSuite(SuiteJob job) {
    SuiteRun suite = new SuiteRun(client, job, sizes);
    suite.trackTables(session);
    return new TrackedJob() {
      @Override
      public RunSummary compare(RunListener listener) {
        return suite.run(listener, Checkpoints.NONE, null);
      }

      @Override
      public boolean poll() {
        return suite.pollTables();
      }
    };
  }

  @Override
  public TrackedJob visitLoad(LoadJob job) {
    TrackedLoad tracked = new TrackedLoad(session, client);
    LoadRun dryRun = new LoadRun(client, job, LoadOptions.createDryRun(), sizes, null);
    TargetState state = dryRun.readTargetState();
    dryRun.trackChanges(state, tracked);
    return new TrackedJob() {
      @Override
      public RunSummary compare(RunListener listener) {
        throw new UnsupportedOperationException("JobEngine runs a load.");
      }

      @Override
      public boolean poll() {
        return tracked.poll(state);
      }
    };
  }
}
