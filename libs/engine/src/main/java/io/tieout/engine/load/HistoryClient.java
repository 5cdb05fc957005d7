package io.tieout.engine.load;

import io.tieout.core.cell.InferenceScope;
import io.tieout.core.job.LoadJob;
import io.tieout.core.load.HistoryCheckResult;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.load.TargetRun;
import io.tieout.core.load.UndoSpec;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.Preview;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.DatasetPair;
import io.tieout.protocol.HistoryReply;
import io.tieout.protocol.HistoryTask;
import io.tieout.protocol.Reply;
import io.tieout.protocol.WriterTask;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Inspects or takes over the history in a load's target. Its methods block. */
public final class HistoryClient {
  private final Supplier<WorkerClient> clients;
  private final LoadJob job;

  public HistoryClient(Supplier<WorkerClient> clients, LoadJob job) {
    this.clients = clients;
    this.job = job;
  }

  /** Returns the target's newest {@code limit} runs, newest first. */
  public List<TargetRun> listRuns(int limit) {
    try (WorkerClient client = clients.get()) {
      return client.request(
              id -> new HistoryTask.ListRuns(id, UndoSpec.of(job, LoadOptions.NONE), limit),
              HistoryReply.RunsListed.class)
          .runs;
    }
  }

  /**
   * Returns the changes after {@code from} and up to {@code to}; of all keys if {@code key} is
   * empty.
   */
  public Preview listChanges(List<String> key, Instant from, @Nullable Instant to, int limit) {
    try (WorkerClient client = clients.get()) {
      return client.request(
              id -> new WriterTask.QueryHistory(id, job.load.target, key, from, to, limit),
              Reply.Sampled.class)
          .preview;
    }
  }

  /** Describes the source too, because the hashes depend on its types. */
  public HistoryCheckResult checkVersions(int limit) {
    try (WorkerClient client = clients.get()) {
      LoadSpec spec = bindSource(client, LoadOptions.NONE);
      return client.request(
              id -> new HistoryTask.Check(id, spec, limit), HistoryReply.Checked.class)
          .result;
    }
  }

  public LoadSummary adoptTable(LoadOptions options) {
    try (WorkerClient client = clients.get()) {
      LoadSpec spec = bindSource(client, options);
      return client.request(id -> new HistoryTask.Adopt(id, spec), Reply.Applied.class).summary;
    }
  }

  private LoadSpec bindSource(WorkerClient client, LoadOptions options) {
    DatasetQuery source =
        client.createQuery(job.load.source, job.variables).withInference(InferenceScope.LOAD);
    return new LoadBinding(job, DatasetPair.fetchMetadata(client, source)).bind(options);
  }
}
