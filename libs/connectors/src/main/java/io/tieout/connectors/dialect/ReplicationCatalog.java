package io.tieout.connectors.dialect;

import io.tieout.core.error.UserErrorException;
import io.tieout.core.replication.DatabaseIdentity;
import io.tieout.core.replication.ReplicationStatus;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** What a database shows of its identity and its replication. The defaults show nothing. */
public interface ReplicationCatalog {
  ReplicationCatalog NONE = new ReplicationCatalog() {};

  /** The parameters are those of the connection's URL. */
  default DatabaseIdentity readIdentity(String loginId, String database) throws SQLException {
    return DatabaseIdentity.UNKNOWN;
  }

  default ReplicationStatus readStatus() throws SQLException {
    return ReplicationStatus.UNKNOWN;
  }

  /**
   * The lag of this database or of its slowest replica; empty if replication has stopped.
   *
   * @throws UserErrorException with the reason, as a clause, if the lag cannot be read
   */
  default Optional<Duration> readLag() throws SQLException {
    throw new UserErrorException("only PostgreSQL and MariaDB report their lag.");
  }
}
