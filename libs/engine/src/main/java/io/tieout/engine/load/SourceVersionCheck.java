package io.tieout.engine.load;

import io.tieout.core.error.RestartRequiredException;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.plan.TableLocking;
import io.tieout.engine.dispatch.Interrupts;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.DatasetPair;
import java.time.Duration;

/**
 * Proves that a source without snapshots, which is read in many short statements, was not written
 * between them.
 */
final class SourceVersionCheck {
  /** A version's time has whole seconds. */
  private static final Duration SETTLING_TIME = Duration.ofMillis(2100);

  private final WorkerClient client;
  private final DatasetQuery source;
  private final String version;

  /** Does nothing for a source that has no version. */
  SourceVersionCheck(WorkerClient client, DatasetQuery source, TableLocking described) {
    this.client = client;
    this.source = source;
    TableLocking locking = described;
    if (locking.isRecent && !locking.version.isEmpty()) {
      Interrupts.sleep(SETTLING_TIME);
      locking = readLocking();
      if (locking.isRecent) {
        throw createChangedError();
      }
    }
    this.version = locking.version;
  }

  void requireUnchanged() {
    if (!version.isEmpty() && !version.equals(readLocking().version)) {
      throw createChangedError();
    }
  }

  private TableLocking readLocking() {
    return DatasetPair.fetchMetadata(client, source).locking;
  }

  private RestartRequiredException createChangedError() {
    return new RestartRequiredException(
        "The MyISAM table "
            + source.dataset.getLabel()
            + " is being written, and has no snapshot to read one state in. Nothing was changed. Convert it to InnoDB,"
            + " load it when it is idle, or select it with `query`, which blocks its writers during one scan.");
  }
}
