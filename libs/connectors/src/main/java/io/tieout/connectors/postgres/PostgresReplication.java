package io.tieout.connectors.postgres;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.ReplicationCatalog;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.replication.DatabaseIdentity;
import io.tieout.core.replication.LogPosition;
import io.tieout.core.replication.ReplicationStatus;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Reads streaming and logical replication positions from views that every role may read. */
final class PostgresReplication implements ReplicationCatalog {
  /** Identifies a running server. A standby has its primary's system identifier, but not this. */
  static final String INSTANCE_ID =
      "extract(epoch from pg_catalog.pg_postmaster_start_time())::text";

  private static final String UNIT = "bytes of WAL";
  private static final String INSUFFICIENT_PRIVILEGE = "42501";
  private static final String OWN_SUBSCRIPTIONS =
      "pg_catalog.pg_subscription s join pg_catalog.pg_database d on d.oid = s.subdbid and d.datname = current_database()";
  private static final String PHYSICAL_LOG =
      "select 'wal ' || system_identifier || ' ' || current_database(), 0 from pg_catalog.pg_control_system()";

  /** An asynchronous commit is flushed within three times {@code wal_writer_delay}. */
  private static final String WRITE_POSITIONS =
      "select pg_current_wal_insert_lsn() - '0/0', pg_current_wal_flush_lsn() - '0/0',"
          + " 3000 * extract(epoch from current_setting('wal_writer_delay')::interval)";

  /**
   * The apply worker sets {@code received_lsn} before it applies that message, and {@code
   * latest_end_lsn} at a keep-alive, when it has applied all earlier ones.
   */
  private static final String SUBSCRIPTION_POSITIONS =
      "select 'slot ' || s.subslotname, coalesce(greatest(w.received_lsn - '0/0' - 1, w.latest_end_lsn - '0/0'), 0) from "
          + OWN_SUBSCRIPTIONS
          + " left join pg_catalog.pg_stat_subscription w on w.subid = s.oid and w.relid is null and w.received_lsn is not null"
          + " where s.subslotname is not null";

  private static final long FLUSH_POLL_MILLIS = 20;

  private final DatabaseSession session;
  private final Connection connection;

  PostgresReplication(DatabaseSession session, Connection connection) {
    this.session = session;
    this.connection = connection;
  }

  @Override
  public DatabaseIdentity readIdentity(String loginId, String database) throws SQLException {

    String databaseId =
        session.queryStrings("select " + INSTANCE_ID + " || ' ' || current_database()").get(0);
    boolean mayBeReplica =
        runIfPermitted(
                () ->
                    session.returnsRows(
                        "select 1 where pg_is_in_recovery() or exists (select from "
                            + OWN_SUBSCRIPTIONS
                            + ")"))
            .orElse(true);
    // A pooler can give each alias of a database its own settings.
    return new DatabaseIdentity(databaseId, loginId + " " + database, "", true, mayBeReplica);
  }

  @Override
  public ReplicationStatus readStatus() throws SQLException {
    return runIfPermitted(this::readPositions).orElse(ReplicationStatus.UNKNOWN);
  }

  @Override
  public Optional<Duration> readLag() throws SQLException {
    if (isStandby()) {
      return readSeconds(
          "case when pg_last_wal_receive_lsn() <= pg_last_wal_replay_lsn() then interval '0'"
              + " else clock_timestamp() - pg_last_xact_replay_timestamp() end");
    }
    if (session.returnsRows("select 1 from pg_catalog.pg_stat_replication where state is null")) {
      throw new UserErrorException(
          "the user cannot read the replicas' lag. Grant it pg_read_all_stats, or set the limit on a standby's connection.");
    }
    if (session.returnsRows(
        "select 1 from "
            + OWN_SUBSCRIPTIONS
            + " where not exists (select from pg_catalog.pg_stat_replication)")) {
      throw new UserErrorException(
          "a logical replica does not know its lag. Set the limit on its publisher's connection.");
    }
    return readSeconds("(select max(replay_lag) from pg_catalog.pg_stat_replication)");
  }

  private Optional<Duration> readSeconds(String interval) throws SQLException {
    String query = "select coalesce(1000 * extract(epoch from " + interval + "), 0)::int8";
    return session.queryRows(query, row -> Duration.ofMillis(row.getLong(1))).stream().findFirst();
  }

  private ReplicationStatus readPositions() throws SQLException {
    boolean isStandby = isStandby();
    long offset =
        isStandby
            ? session
                .queryRows("select pg_last_wal_replay_lsn() - '0/0'", row -> row.getLong(1))
                .get(0)
            : readCommittedOffset();
    List<LogPosition> written =
        session.queryRows(
            PHYSICAL_LOG
                + " union all select 'slot ' || slot_name, confirmed_flush_lsn - '0/0' from pg_catalog.pg_replication_slots where database = current_database()",
            row -> new LogPosition(row.getString(1), offset, row.getLong(2)));
    List<LogPosition> applied =
        isStandby
            ? written.stream().filter(position -> position.log.startsWith("wal ")).collect(toList())
            : session.queryRows(
                SUBSCRIPTION_POSITIONS, row -> new LogPosition(row.getString(1), row.getLong(2)));
    return new ReplicationStatus(written, applied, UNIT);
  }

  private boolean isStandby() throws SQLException {
    return session.returnsRows("select 1 where pg_is_in_recovery()");
  }

  /**
   * Replicas receive only flushed WAL. The flush position can precede a visible asynchronous
   * commit, and an idle server may not flush up to its insert position for many seconds.
   */
  long readCommittedOffset() throws SQLException {
    WritePositions first = readWritePositions();
    long flushed = first.flushed;
    for (long waited = 0;
        flushed < first.inserted && waited < first.flushTimeoutMillis;
        waited += FLUSH_POLL_MILLIS) {
      LockSupport.parkNanos(Duration.ofMillis(FLUSH_POLL_MILLIS).toNanos());
      flushed = readWritePositions().flushed;
    }
    return Math.min(first.inserted, flushed);
  }

  private WritePositions readWritePositions() throws SQLException {
    return session.queryRows(WRITE_POSITIONS, WritePositions::new).get(0);
  }

  private static final class WritePositions {
    final long inserted;
    final long flushed;
    final double flushTimeoutMillis;

    WritePositions(ResultSet row) throws SQLException {
      inserted = row.getLong(1);
      flushed = row.getLong(2);
      flushTimeoutMillis = row.getDouble(3);
    }
  }

  private interface Query<T> {
    T run() throws SQLException;
  }

  /** Empty if an administrator has revoked what {@code query} reads. */
  private <T> Optional<T> runIfPermitted(Query<T> query) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("savepoint tieout_replication");
      try {
        return Optional.of(query.run());
      } catch (SQLException e) {
        if (!INSUFFICIENT_PRIVILEGE.equals(e.getSQLState())) {
          throw e;
        }
        statement.execute("rollback to tieout_replication");
        return Optional.empty();
      }
    }
  }
}
