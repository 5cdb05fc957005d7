package io.tieout.engine.load;

import io.tieout.core.error.TransientException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Target;
import io.tieout.core.load.StagingSpec;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.RunListener;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.Reply;
import io.tieout.protocol.Task;
import io.tieout.protocol.WriterTask;
import java.util.function.Function;

/** Sends the task that commits a run, and settles its outcome if the run is cancelled meanwhile. */
final class TargetCommit {
  private final WorkerClient client;
  private final Target target;
  private final String runId;
  private final StagingSpec staging;

  TargetCommit(WorkerClient client, Target target, String runId, StagingSpec staging) {
    this.client = client;
    this.target = target;
    this.runId = runId;
    this.staging = staging;
  }

  /** {@code retryAdvice} ends the error message if the outcome is unknown. */
  LoadSummary run(Function<CorrelationId, Task> apply, String retryAdvice, RunListener listener) {
    listener.beforeApply();
    try {
      return commitChanges(apply);
    } catch (TransientException e) {
      throw new TransientException(
          e.getMessage()
              + " The commit is atomic, but its outcome is unknown: check the table tieout_loads. "
              + retryAdvice,
          e);
    }
  }

  /** A cancellation can arrive too late, in which case the run has succeeded. */
  private LoadSummary commitChanges(Function<CorrelationId, Task> apply) {
    try {
      return client.requestWithRetries(apply, Reply.Applied.class).summary;
    } catch (UserErrorException e) {
      if (!Thread.currentThread().isInterrupted()) {
        throw e;
      }
      Reply outcome;
      try {
        outcome =
            client.requestAfterCancellation(id -> new WriterTask.Abort(id, target, runId, staging));
      } catch (UserErrorException unconfirmed) {
        throw new TransientException(
            "The cancellation was not confirmed. " + unconfirmed.getMessage(), unconfirmed);
      }
      if (outcome instanceof Reply.Applied) {
        return ((Reply.Applied) outcome).summary;
      }
      throw e;
    }
  }
}
