package io.tieout.connectors;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.core.job.SourceText;
import io.tieout.protocol.RunningTaskRegistry;
import java.sql.SQLException;

/** One task's transactions on its connection. Cancelling the task cancels their statements. */
public final class TaskTransactions {
  public final SessionPool pool;
  public final SourceText connection;
  public final RunningTaskRegistry.TaskContext context;

  TaskTransactions(
      SessionPool pool, SourceText connection, RunningTaskRegistry.TaskContext context) {
    this.pool = pool;
    this.connection = connection;
    this.context = context;
  }

  /** {@code description} describes the data in error messages. */
  public <T> T read(
      String description,
      boolean isParallel,
      String snapshot,
      SessionPool.TransactionCallback<T> action) {
    return pool.read(connection, description, isParallel, snapshot, withCancellation(action));
  }

  /** Runs {@code action} in a transaction whose statements all see one snapshot. */
  public <T> T readRepeatably(
      String description, boolean isParallel, SessionPool.TransactionCallback<T> action) {
    return pool.read(
        connection,
        description,
        session -> session.beginRepeatableRead(isParallel),
        withCancellation(action));
  }

  /** Commits unless the action throws. */
  public <T> T write(SourceText table, SessionPool.TransactionCallback<T> action) {
    return pool.write(connection, table, withCancellation(action));
  }

  private <T> SessionPool.TransactionCallback<T> withCancellation(
      SessionPool.TransactionCallback<T> action) {
    return session -> {
      context.onCancel(() -> cancelStatement(session));
      T result;
      try {
        context.checkCancelled();
        result = action.run(session);
      } finally {
        context.onCancel(null);
      }
      // A session must not be reused while a cancel request may be in flight.
      context.checkCancelled();
      return result;
    };
  }

  private static void cancelStatement(DatabaseSession session) {
    try {
      session.cancel();
    } catch (SQLException unreachable) {
      // Retried at every tick while the task runs.
    }
  }
}
