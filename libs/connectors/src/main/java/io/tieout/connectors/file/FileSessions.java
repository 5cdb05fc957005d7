package io.tieout.connectors.file;

import static java.util.Objects.requireNonNull;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.core.plan.DatasetQuery;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Supplier;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The state shared by the sessions on one directory, dropped when the last one closes. */
public final class FileSessions {
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(2);

  /** A reference-counted workspace. */
  static final class Lease {
    final DatasetWorkspace workspace;
    private int useCount;
    private long lastUsed;

    private Lease(DatasetWorkspace workspace) {
      this.workspace = workspace;
    }
  }

  private final Map<String, Lease> byQuery = new HashMap<>();
  private @Nullable TemporaryH2Database database;
  private @Nullable FileStore store;
  private int sessionCount;
  private long schemaCount;

  public synchronized DatabaseSession connect(Supplier<FileStore> opener) throws SQLException {
    if (store == null) {
      store = opener.get();
    }
    FileSelector selector = new FileSelector(store);
    if (database == null) {
      database = new TemporaryH2Database();
    }
    DatabaseSession session = new FileSession(database.connectAsReader(), selector, this);
    sessionCount++;
    return session;
  }

  synchronized Lease acquireLease(DatasetQuery query) throws SQLException {
    dropIdleWorkspaces();
    Lease lease =
        byQuery.computeIfAbsent(
            query.id,
            id ->
                new Lease(
                    new DatasetWorkspace(
                        "files_" + schemaCount++, requireNonNull(database), query)));
    lease.useCount++;
    return lease;
  }

  synchronized void releaseLease(Lease lease) {
    lease.useCount--;
    lease.lastUsed = System.nanoTime();
  }

  synchronized void onSessionClosed() throws SQLException {
    if (--sessionCount == 0) {
      TemporaryH2Database unused = requireNonNull(database);
      database = null;
      byQuery.values().forEach(lease -> lease.workspace.closeScanners());
      byQuery.clear();
      requireNonNull(store).close();
      store = null;
      unused.close();
    }
  }

  private void dropIdleWorkspaces() throws SQLException {
    for (Iterator<Lease> leases = byQuery.values().iterator(); leases.hasNext(); ) {
      Lease lease = leases.next();
      if (lease.useCount == 0 && System.nanoTime() - lease.lastUsed > IDLE_TIMEOUT.toNanos()) {
        leases.remove();
        lease.workspace.closeScanners();
        lease.workspace.dropSchema();
      }
    }
  }
}
