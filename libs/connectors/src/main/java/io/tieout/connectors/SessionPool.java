package io.tieout.connectors;

import io.tieout.connectors.dataset.Relation;
import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.ExportedSnapshot;
import io.tieout.connectors.dialect.FileTables;
import io.tieout.connectors.dialect.SqlExceptionClassifier;
import io.tieout.connectors.file.FileEngine;
import io.tieout.connectors.file.FileSessions;
import io.tieout.core.equality.KeyRules;
import io.tieout.core.error.RestartRequiredException;
import io.tieout.core.error.TieoutException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.replication.DatabaseIdentity;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The idle sessions and the cached dataset bindings of one named connection. */
public final class SessionPool implements AutoCloseable {
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

  /** A pooler in session mode blocks other clients while an idle session is open. */
  private static final Duration POOLED_IDLE_TIMEOUT = Duration.ofMillis(200);

  private static final int SPARE_SESSION_TIMEOUT_SECONDS = 2;
  private static final int MAX_CACHED_DATASETS = 128;

  /** Behind a load balancer, only some connections reach the server that has a snapshot. */
  private static final int MAX_IMPORT_CONNECTIONS = 16;

  private final Supplier<ConnectionUrl> url;
  private final Deque<IdleSession> idle = new ConcurrentLinkedDeque<>();
  private final Map<String, Relation> relations =
      Collections.synchronizedMap(new LinkedHashMap<>());

  private final FileSessions fileSessions = new FileSessions();
  private final IdentityCache identity = new IdentityCache();

  public interface TransactionCallback<T> {
    T run(DatabaseSession session) throws SQLException;
  }

  private static final class IdleSession {
    final DatabaseSession session;
    final long expiryNanos;

    IdleSession(DatabaseSession session) throws SQLException {
      this.session = session;
      Duration timeout = session.isBehindPooler() ? POOLED_IDLE_TIMEOUT : IDLE_TIMEOUT;
      this.expiryNanos = System.nanoTime() + timeout.toNanos();
    }
  }

  public SessionPool(Supplier<ConnectionUrl> url) {
    this.url = url;
  }

  /** Starts or ends a transaction. */
  interface TransactionBoundary {
    void execute(DatabaseSession session) throws SQLException;
  }

  /**
   * Runs {@code callback} in a read-only transaction, in {@code snapshot} unless that is empty.
   * {@code name} and {@code description} identify the connection and the data in error messages.
   */
  public <T> T read(
      SourceText name,
      String description,
      boolean isParallel,
      String snapshot,
      TransactionCallback<T> callback) {
    TransactionBoundary begin =
        snapshot.isEmpty()
            ? session -> session.begin(isParallel)
            : session -> session.begin(isParallel, snapshot);
    return read(name, description, begin, callback);
  }

  /** Runs {@code callback} in the read-only transaction that {@code begin} starts. */
  <T> T read(
      SourceText name,
      String description,
      TransactionBoundary begin,
      TransactionCallback<T> callback) {
    return runTransaction(
        beginTransaction(name, begin),
        callback,
        DatabaseSession::endTransaction,
        "Cannot read " + description,
        name.line);
  }

  /** Runs {@code callback} in a transaction that commits unless it throws. */
  public <T> T write(SourceText name, SourceText table, TransactionCallback<T> callback) {
    return runTransaction(
        beginTransaction(name, session -> session.openTarget().begin()),
        callback,
        session -> session.openTarget().commit(),
        "Cannot load `" + table + "`",
        table.line);
  }

  /**
   * Empty if the database cannot share a snapshot, or if no second session could read in it, as
   * behind a connection pool of one.
   */
  public Optional<SharedSnapshot> exportSnapshot(SourceText name) {
    List<ExportedSnapshot> exported = new ArrayList<>();
    DatabaseSession session =
        beginTransaction(name, opened -> opened.beginWithSnapshot().ifPresent(exported::add));
    if (exported.isEmpty()) {
      return runTransaction(
          session,
          unused -> Optional.empty(),
          DatabaseSession::endTransaction,
          "Cannot read `" + name + "`",
          name.line);
    }
    SharedSnapshot snapshot = new SharedSnapshot(exported.get(0), session);
    if (hasSpareSession(name)) {
      return Optional.of(snapshot);
    }
    snapshot.close();
    return Optional.empty();
  }

  private boolean hasSpareSession(SourceText name) {
    while (true) {
      IdleSession reused = idle.poll();
      DatabaseSession session;
      try {
        session = reused == null ? connect(name) : reused.session;
      } catch (TieoutException connectionLimit) {
        return false;
      }
      try {
        if (session.isResponsive(SPARE_SESSION_TIMEOUT_SECONDS)) {
          releaseSession(session);
          return true;
        }
      } catch (SQLException e) {
        // Treated as a timeout.
      }
      closeQuietly(session);
      if (reused == null) {
        return false;
      }
    }
  }

