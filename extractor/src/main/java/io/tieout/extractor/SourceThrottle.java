package io.tieout.extractor;

import io.tieout.connectors.TaskTransactions;
import io.tieout.connectors.dataset.Scan;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.SourceLimits;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Applies a connection's rate and lag limits to one task. */
final class SourceThrottle {
  private static final Duration MAX_PAUSE = Duration.ofHours(1);
  private static final Duration LAG_POLL_INTERVAL = Duration.ofMillis(500);
  private static final long CANCELLATION_POLL_NANOS = Duration.ofMillis(100).toNanos();
  private static final int PACING_INTERVAL_ROWS = 64;

  private final SourceLimits limits;
  private final TaskTransactions transactions;
  private long startNanos = System.nanoTime();
  private long rowCount;

  SourceThrottle(SourceLimits limits, TaskTransactions transactions) {
    this.limits = limits;
    this.transactions = transactions;
  }

  boolean limitsRate() {
    return limits.rowsPerSecond > 0;
  }

  /** Waits, outside any transaction, until the replication lag is within its limit. */
  void awaitLagWithinLimit() {
    Duration limit = limits.maxReplicaLag;
    if (limit == null) {
      return;
    }
    long deadline = System.nanoTime() + MAX_PAUSE.toNanos();
    for (Optional<Duration> lag = readLag();
        lag.isEmpty() || lag.get().compareTo(limit) > 0;
        lag = readLag()) {
      if (System.nanoTime() - deadline >= 0) {
        throw transactions.connection.toError(
            String.format(
                "Reading `%s` was paused for %d minutes by `max_replica_lag`: %s.",
                transactions.connection,
                MAX_PAUSE.toMinutes(),
                lag.map(time -> "the lag is " + time.toSeconds() + " s")
                    .orElse("replication has stopped")));
      }
      sleepUntil(System.nanoTime() + LAG_POLL_INTERVAL.toNanos());
    }
    // A pause does not allow a burst after it.
    startNanos = System.nanoTime();
    rowCount = 0;
  }

  /** Counts each row of {@code scan} as it arrives, and delays the next ones to keep the rate. */
  Scan pace(Scan scan) {
    if (!limitsRate()) {
      return scan;
    }
    return new Scan(
        scan.form,
        scan.statements,
        rows ->
            scan.run(
                row -> {
                  if (++rowCount % PACING_INTERVAL_ROWS == 0) {
                    awaitRate();
                  }
                  rows.accept(row);
                }));
  }

  long getRowCount() {
    return rowCount;
  }

  /** Raises the count to {@code total}, for rows that the database read but did not send. */
  void raiseRowCount(long total) {
    rowCount = Math.max(rowCount, total);
  }

  /** Waits until the rows that were counted are within the rate. */
  void awaitRate() {
    if (limitsRate()) {
      sleepUntil(startNanos + (long) (rowCount * 1e9 / limits.getRowsPerSessionSecond()));
    }
  }

  private Optional<Duration> readLag() {
    return transactions.read(
        "the replication lag of `" + transactions.connection + "`",
        false,
        "",
        session -> {
          try {
            return session.openReplicationCatalog().readLag();
          } catch (UserErrorException e) {
            throw transactions.connection.toError(
                "Cannot apply `max_replica_lag` to `"
                    + transactions.connection
                    + "`: "
                    + e.getMessage());
          }
        });
  }

  private void sleepUntil(long deadlineNanos) {
    for (long remaining; (remaining = deadlineNanos - System.nanoTime()) > 0; ) {
      transactions.context.checkCancelled();
      LockSupport.parkNanos(Math.min(remaining, CANCELLATION_POLL_NANOS));
    }
  }
}
