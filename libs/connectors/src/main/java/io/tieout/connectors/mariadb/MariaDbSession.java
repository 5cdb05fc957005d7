package io.tieout.connectors.mariadb;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.IndexedColumn;
import io.tieout.connectors.dialect.ReplicationCatalog;
import io.tieout.connectors.dialect.TableColumns;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.connectors.dialect.TransactionLog;
import io.tieout.core.incremental.ChangeFeed;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.TableList.ListedTable;
import io.tieout.core.plan.TableLocking;
import io.tieout.core.plan.UnreadableColumns;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A session on MariaDB or MySQL. Rows are streamed to the extractor, which hashes them. */
final class MariaDbSession extends DatabaseSession {
  private static final int FETCH_ROWS = 64;
  /** How long the server waits for an extractor that is blocked by broker backpressure. */
  private static final int WRITE_TIMEOUT_SECONDS = 3600;

  private static final int ER_TABLEACCESS_DENIED = 1142;
  private static final int ER_COLUMNACCESS_DENIED = 1143;

  /** The URL's database, once {@link #useSchema} has been called. */
  private @Nullable String originalSchema;

  private long schemaChangeCount;
  private boolean buffersResults;

  MariaDbSession(Connection connection, DatabaseEngine engine) throws SQLException {
    super(connection, engine, new MariaDbDialect());
    try {
      // The driver's choice of collation cannot be mixed with the default one that CONVERT gives.
      execute(
          String.format(
              "set names utf8mb4, time_zone = '+00:00', sql_select_limit = 18446744073709551615, sql_auto_is_null = 0,"
                  + " sql_mode = regexp_replace(@@sql_mode, 'NO_BACKSLASH_ESCAPES|PAD_CHAR_TO_FULL_LENGTH|EMPTY_STRING_IS_NULL', ''),"
                  + " lock_wait_timeout = cast(least(@@lock_wait_timeout, %s) as unsigned), net_write_timeout = %s"
                  + " /*M!, max_statement_time = if(@@max_statement_time = 0, %s, @@max_statement_time) */"
                  // MariaDB skips what is marked for MySQL 5.7 or later.
                  + " /*!80000, max_execution_time = cast(if(@@max_execution_time = 0, %s, @@max_execution_time) as unsigned) */",
              LOCK_TIMEOUT_SECONDS,
              WRITE_TIMEOUT_SECONDS,
              STATEMENT_TIMEOUT_SECONDS,
              STATEMENT_TIMEOUT_SECONDS * 1000));
      execute("set session transaction isolation level repeatable read, read only");
    } catch (SQLException e) {
      close();
      throw e;
    }
  }

  @Override
  public void begin(boolean isParallel) throws SQLException {
    execute("start transaction read only");
  }

  @Override
  public void useSchema(String schema) throws SQLException {
    if (originalSchema == null) {
      originalSchema = connection.getCatalog();
    }
    if (!schema.isEmpty() && !schema.equals(connection.getCatalog())) {
      connection.setCatalog(schema);
      schemaChangeCount++;
    }
  }

  @Override
  public void endTransaction() throws SQLException {
    super.endTransaction();
    if (buffersResults) {
      execute("set sql_buffer_result = 0");
      buffersResults = false;
    }
    if (originalSchema != null) {
      useSchema(originalSchema);
    }
  }

  @Override
  public ReplicationCatalog openReplicationCatalog() {
    return new MariaDbReplication(this);
  }

  @Override
  public TransactionLog openTransactionLog(ChangeFeed feed) {
    return MariaDbBinlog.open(this, connection, feed);
  }

  @Override
  public TableLocking readTableLocking(TableName table) throws SQLException {
    return MariaDbLocking.read(this, table);
  }

  @Override
  public void releaseLocksEarly() throws SQLException {
    execute("set sql_buffer_result = 1");
    buffersResults = true;
  }

  @Override
  public void cancel() throws SQLException {
    connection.unwrap(org.mariadb.jdbc.Connection.class).cancelCurrentQuery();
  }

  @Override
  public List<TableName> findTables(@Nullable String schema, @Nullable String name)
      throws SQLException {
    return queryRows(
        "select table_schema, table_name from information_schema.tables where "
            + (schema == null ? "table_schema = database()" : matchName("table_schema", schema))
            + (name == null ? "" : " and " + matchName("table_name", name)),
        row -> new TableName(row.getString(1), row.getString(2)));
  }

  /** Unlike a match that ignores case, this does not list the schema's directory. */
  @Override
  public Optional<TableName> findExactTable(@Nullable String schema, String name)
      throws SQLException {
    String query =
        "select table_schema, table_name from information_schema.tables where table_schema = "
            + (schema == null ? "database()" : dialect.toLiteral(schema))
            + " and table_name = "
            + dialect.toLiteral(name);
    return selectExactTable(query, schema, name);
  }

  private String matchName(String column, String name) {
    return "lower(" + column + ") = lower(" + dialect.toLiteral(name) + ")";
  }

