package io.tieout.connectors.postgres;

import io.tieout.connectors.dialect.CatalogColumn;
import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.ExportedSnapshot;
import io.tieout.connectors.dialect.IndexedColumn;
import io.tieout.connectors.dialect.ReplicationCatalog;
import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.connectors.dialect.SqlExceptionClassifier;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.connectors.dialect.TransactionLog;
import io.tieout.core.error.RestartRequiredException;
import io.tieout.core.incremental.ChangeFeed;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.TableList.ListedTable;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** A session on PostgreSQL. Rows are read by binary COPY. */
final class PostgresSession extends DatabaseSession {
  /**
   * Transaction-local, for safety behind a pooler. JIT costs more than it saves per partition. It
   * is one statement, to which more calls can be appended, because the driver parses and sends each
   * statement separately.
   */
  static final String SETTINGS =
      "select set_config('timezone', 'UTC', true), set_config('standard_conforming_strings', 'on', true),"
          + " set_config('intervalstyle', 'postgres', true), set_config('bytea_output', 'hex', true), set_config('jit', 'off', true),"
          // Ends the statement of a client that was killed. It needs PostgreSQL 14 and Linux.
          + " case when current_setting('client_connection_check_interval', true) = '0' and version() like '%linux%'"
          + " then set_config('client_connection_check_interval', '1s', true) end";

  private static final String READ_SETTINGS =
      SETTINGS
          + ", set_config('row_security', 'off', true)"
          + buildDefaultTimeout("lock_timeout", LOCK_TIMEOUT_SECONDS)
          + buildDefaultTimeout("statement_timeout", STATEMENT_TIMEOUT_SECONDS);

  private static final String BEGIN_REPEATABLE_READ =
      "begin isolation level repeatable read read only";
  private static final Set<String> INVALID_SNAPSHOT_STATES = Set.of("22023", "42704", "55000");

  private static final int BTREE_OID = 403;
  private static final String RELATIONS =
      "select n.nspname, c.relname from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace where ";

  private final PGConnection postgres;
  private @Nullable Boolean behindPooler;
  private boolean inFixedSnapshot;
  private boolean hasCheckedCollations;

  PostgresSession(Connection connection, DatabaseEngine engine) throws SQLException {
    super(connection, engine, createDialect(connection, false));
    postgres = connection.unwrap(PGConnection.class);
  }

  private static SqlDialect createDialect(Connection connection, boolean isDeterministic)
      throws SQLException {
    String encoding = connection.unwrap(PGConnection.class).getParameterStatus("server_encoding");
    int majorVersion = connection.getMetaData().getDatabaseMajorVersion();
    return new PostgresDialect(majorVersion, String.valueOf(encoding), isDeterministic);
  }

  /** Checks the collations on first use, so that a session that only scans saves a round trip. */
  @Override
  public List<Column> describeQuery(String query) throws SQLException {
    if (!hasCheckedCollations) {
      String nondeterministic =
          "select 1 from pg_catalog.pg_collation where not collisdeterministic limit 1";
      dialect = createDialect(connection, !returnsRows(nondeterministic));
      hasCheckedCollations = true;
    }
    return super.describeQuery(query);
  }

  @Override
  protected ResultSetMetaData getMetadata(ResultSet result) throws SQLException {
    return new PostgresResultMetadata(connection, result);
  }

  @Override
  public void begin(boolean isParallel) throws SQLException {
    execute("begin read only; " + buildReadSettings(isParallel));
  }

  @Override
  public void begin(boolean isParallel, String snapshot) throws SQLException {
    int separator = snapshot.indexOf(' ');
    try {
      execute(
          BEGIN_REPEATABLE_READ
              + "; set transaction snapshot "
              + dialect.toLiteral(snapshot.substring(0, separator))
              + "; "
              + buildReadSettings(isParallel));
      inFixedSnapshot = true;
      // Behind a load balancer, another server can have a snapshot of the same name.
      if (!queryStrings("select " + PostgresReplication.INSTANCE_ID)
          .contains(snapshot.substring(separator + 1))) {
        throw new RestartRequiredException("The source's exported snapshot is on another server.");
      }
    } catch (SQLException e) {
      if (INVALID_SNAPSHOT_STATES.contains(String.valueOf(e.getSQLState()))) {
        throw new RestartRequiredException(
            "The source's exported snapshot is no longer valid: "
                + SqlExceptionClassifier.extractReason(e));
      }
      throw e;
    }
  }