  private <T> T runTransaction(
      DatabaseSession session,
      TransactionCallback<T> callback,
      TransactionBoundary end,
      String action,
      int line) {
    boolean reusable = false;
    try {
      T result = callback.run(session);
      end.execute(session);
      reusable = true;
      return result;
    } catch (SQLException e) {
      throw session.classifyError(e, action, line);
    } finally {
      if (reusable) {
        releaseSession(session);
      } else {
        closeQuietly(session);
      }
    }
  }

  private void releaseSession(DatabaseSession session) {
    try {
      idle.push(new IdleSession(session));
    } catch (SQLException e) {
      closeQuietly(session);
    }
  }

  public DatabaseIdentity getIdentity(DatabaseSession session) throws SQLException {
    return identity.getOrRead(session, url.get());
  }

  /** Binds the dataset of {@code query} on first use, and caches it. */
  public Relation getRelation(DatasetQuery query, DatabaseSession session) throws SQLException {
    FileTables files = session.getFiles();
    if (files != null) {
      files.open(query);
    }
    if (query.dataset.rowSecurity) {
      session.allowRowSecurity();
    }
    return getOrBind(query.id, session, unused -> Relation.bind(query, session));
  }

  /** Binds the dataset with {@code rules} applied before grouping. */
  public Relation getRelation(DatasetQuery query, KeyRules rules, DatabaseSession session)
      throws SQLException {
    Relation relation = getRelation(query, session);
    return rules.getPairs().isEmpty()
        ? relation
        : getOrBind(
            query.id + " with key rules",
            session,
            unused -> relation.applyKeyRules(query, rules, session));
  }

  private Relation getOrBind(
      String key, DatabaseSession session, TransactionCallback<Relation> binder)
      throws SQLException {
    Relation relation = relations.get(key);
    if (relation == null) {
      relation = binder.run(session);
      synchronized (relations) {
        relations.put(key, relation);
        if (relations.size() > MAX_CACHED_DATASETS) {
          relations.remove(relations.keySet().iterator().next());
        }
      }
    }
    return relation;
  }

  /** Closes the sessions whose idle timeout has expired. */
  public void closeIdleSessions() {
    closeIdleIf(session -> System.nanoTime() - session.expiryNanos >= 0);
  }

  @Override
  public void close() {
    closeIdleIf(session -> true);
  }

  private void closeIdleIf(Predicate<IdleSession> condition) {
    for (IdleSession entry : List.copyOf(idle)) {
      if (condition.test(entry) && idle.remove(entry)) {
        closeQuietly(entry.session::disconnect);
      }
    }
  }

  private DatabaseSession beginTransaction(SourceText name, TransactionBoundary begin) {
    int failedImports = 0;
    while (true) {
      IdleSession reused = idle.poll();
      DatabaseSession session = reused == null ? connect(name) : reused.session;
      try {
        begin.execute(session);
        return session;
      } catch (RestartRequiredException e) {
        closeQuietly(session);
        if (reused == null && ++failedImports == MAX_IMPORT_CONNECTIONS) {
          throw e;
        }
      } catch (TieoutException e) {
        closeQuietly(session);
        throw e;
      } catch (SQLException e) {
        closeQuietly(session);
        // The server may have closed an idle session, so only a new one reports the error.
        if (reused == null) {
          throw session.classifyError(e, "Cannot start a transaction on `" + name + "`", name.line);
        }
      }
    }
  }

  private DatabaseSession connect(SourceText name) {
    ConnectionUrl parsed;
    try {
      parsed = url.get();
    } catch (UserErrorException e) {
      throw name.toError("Cannot use the connection `" + name + "`. " + e.getMessage());
    }
    DatabaseEngine engine = parsed.getEngine();
    try {
      return engine instanceof FileEngine
          ? fileSessions.connect(
              () -> ((FileEngine) engine).openStore(parsed.toJdbcUrl(), parsed.getProperties()))
          : engine.connect(parsed.toJdbcUrl(), parsed.getProperties());
    } catch (SQLException e) {
      String message = parsed.redactSecrets(String.valueOf(e.getMessage()));
      SQLException redacted =
          parsed.isOpaque() && !SqlExceptionClassifier.isUnknownHost(e)
              ? new SQLException(message, e.getSQLState(), e.getErrorCode())
              : e;
      String action = "Cannot connect to `" + name + "` at " + parsed;
      throw engine.createExceptionClassifier().classify(redacted, action, name.line);
    }
  }

  static void closeQuietly(AutoCloseable session) {
    try {
      session.close();
    } catch (Exception e) {
      // The server rolls back uncommitted work, so the error can be ignored.
    }
  }
}
