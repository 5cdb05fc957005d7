package io.tieout.coordinator.results;

import io.tieout.coordinator.persistence.BatchWriter;
import io.tieout.coordinator.persistence.DifferenceBatch;
import io.tieout.coordinator.persistence.DifferenceStore;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.error.InternalErrorException;
import io.tieout.core.error.TransientException;
import io.tieout.core.result.Difference;
import io.tieout.core.result.Progress;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunListener;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.TableResult;
import io.tieout.engine.dispatch.Interrupts;
import java.time.Duration;
import java.util.List;

/** Stores one attempt's results as they arrive. */
public final class ResultRecorder implements RunListener {
  /** Large, because each statement waits for an fsync. */
  private static final int STATEMENT_BYTES = 1024 * 1024;

  /** How long a client that follows the run may wait for a difference to be stored. */
  private static final Duration FLUSH_INTERVAL = Duration.ofMillis(500);

  private final StoredRun run;
  private final RunStore runs;
  private final DifferenceStore differences;
  private final NewDifferenceMarker marker;
  private ResultHeader header = ResultHeader.NONE;
  private BatchWriter writer = new BatchWriter(header, 0, false);
  private long storedCount;
  private long lastFlushNanos = System.nanoTime();
  private volatile Progress progress = new Progress(0, 0, 0, 0);
  private volatile boolean storeFailed;
  private volatile boolean applying;

  public ResultRecorder(
      StoredRun run, RunStore runs, DifferenceStore differences, NewDifferenceMarker marker) {
    this.run = run;
    this.runs = runs;
    this.differences = differences;
    this.marker = marker;
  }

  @Override
  public void onStart(ResultHeader header) {
    // A batch holds the differences of one table.
    store(this::flush);
    this.writer = new BatchWriter(header, storedCount, run.getJob() != null);
    // A suite's summary has the headers of its tables.
    if (header.table == null) {
      this.header = header;
      store(() -> runs.saveHeader(run, header));
    }
  }

  /** A failure to store a table's checkpoint must end the attempt, and not only that table. */
  @Override
  public void onTableEnd(TableResult table) {
    if (storeFailed) {
      throw new TransientException("Cannot store the results of `" + table.name + "`.");
    }
  }

  @Override
  public RepairUse getRepairUse() {
    return RepairUse.OPTIONAL;
  }

  @Override
  public void onProgress(Progress progress) {
    this.progress = progress;
    if (System.nanoTime() - lastFlushNanos >= FLUSH_INTERVAL.toNanos()) {
      store(this::flush);
    }
  }

  @Override
  public void onDifferences(List<Difference> batch) {
    writer.add(batch);
    if (writer.getPendingBytes() >= STATEMENT_BYTES) {
      store(this::flush);
    }
  }

  @Override
  public void beforeApply() {
    applying = true;
    store(
        () -> {
          if (!runs.markApplying(run)) {
            throw Interrupts.toCancellation();
          }
        });
  }

  public boolean isApplying() {
    return applying;
  }

  public Progress getProgress() {
    return progress;
  }

  /** Whether a state database write failed, in which case another attempt may succeed. */
  public boolean hasStoreFailed() {
    return storeFailed;
  }

  /** Stores the last differences, makes sure that none is missing, and marks the new ones. */
  public void complete(RunSummary summary) {
    // The summary has the tables from here on.
    progress = progress.withoutTables();
    store(this::flush);
    if (storedCount != summary.countListed()) {
      throw new InternalErrorException(
          String.format(
              "Internal error: the summary counts %s differences, but %s were stored.",
              summary.countListed(), storedCount));
    }
    if (summary.isComparison() && run.getJob() != null) {
      store(() -> marker.markNew(run, header, storedCount));
    }
  }

  private void flush() {
    lastFlushNanos = System.nanoTime();
    List<DifferenceBatch> batches = writer.drainBatches();
    if (!batches.isEmpty() && !differences.add(run, batches)) {
      throw new TransientException("The run was cancelled or taken over.");
    }
    storedCount += batches.stream().mapToLong(batch -> batch.count).sum();
  }

  /** Runs a statement on the state database, and records whether it failed. */
  public void store(Runnable write) {
    try {
      write.run();
    } catch (TransientException e) {
      // One partition's failure interrupts the statements of the others.
      if (!Thread.currentThread().isInterrupted()) {
        storeFailed = true;
      }
      throw e;
    }
  }
}