  @Override
  public Optional<ExportedSnapshot> beginWithSnapshot() throws SQLException {
    execute(BEGIN_REPEATABLE_READ);
    return queryRows(
            "select pg_export_snapshot() || ' ' || "
                + PostgresReplication.INSTANCE_ID
                + ", (1000 * extract(epoch from current_setting('idle_in_transaction_session_timeout')::interval))::int8",
            row -> new ExportedSnapshot(row.getString(1), Duration.ofMillis(row.getLong(2))))
        .stream()
        .findFirst();
  }

  @Override
  public void beginRepeatableRead(boolean isParallel) throws SQLException {
    execute(BEGIN_REPEATABLE_READ + "; " + buildReadSettings(isParallel));
    inFixedSnapshot = true;
  }

  @Override
  public ReplicationCatalog openReplicationCatalog() {
    return new PostgresReplication(this, connection);
  }

  @Override
  public TransactionLog openTransactionLog(ChangeFeed feed) {
    return PostgresLogicalLog.open(this, connection, feed);
  }

  @Override
  public void endTransaction() throws SQLException {
    if (inFixedSnapshot) {
      inFixedSnapshot = false;
      SnapshotValidator.requireUnchanged(queryStrings(SnapshotValidator.QUERY));
    }
    if (behindPooler != null) {
      super.endTransaction();
      return;
    }
    // Saves isBehindPooler its round trip.
    try (Statement statement = createStatement()) {
      statement.execute("select pg_backend_pid(); rollback");
      behindPooler = isForeignProcess(statement.getResultSet());
    }
  }

  /** COPY takes its snapshot before it waits for its locks, unlike a SELECT. */
  @Override
  public void lockRelations(String query) throws SQLException {
    if (!inFixedSnapshot) {
      execute("select from (" + query + ") d limit 0");
    }
  }

  @Override
  public void allowRowSecurity() throws SQLException {
    execute("set local row_security = on");
  }

  /** A pooler gives the driver a synthetic process id for cancellation. */
  @Override
  public boolean isBehindPooler() throws SQLException {
    if (behindPooler == null) {
      try (Statement statement = createStatement()) {
        behindPooler = isForeignProcess(statement.executeQuery("select pg_backend_pid()"));
      }
    }
    return behindPooler;
  }

  private boolean isForeignProcess(ResultSet backendPid) throws SQLException {
    return queryRows(backendPid, row -> row.getInt(1)).get(0) != postgres.getBackendPID();
  }

  /** A bitmap scan locks each page once, instead of once per row. */
  @Override
  public void expectLongScan(boolean byRanges) throws SQLException {
    DatabaseMetaData server = connection.getMetaData();
    execute(
        PostgresJit.buildEnableSql(
                server.getDatabaseMajorVersion(), server.getDatabaseMinorVersion())
            + (byRanges
                ? " set local enable_indexscan = off; set local enable_bitmapscan = on"
                : ""));
  }

  @Override
  public TargetSession openTarget() throws SQLException {
    return new PostgresTarget(this, postgres.getCopyAPI());
  }

  private static String buildReadSettings(boolean isParallel) {
    return READ_SETTINGS
        + (isParallel ? ", set_config('max_parallel_workers_per_gather', '0', true)" : "");
  }

  private static String buildDefaultTimeout(String setting, int seconds) {
    return ", case when current_setting('"
        + setting
        + "') = '0' then set_config('"
        + setting
        + "', '"
        + seconds
        + "s', true) end";
  }

