package io.tieout.coordinator.incremental;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.SqlExceptionClassifier;
import io.tieout.coordinator.persistence.StateDatabase;
import io.tieout.core.error.TransientException;
import io.tieout.engine.incremental.IncrementalStatus;
import io.tieout.engine.incremental.IncrementalStore;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import javax.inject.Singleton;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Keeps the state of incremental jobs in the state database. A job's lock is an advisory lock, and
 * its state is read and written only on the connection that holds that, so a coordinator that loses
 * the lock can no longer write.
 */
@Singleton
public class IncrementalStateTable implements IncrementalStore {
  private static final int TIMEOUT_SECONDS = 60;
  private static final int VALIDATION_TIMEOUT_SECONDS = 2;
  private static final int MAX_IDLE_CONNECTIONS = 4;

  /** Separates these locks from other advisory locks, such as Flyway's. */
  private static final String LOCK_KEY = "hashtextextended('tieout incremental ' || ?, 0)";

  private final StateDatabase database;
  private final BlockingDeque<Connection> idle = new LinkedBlockingDeque<>(MAX_IDLE_CONNECTIONS);

  IncrementalStateTable(StateDatabase database) {
    this.database = database;
  }

  @Override
  public Optional<StateLock> tryLock(String jobName) {
    StateConnection connection = new StateConnection(jobName.replace('\0', '\uFFFD'));
    if (connection
        .query("select pg_try_advisory_lock(" + LOCK_KEY + ")", row -> row.getBoolean(1))
        .get(0)) {
      return Optional.of(connection);
    }
    connection.release();
    return Optional.empty();
  }

  private Connection acquireConnection() throws SQLException {
    for (Connection reused; (reused = idle.pollFirst()) != null; ) {
      if (reused.isValid(VALIDATION_TIMEOUT_SECONDS)) {
        return reused;
      }
      reused.close();
    }
    Connection connection = database.openConnection(TIMEOUT_SECONDS);
    try (Statement statement = connection.createStatement()) {
      // Releases the locks of a coordinator whose host has vanished.
      statement.execute(
          "set tcp_keepalives_idle = 10; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 3");
    }
    return connection;
  }

  /** Whether this class threw {@code failure}. A worker's failure arrives without its cause. */
  public static boolean isStateFailure(Throwable failure) {
    return failure instanceof TransientException && failure.getCause() instanceof SQLException;
  }

  private static TransientException createFailure(SQLException cause) {
    return new TransientException(
        "The coordinator cannot use its state database: "
            + SqlExceptionClassifier.extractReason(cause),
        cause);
  }

  /** A connection whose statements have the job's name as their first parameter. */
  private final class StateConnection implements StateLock {
    private final String job;
    private final Connection connection;

    StateConnection(String job) {
      this.job = job;
      try {
        this.connection = acquireConnection();
      } catch (SQLException e) {
        throw createFailure(e);
      }
    }

    @Override
    public Optional<byte[]> readHead() {
      return query("select head from incremental_state where job = ?", row -> row.getBytes(1))
          .stream()
          .findFirst();
    }

    @Override
    public void writeHead(byte[] head, @Nullable IncrementalStatus status) {
      String statusUpdates =
          status == null
              ? ""
              : ", verified_up_to = coalesce(excluded.verified_up_to, old.verified_up_to), open_differences = excluded.open_differences, max_wal_bytes = excluded.max_wal_bytes";
      query(
          "insert into incremental_state as old (job, head, is_stored, verified_up_to, open_differences, max_wal_bytes)"
              + " values (?, ?, exists (select from job where name = ?), cast(nullif(?, '') as timestamptz), ?, ?)"
              + " on conflict (job) do update set head = excluded.head, is_stored = old.is_stored or excluded.is_stored"
              + statusUpdates
              + " returning 1",
          row -> 1,
          head,
          job,
          status == null || status.verifiedUpTo == null ? "" : status.verifiedUpTo.toString(),
          status == null ? 0 : status.openDifferences,
          status == null ? 0 : status.maxWalBytes);
    }

    @Override
    public Map<Integer, byte[]> readPages(Collection<Integer> numbers) {
      Map<Integer, byte[]> pages = new HashMap<>();
      query(
          "select number, content from incremental_page where job = ? and number = any (?)",
          row -> pages.put(row.getInt(1), row.getBytes(2)),
          toIntArray(numbers));
      return pages;
    }

    @Override
    public void writePages(Map<Integer, byte[]> pages) {
      query(
          "insert into incremental_page select ?, * from unnest(?::int[], ?::bytea[]) on conflict (job, number) do update set content = excluded.content returning 1",
          row -> 1,
          toIntArray(pages.keySet()),
          pages.values().toArray(new byte[0][]));
    }

    private int[] toIntArray(Collection<Integer> numbers) {
      return numbers.stream().mapToInt(Integer::intValue).toArray();
    }

    @Override
    public void deleteState() {
      query(
          "with pages as (delete from incremental_page where job = ?) delete from incremental_state where job = ? returning 1",
          row -> 1,
          job);
    }

    @Override
    public void close() {
      try {
        query("select pg_advisory_unlock(" + LOCK_KEY + ")", row -> 1);
        release();
      } catch (TransientException e) {
        // The connection is closed, which has released the lock.
      }
    }

    void release() {
      if (!idle.offerFirst(connection)) {
        closeConnection();
      }
    }

    private void closeConnection() {
      try {
        connection.close();
      } catch (SQLException e) {
        // The server ends the session.
      }
    }

    synchronized <T> List<T> query(
        String sql, DatabaseSession.RowReader<T> reader, Object... parameters) {
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        statement.setString(1, job);
        for (int index = 0; index < parameters.length; index++) {
          statement.setObject(index + 2, parameters[index]);
        }
        return DatabaseSession.queryRows(statement.executeQuery(), reader);
      } catch (SQLException e) {
        closeConnection();
        throw createFailure(e);
      }
    }
  }
}
