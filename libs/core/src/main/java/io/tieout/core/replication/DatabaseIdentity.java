package io.tieout.core.replication;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Which database a connection reads, as far as its engine can tell. */
public final class DatabaseIdentity {
  public static final DatabaseIdentity UNKNOWN = new DatabaseIdentity("", "", "", false, false);

  /** Identifies what one snapshot covers: a PostgreSQL database, or a MariaDB server. */
  public final String databaseId;

  /** Identifies the address, user and options, any of which can change what a session reads. */
  public final String loginId;

  /** The schema to switch to in another connection's session; empty if none is needed. */
  public final String defaultSchema;

  public final boolean exportsSnapshots;

  /** False only if the database is known to apply no replication log. */
  public final boolean mayBeReplica;

  public DatabaseIdentity(
      @JsonProperty("databaseId") String databaseId,
      @JsonProperty("loginId") String loginId,
      @JsonProperty("defaultSchema") String defaultSchema,
      @JsonProperty("exportsSnapshots") boolean exportsSnapshots,
      @JsonProperty("mayBeReplica") boolean mayBeReplica) {
    this.databaseId = databaseId;
    this.loginId = loginId;
    this.defaultSchema = defaultSchema;
    this.exportsSnapshots = exportsSnapshots;
    this.mayBeReplica = mayBeReplica;
  }

  public boolean isSameDatabase(DatabaseIdentity other) {
    return !databaseId.isEmpty() && databaseId.equals(other.databaseId);
  }

  /** Whether a session of either connection reads the other's datasets exactly as its own would. */
  public boolean canShareSession(DatabaseIdentity other) {
    return isSameDatabase(other)
        && loginId.equals(other.loginId)
        && defaultSchema.isEmpty() == other.defaultSchema.isEmpty();
  }
}
