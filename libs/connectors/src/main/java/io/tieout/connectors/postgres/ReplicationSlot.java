package io.tieout.connectors.postgres;

import static java.util.Objects.requireNonNullElse;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.core.bytes.ByteSink;
import io.tieout.core.error.TransientException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.fingerprint.RowHasher;
import io.tieout.core.incremental.ChangeFeed;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The logical replication slot of a feed, and the publication of the same name unless the job names
 * another.
 */
final class ReplicationSlot {
  /** Creating a slot waits for the transactions that are writing, without blocking any. */
  private static final int CREATION_TIMEOUT_SECONDS = 30;

  /**
   * Other DDL on a table queues behind a publication that waits for its lock. Reads and writes do
   * not.
   */
  private static final int PUBLICATION_TIMEOUT_SECONDS = 3;

  private static final String OBJECT_IN_USE = "55006";
  private static final String LOCK_NOT_AVAILABLE = "55P03";
  private static final int MAX_JOB_NAME_LENGTH = 30;

  /** A slot's positions, in bytes of WAL. */
  static final class Status {
    final long confirmedOffset;
    final long retainedBytes;

    /** The server has removed WAL that the slot needs. */
    final boolean isInvalidated;

    private Status(ResultSet row) throws SQLException {
      confirmedOffset = row.getLong(1);
      retainedBytes = row.getLong(2);
      isInvalidated = row.wasNull();
    }
  }

  final String name;
  final String publication;
  private final boolean ownsPublication;
  private final DatabaseSession session;
  private final Connection connection;

  /**
   * The name depends on no stored state, so a job that loses its state replaces its slot instead of
   * adding one.
   */
  ReplicationSlot(
      DatabaseSession session, Connection connection, ChangeFeed feed, String database) {
    this.session = session;
    this.connection = connection;
    String job = feed.jobName.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
    long hash =
        RowHasher.hashBytes(
            new ByteSink().putStrings(List.of(feed.jobName, feed.role, database)).toArray());
    this.name =
        "tieout_"
            + job.substring(0, Math.min(job.length(), MAX_JOB_NAME_LENGTH))
            + "_"
            + Long.toHexString(hash);
    this.ownsPublication = feed.publication == null;
    this.publication = requireNonNullElse(feed.publication, name);
  }

  Optional<Status> readStatus() throws SQLException {
    return session
        .queryRows(
            "select confirmed_flush_lsn - '0/0', pg_current_wal_lsn() - restart_lsn" + buildFrom(),
            Status::new)
        .stream()
        .findFirst();
  }

  /**
   * Replaces the slot and its publication, and returns the offset from which it lists every change.
   * A partitioned table is published as its partitions, so that one which is added without a key
   * stays writable.
   */
  long recreate(Collection<String> tables) throws SQLException {
    drop();
    try {
      if (ownsPublication) {
        executeWrite(buildCreatePublication(tables), PUBLICATION_TIMEOUT_SECONDS);
      }
      executeWrite(buildCreateSlot(), CREATION_TIMEOUT_SECONDS);
    } catch (SQLException e) {
      drop();
      if (LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
        throw new UserErrorException(
            "Creating the replication slot "
                + name
                + " timed out behind a long transaction or a table lock. The next run tries again.");
      }
      throw e;
    }
    return readStatus()
        .orElseThrow(
            () ->
                new TransientException(
                    "The replication slot " + name + " was dropped during its creation."))
        .confirmedOffset;
  }

  String buildCreatePublication(Collection<String> tables) {
    return "create publication "
        + name
        + (tables.isEmpty() ? "" : " for table only " + String.join(", only ", tables));
  }

  String buildCreateSlot() {
    return "select pg_create_logical_replication_slot('" + name + "', 'pgoutput')";
  }

  /**
   * Passes each pgoutput message from the confirmed offset to about {@code endOffset} to {@code
   * messages}.
   */
  void peekMessages(long endOffset, Consumer<byte[]> messages) throws SQLException {
    SqlDialect dialect = session.getDialect();
    String query =
        String.format(
            "select data from pg_logical_slot_peek_binary_changes('%s', %s, null, 'proto_version', '1', 'publication_names', %s)",
            name, toLiteral(endOffset), dialect.toLiteral(dialect.quote(publication)));
    try {
      session.streamRows(
          query,
          List.of(LogicalType.BINARY),
          row -> messages.accept(((Value.BinaryValue) row.get(0)).bytes));
    } catch (SQLException e) {
      throw requireNotInUse(e);
    }
  }

  void advanceTo(long offset) throws SQLException {
    try {
      session.returnsRows(
          "select pg_replication_slot_advance(slot_name, "
              + toLiteral(offset)
              + ")"
              + buildFrom()
              + " and restart_lsn is not null and confirmed_flush_lsn < "
              + toLiteral(offset));
    } catch (SQLException e) {
      throw requireNotInUse(e);
    }
  }

  /**
   * Removes each table that has lost its replica identity, since its updates fail while it is
   * published.
   */
  void unpublishTablesWithoutIdentity() throws SQLException {
    List<String> tables =
        session.queryStrings(
            "select c.oid::regclass::text from pg_catalog.pg_publication_rel r join pg_catalog.pg_class c on c.oid = r.prrelid"
                + " where r.prpubid = (select oid from pg_catalog.pg_publication where pubname = '"
                + name
                + "') and not "
                + PublishedRelation.HAS_IDENTITY);
    if (!tables.isEmpty()) {
      executeWrite(
          "alter publication " + name + " drop table only " + String.join(", only ", tables),
          PUBLICATION_TIMEOUT_SECONDS);
    }
  }

  /**
   * Returns a description of each object that it dropped. A publication that the job names is kept.
   */
  List<String> drop() throws SQLException {
    List<String> dropped = new ArrayList<>();
    try {
      if (session.returnsRows("select pg_drop_replication_slot(slot_name)" + buildFrom())) {
        dropped.add("the replication slot " + name);
      }
    } catch (SQLException e) {
      throw requireNotInUse(e);
    }
    if (session.returnsRows(
        "select from pg_catalog.pg_publication where pubname = '" + name + "'")) {
      executeWrite("drop publication if exists " + name, PUBLICATION_TIMEOUT_SECONDS);
      dropped.add("the publication " + name);
    }
    return dropped;
  }

  private String buildFrom() {
    return " from pg_catalog.pg_replication_slots where slot_name = '"
        + name
        + "' and database = current_database()";
  }

  private static String toLiteral(long offset) {
    return "'"
        + Long.toHexString(offset >>> 32)
        + "/"
        + Long.toHexString(offset & 0xffffffffL)
        + "'";
  }

  /** A session of an earlier attempt, or of the periodic check, may briefly hold the slot. */
  private SQLException requireNotInUse(SQLException error) {
    if (OBJECT_IN_USE.equals(error.getSQLState())) {
      throw new TransientException(
          "The replication slot " + name + " is in use by another session.", error);
    }
    return error;
  }

  /**
   * Runs {@code sql} in a transaction of its own, then resumes the session's read-only transaction.
   */
  private void executeWrite(String sql, int lockTimeoutSeconds) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute("rollback");
      try {
        // A synchronous standby that is down must not block the commit.
        statement.execute(
            "begin read write; set local synchronous_commit = local; set local lock_timeout = '"
                + lockTimeoutSeconds
                + "s'; "
                + sql
                + "; commit");
      } catch (SQLException e) {
        statement.execute("rollback");
        session.begin(false);
        throw e;
      }
    }
    session.begin(false);
  }
}
