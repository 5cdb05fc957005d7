package io.tieout.connectors.dialect;

import io.tieout.core.incremental.ChangeBatch;
import io.tieout.core.incremental.ChangeRequest;
import io.tieout.core.incremental.WatchedTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A database's log of committed changes, as one job's feed reads it. */
public interface TransactionLog {
  /** Why this server or user cannot provide the log, as a sentence that names the remedy. */
  Optional<String> findObstacle() throws SQLException;

  LoggedTable inspectTable(TableName table) throws SQLException;

  /** Whether a session can write without the log showing it. */
  boolean canMissChanges();

  /** Makes the snapshot of a repeatable-read transaction precede the end of the next read. */
  default void takeSnapshot() throws SQLException {}

  /**
   * Reads up to the log's present end. {@code checkCancelled} throws once the task is cancelled.
   */
  ChangeBatch readChanges(ChangeRequest request, Runnable checkCancelled) throws SQLException;

  /**
   * Releases the log before {@code position}, unless that is empty, and removes whatever has become
   * a risk to the database. Returns the bytes of log that the feed retains.
   */
  default long maintainFeed(String position) throws SQLException {
    return 0;
  }

  /** Returns a description of each object that it dropped. */
  default List<String> dropFeed() throws SQLException {
    return List.of();
  }

  /**
   * The settings, grants and objects that a feed of {@code tables} needs, as lines of commented
   * SQL.
   */
  List<String> describeSetup(List<WatchedTable> tables) throws SQLException;
}
