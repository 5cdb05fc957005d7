package io.tieout.connectors;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.core.replication.DatabaseIdentity;
import java.sql.SQLException;
import java.time.Duration;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Keeps a connection's identity briefly, so that many small tables do not each read it. */
final class IdentityCache {
  private static final Duration TIME_TO_LIVE = Duration.ofSeconds(5);

  private @Nullable DatabaseIdentity identity;
  private long expiryNanos;

  synchronized DatabaseIdentity getOrRead(DatabaseSession session, ConnectionUrl url)
      throws SQLException {
    if (identity == null || System.nanoTime() - expiryNanos >= 0) {
      identity =
          session.openReplicationCatalog().readIdentity(url.computeLoginId(), url.getDatabase());
      expiryNanos = System.nanoTime() + TIME_TO_LIVE.toNanos();
    }
    return identity;
  }
}
