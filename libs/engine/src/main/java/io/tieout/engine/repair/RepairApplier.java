package io.tieout.engine.repair;

import io.tieout.core.bytes.Chunker;
import io.tieout.core.error.Failure;
import io.tieout.core.error.TieoutException;
import io.tieout.core.error.TransientException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.SourceText;
import io.tieout.core.repair.RepairJournal;
import io.tieout.core.repair.RepairPlanner;
import io.tieout.core.repair.RepairResult;
import io.tieout.core.repair.RepairResult.Status;
import io.tieout.core.repair.RepairStaging;
import io.tieout.core.result.RunListener;
import io.tieout.core.result.RunSummary;
import io.tieout.engine.dispatch.Interrupts;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.RepairReply;
import io.tieout.protocol.RepairTask;
import io.tieout.protocol.Reply;
import io.tieout.protocol.Task;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Has a history-writer stage and commit a repair's steps, and records the outcome in the journal.
 */
final class RepairApplier {
  private static final int STAGING_ID_LENGTH = 12;

  private final WorkerClient client;
  private final SourceText connection;
  private final RepairPlanner planner;
  private final RepairJournal journal;

  RepairApplier(
      WorkerClient client, SourceText connection, RepairPlanner planner, RepairJournal journal) {
    this.client = client;
    this.connection = connection;
    this.planner = planner;
    this.journal = journal;
  }

  /** Returns whether the attempt that saved {@code earlier} committed. If not, it no longer can. */
  boolean resolveEarlierAttempt(RepairResult earlier) {
    RepairStaging staging = earlier.staging;
    if (staging == null) {
      return false;
    }
    boolean isCommitted =
        earlier.status == Status.APPLIED
            || (earlier.status == Status.APPLYING && abortSteps(staging));
    finish(earlier, staging, isCommitted);
    return isCommitted;
  }

  /**
   * Returns only if the changes of {@code result}, which {@code summary} counts, were committed.
   */
  void applyChanges(RepairResult result, RunSummary summary, RunListener listener) {
    planner.completeDeletedRows(
        lookup ->
            client.request(
                    id -> new RepairTask.LookUpRows(id, connection, lookup),
                    RepairReply.RowsFound.class)
                .result);
    String uuid = UUID.randomUUID().toString();
    RepairStaging staging =
        new RepairStaging(
            connection,
            result.tables.stream()
                .filter(table -> table.countChanges() > 0)
                .findFirst()
                .orElseThrow()
                .target,
            uuid.substring(uuid.length() - STAGING_ID_LENGTH),
            Instant.now().getEpochSecond());
    journal.saveResult(result.withStatus(Status.APPLYING, staging));
    boolean isSent = false;
    try {
      client.request(id -> new RepairTask.CreateStaging(id, staging), Reply.Done.class);
      int chunkCount = stageSteps(staging, summary);
      listener.beforeApply();
      isSent = true;
      Reply reply =
          client.requestWithRetries(
              id -> new RepairTask.ApplySteps(id, staging, chunkCount), Reply.class);
      if (!(reply instanceof RepairReply.Committed)) {
        throw new UserErrorException("Another attempt of the run aborted the repair.");
      }
    } catch (TieoutException e) {
      // A cancellation, or the loss of a reply, can come after the commit.
      if (!isSent || !abortSteps(staging)) {
        Interrupts.runUninterruptibly(() -> finish(result, staging, false));
        Failure failure = e.toFailure();
        throw new Failure(
                failure.category,
                failure.message.replaceFirst("\\.?$", ". Nothing was changed."),
                failure.line)
            .toException();
      }
    }
    // The repair can no longer be cancelled.
    Thread.interrupted();
    finish(result, staging, true);
  }

  /** Also saves the reverse script. Returns the number of chunks. */
  private int stageSteps(RepairStaging staging, RunSummary summary) {
    AtomicInteger chunkCount = new AtomicInteger();
    Consumer<byte[]> stage =
        chunk -> {
          int number = chunkCount.incrementAndGet();
          client.requestWithRetries(
              id -> new RepairTask.StageSteps(id, staging, number, chunk), Reply.Done.class);
        };
    Chunker chunker = new Chunker(stage);
    planner.planSteps(summary, step -> step.writeTo(chunker.next()));
    stage.accept(chunker.drain());
    journal.saveReverseScript(out -> planner.writeReverseScript(summary, out));
    return chunkCount.get();
  }

  /** Returns whether the steps were committed before they could be aborted. */
  private boolean abortSteps(RepairStaging staging) {
    Function<CorrelationId, Task> abort = id -> new RepairTask.AbortSteps(id, staging);
    try {
      Reply reply =
          Thread.currentThread().isInterrupted()
              ? client.requestAfterCancellation(abort)
              : client.requestWithRetries(abort, Reply.class);
      return reply instanceof RepairReply.Committed;
    } catch (TieoutException e) {
      throw new TransientException(
          "The repair is atomic, but its outcome is unknown: compare again. Running the repair again is safe. "
              + e.getMessage(),
          e);
    }
  }

  /** Until the journal has the outcome, the staging table is its only record. */
  private void finish(RepairResult result, RepairStaging staging, boolean isCommitted) {
    journal.saveResult(
        result.withStatus(isCommitted ? Status.APPLIED : Status.ROLLED_BACK, staging));
    client.requestCleanup(id -> new RepairTask.DropStaging(id, staging));
  }
}
