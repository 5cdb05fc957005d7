package io.tieout.integration.live;

import static org.awaitility.Awaitility.await;

import io.tieout.testbed.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs transactions at a steady rate, on a few connections, until it is closed. */
final class Workload implements AutoCloseable {
  private static final int CONNECTIONS = 2;

  private final AtomicLong transactionCount = new AtomicLong();
  private final List<CompletableFuture<Void>> writers = new ArrayList<>();
  private final long startNanos = System.nanoTime();
  private volatile boolean closed;

  /** {@code transaction} returns the statements of the next transaction. */
  Workload(
      TestDatabase database, int perSecond, long seed, Function<Random, List<String>> transaction) {
    for (int writer = 0; writer < CONNECTIONS; writer++) {
      Random random = new Random(seed * CONNECTIONS + writer);
      writers.add(
          CompletableFuture.runAsync(
              () -> writeUntilClosed(database, perSecond, () -> transaction.apply(random)),
              action -> new Thread(action).start()));
    }
    await()
        .pollInterval(Duration.ofMillis(10))
        .until(() -> transactionCount.get() > 2 * CONNECTIONS);
  }

  long getTransactionsPerSecond() {
    return transactionCount.get() * 1_000_000_000 / (System.nanoTime() - startNanos);
  }

  /** Throws if a transaction failed. */
  @Override
  public void close() {
    closed = true;
    writers.forEach(CompletableFuture::join);
  }

  private void writeUntilClosed(
      TestDatabase database, int perSecond, Supplier<List<String>> transaction) {
    try (Connection connection = database.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      while (!closed) {
        long due = startNanos + transactionCount.getAndIncrement() * 1_000_000_000 / perSecond;
        LockSupport.parkNanos(due - System.nanoTime());
        for (String sql : transaction.get()) {
          statement.addBatch(sql);
        }
        statement.executeBatch();
        connection.commit();
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
