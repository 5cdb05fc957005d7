package io.tieout.connectors.mariadb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.ReplicationCatalog;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.replication.DatabaseIdentity;
import io.tieout.core.replication.LogPosition;
import io.tieout.core.replication.ReplicationStatus;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads replication positions from variables that every user may read. MySQL shows none. */
final class MariaDbReplication implements ReplicationCatalog {
  private static final int ER_SPECIFIC_ACCESS_DENIED = 1227;

  private final DatabaseSession session;

  MariaDbReplication(DatabaseSession session) {
    this.session = session;
  }

  /** Containers often share a host name. The tail of a UUID is random for each server process. */
  @Override
  public DatabaseIdentity readIdentity(String loginId, String database) throws SQLException {
    String databaseId =
        session
            .queryStrings(
                "select concat_ws(' ', @@hostname, @@port, @@server_id, right(uuid(), 17))")
            .get(0);
    boolean mayBeReplica = !readGtids("gtid_slave_pos").isEmpty() || isApplying();
    return new DatabaseIdentity(databaseId, loginId, database, false, mayBeReplica);
  }

  /** A replica keeps {@code gtid_slave_pos} even if it connects by file and offset. */
  @Override
  public ReplicationStatus readStatus() throws SQLException {
    List<Gtid> applied = readGtids("gtid_slave_pos");
    if (applied.isEmpty() && isApplying()) {
      return ReplicationStatus.UNKNOWN;
    }
    List<Gtid> current = new ArrayList<>(readGtids("gtid_binlog_state"));
    current.addAll(applied);
    return new ReplicationStatus(
        toWrittenPositions(current),
        applied.stream().map(gtid -> gtid.toPosition(gtid.sequence)).collect(toList()),
        "transactions");
  }

  /** A sequence number counts the transactions of its domain, whichever server wrote them. */
  static List<LogPosition> toWrittenPositions(List<Gtid> gtids) {
    Map<String, Long> lastByDomain = new HashMap<>();
    gtids.forEach(gtid -> lastByDomain.merge(gtid.domain, gtid.sequence, Math::max));
    return gtids.stream()
        .map(gtid -> gtid.toPosition(requireNonNull(lastByDomain.get(gtid.domain))))
        .collect(toList());
  }

  @Override
  public Optional<Duration> readLag() throws SQLException {
    List<Optional<Duration>> lags;
    try {
      lags =
          session.queryRows(
              "show /*M! all slaves */ /*!80000 slave */ status",
              row ->
                  Optional.ofNullable(row.getString("Seconds_Behind_Master"))
                      .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds))));
    } catch (SQLException e) {
      if (e.getErrorCode() != ER_SPECIFIC_ACCESS_DENIED) {
        throw e;
      }
      throw new UserErrorException(
          "the user cannot read the lag. Grant it REPLICA MONITOR, or on MySQL REPLICATION CLIENT.");
    }
    if (lags.isEmpty()) {
      throw new UserErrorException(
          "the server is not a replica, and a MariaDB primary does not know its replicas' lag. Set the limit on a replica's connection.");
    }
    return lags.contains(Optional.<Duration>empty())
        ? Optional.empty()
        : lags.stream().map(Optional::orElseThrow).max(Duration::compareTo);
  }

  private List<Gtid> readGtids(String variable) throws SQLException {
    return Gtid.parseList(
        session.queryStrings("select concat('' /*M! , @@global." + variable + " */)").get(0));
  }

  private boolean isApplying() throws SQLException {
    return session.returnsRows(
        "show global status where variable_name = 'Slaves_running' and value > 0");
  }
}