  @Override
  public List<ListedTable> listBaseTables(@Nullable String schema) throws SQLException {
    // SHOW fails if the URL names no database, whereas information_schema would return no rows.
    String from = schema == null ? "" : " from " + dialect.quote(schema);
    Map<String, Long> sizes = new HashMap<>();
    queryRows(
        "show table status" + from,
        row -> sizes.put(row.getString("Name"), row.getLong("Data_length")));
    return queryRows(
        "show full tables" + from + " where table_type in ('BASE TABLE', 'SYSTEM VERSIONED')",
        row -> new ListedTable(row.getString(1), sizes.getOrDefault(row.getString(1), 0L), false));
  }

  /**
   * The server reports a table as missing only to a user who could have read it. That takes SELECT
   * on the whole database, whether it comes from a role, a pattern or a global grant.
   */
  @Override
  public Optional<String> findTableListRestriction(@Nullable String schema) throws SQLException {
    try {
      execute(
          "select 1 from "
              + (schema == null ? "" : dialect.quote(schema) + ".")
              + dialect.quote("tieout_" + UUID.randomUUID()));
    } catch (SQLException e) {
      if (isAccessDenied(e)) {
        RowReader<String> reason =
            row ->
                String.format(
                    "the user %s sees only the tables that it has a grant on. Grant it SELECT on %s.*",
                    row.getString(1), dialect.quote(schema == null ? row.getString(2) : schema));
        return queryRows("select current_user(), database()", reason).stream().findFirst();
      }
      if (!engine.createExceptionClassifier().isMissingTable(e)) {
        throw e;
      }
    }
    return Optional.empty();
  }

  /** The catalog omits the columns that the user has no privilege on. */
  @Override
  public TableColumns describeColumns(TableName table) throws SQLException {
    List<Column> columns = new ArrayList<>();
    UnreadableColumns unreadable = UnreadableColumns.NONE;
    try {
      columns.addAll(describeQuery("select * from " + dialect.quoteTable(table)));
    } catch (SQLException e) {
      // The wildcard needs SELECT on every column, even on an invisible one.
      if (!isAccessDenied(e)) {
        throw e;
      }
      unreadable = new UnreadableColumns(List.of(), true);
    }
    List<MariaDbColumn> listed =
        queryRows("show full columns from " + dialect.quoteTable(table), MariaDbColumn::new);
    listed.removeIf(MariaDbColumn::isInternal);
    if (unreadable.hasUnlisted || listed.size() > columns.size()) {
      columns =
          describeReadableColumns(
              table, listed.stream().map(column -> column.catalogColumn).collect(toList()));
    }
    Map<String, String> collations = new HashMap<>();
    listed.forEach(column -> collations.put(column.catalogColumn.name, column.collation));
    columns.replaceAll(column -> MariaDbText.markLossyCharset(column, collations.get(column.name)));
    return new TableColumns(columns, unreadable);
  }

  static boolean isAccessDenied(SQLException error) {
    return error.getErrorCode() == ER_TABLEACCESS_DENIED
        || error.getErrorCode() == ER_COLUMNACCESS_DENIED;
  }

  @Override
  public boolean isView(TableName table) throws SQLException {
    return returnsRows(
        "select 1 from information_schema.tables where table_type = 'VIEW' and "
            + dialect.matchTable(table, "table_schema", "table_name"));
  }

  @Override
  public List<IndexedColumn> listIndexedColumns(TableName table) throws SQLException {
    return queryRows(
        "show index from " + dialect.quoteTable(table) + " where column_name is not null",
        row ->
            new IndexedColumn(
                row.getString("Column_name"),
                row.getString("Key_name").equals("PRIMARY"),
                row.getInt("Seq_in_index") == 1 && row.getString("Index_type").equals("BTREE")));
  }

  /** Each plan row estimates the rows per row of the preceding ones in the same SELECT. */
  @Override
  public long estimateRows(String query) throws SQLException {
    Map<Long, Double> rowsBySelect = new HashMap<>();
    List<Double> products =
        queryRows(
            "explain " + query,
            row ->
                rowsBySelect.merge(
                    row.getLong("id"), Math.max(1, row.getDouble("rows")), (a, b) -> a * b));
    return Collections.max(products).longValue();
  }

  @Override
  public TargetSession openTarget() {
    return new MariaDbTarget(this);
  }

  @Override
  public void streamRows(String query, List<LogicalType> kinds, Consumer<Row> rows)
      throws SQLException {
    // The driver reuses a statement that has the same text, with the schema it was prepared in.
    String uniqueQuery = "/* " + schemaChangeCount + " */ " + query;
    // Closing reads the result to its end, so after a failure the connection is dropped instead.
    PreparedStatement statement = connection.prepareStatement(uniqueQuery);
    statement.setFetchSize(FETCH_ROWS);
    BinaryRowReader result = new BinaryRowReader(statement.executeQuery(), kinds);
    for (Row row = new Row(); result.next(row); ) {
      rows.accept(row);
    }
    statement.close();
  }
}