  @Override
  public void cancel() throws SQLException {
    postgres.cancelQuery();
  }

  @Override
  public List<TableName> findTables(@Nullable String schema, @Nullable String name)
      throws SQLException {
    return queryRows(
        RELATIONS
            + "c.relkind in ('r', 'p', 'v', 'm', 'f')"
            + (name == null ? " and n.nspname <> 'pg_catalog'" : matchName("c.relname", name))
            + (schema == null
                ? " and pg_catalog.pg_table_is_visible(c.oid)"
                : matchName("n.nspname", schema)),
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  /** Unlike a match that ignores case, this uses an index of {@code pg_class}. */
  @Override
  public Optional<TableName> findExactTable(@Nullable String schema, String name)
      throws SQLException {
    String query =
        "select (select nspname from pg_catalog.pg_namespace where oid = relnamespace), relname from pg_catalog.pg_class where relkind in ('r', 'p', 'v', 'm', 'f') and relname = "
            + dialect.toLiteral(name)
            + "::name"
            + (schema == null ? " and pg_catalog.pg_table_is_visible(oid)" : "");
    return selectExactTable(query, schema, name);
  }

  private String matchName(String column, String name) {
    return " and lower(" + column + "::text) = lower(" + dialect.toLiteral(name) + "::name::text)";
  }

  @Override
  public List<ListedTable> listBaseTables(@Nullable String schema) throws SQLException {
    return PostgresTableList.listTables(this, schema);
  }

  @Override
  public boolean isView(TableName table) throws SQLException {
    return returnsRows(
        "select 1 from pg_catalog.pg_class where relkind not in ('r', 'p') and oid = "
            + PostgresDialect.toOid(table));
  }

  @Override
  public List<IndexedColumn> listIndexedColumns(TableName table) throws SQLException {
    return queryRows(
        // Subqueries are planned in a fraction of the time that a join of these catalogs takes.
        "select (select attname from pg_catalog.pg_attribute where attrelid = i.indrelid and attnum = k.number), i.indisprimary, k.ordinal = 1"
            + " from pg_catalog.pg_index i, unnest(i.indkey::int2[]) with ordinality k (number, ordinal) where i.indrelid = "
            + PostgresDialect.toOid(table)
            + " and i.indisvalid and i.indpred is null and k.number <> 0 and k.ordinal <= i.indnkeyatts"
            + " and (i.indisprimary or (select relam from pg_catalog.pg_class where oid = i.indexrelid) = "
            + BTREE_OID
            + ")"
            + " order by i.indisprimary desc, i.indexrelid, k.ordinal",
        row -> new IndexedColumn(row.getString(1), row.getBoolean(2), row.getBoolean(3)));
  }

  @Override
  public long estimateRows(String query) throws SQLException {
    Matcher rows =
        Pattern.compile(" rows=(\\d{1,18}) ").matcher(queryStrings("explain " + query).get(0));
    return rows.find() ? Long.parseLong(rows.group(1)) : -1;
  }

  @Override
  protected List<CatalogColumn> listColumns(TableName table) throws SQLException {
    return queryRows(
        "select attname, pg_catalog.has_column_privilege(attrelid, attnum, 'select') from pg_catalog.pg_attribute"
            + " where attnum > 0 and not attisdropped and attrelid = "
            + PostgresDialect.toOid(table)
            + " order by attnum",
        row -> new CatalogColumn(row.getString(1), row.getBoolean(2)));
  }

  @Override
  public void streamRows(String query, List<LogicalType> kinds, Consumer<Row> rows)
      throws SQLException {
    CopyDecoder decoder = new CopyDecoder(kinds);
    CopyOut copy = postgres.getCopyAPI().copyOut("copy (" + query + ") to stdout (format binary)");
    Row row = new Row();
    for (byte[] message = copy.readFromCopy(); message != null; message = copy.readFromCopy()) {
      if (decoder.decode(message, row)) {
        rows.accept(row);
      }
    }
  }
}
