package io.tieout.connectors.dialect;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.core.cell.InferredSetting;
import io.tieout.core.error.TieoutException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.incremental.ChangeFeed;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.TableList.ListedTable;
import io.tieout.core.plan.TableLocking;
import io.tieout.core.plan.UnreadableColumns;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One open connection: its transactions, catalog queries, streaming and cancellation. */
public abstract class DatabaseSession implements AutoCloseable {
  public static final int LOCK_TIMEOUT_SECONDS = 60;
  /** Applies if the database sets no statement timeout. */
  protected static final int STATEMENT_TIMEOUT_SECONDS = 4 * 3600;

  protected final Connection connection;
  public final DatabaseEngine engine;
  /** A subclass replaces it after it reads a server property on demand. */
  protected SqlDialect dialect;

  protected DatabaseSession(Connection connection, DatabaseEngine engine, SqlDialect dialect) {
    this.connection = connection;
    this.engine = engine;
    this.dialect = dialect;
  }

  public final SqlDialect getDialect() {
    return dialect;
  }

  public final TieoutException classifyError(SQLException error, String action, int line) {
    return engine.createExceptionClassifier().classify(error, action, line);
  }

  /** Returns the server's product name and version. */
  public String describeServer() throws SQLException {
    DatabaseMetaData server = connection.getMetaData();
    int major = server.getDatabaseMajorVersion();
    return engine.productName != null
        ? engine.productName + " " + major
        : server.getDatabaseProductName() + " " + major + "." + server.getDatabaseMinorVersion();
  }

  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Starts a read-only transaction in UTC. {@code isParallel} disables parallel query plans. */
  public abstract void begin(boolean isParallel) throws SQLException;

  /** Starts a read-only transaction that imports {@code snapshot}. */
  public void begin(boolean isParallel, String snapshot) throws SQLException {
    begin(isParallel);
  }

  /** Starts a read-only transaction and exports its snapshot; empty if the engine cannot. */
  public Optional<ExportedSnapshot> beginWithSnapshot() throws SQLException {
    begin(false);
    return Optional.empty();
  }

  /** Starts a read-only transaction whose statements all see one snapshot. */
  public void beginRepeatableRead(boolean isParallel) throws SQLException {
    begin(isParallel);
  }

  /** Makes unqualified names resolve in {@code schema}, until the transaction ends. */
  public void useSchema(String schema) throws SQLException {}

  public ReplicationCatalog openReplicationCatalog() {
    return ReplicationCatalog.NONE;
  }

  /** Null if the engine has no log that Tieout reads. */
  public @Nullable TransactionLog openTransactionLog(ChangeFeed feed) {
    return null;
  }

  /** Makes a round trip inside the current transaction. */
  public void ping() throws SQLException {
    execute("select 1" + dialect.getEmptyFrom());
  }

  /** Whether the server responds within the timeout. If not, close the session. */
  public boolean isResponsive(int timeoutSeconds) throws SQLException {
    return connection.isValid(timeoutSeconds);
  }

  public boolean isBehindPooler() throws SQLException {
    return false;
  }

  /** Tunes this transaction for long scans. {@code byRanges} is true for key range scans. */
  public void expectLongScan(boolean byRanges) throws SQLException {}

  /** Allows row-level security to filter this transaction's reads, which otherwise may fail. */
  public void allowRowSecurity() throws SQLException {}

  /** Whether a policy filters {@code table}, on an engine that cannot fail a filtered read. */
  public boolean hasRowSecurityPolicy(TableName table) throws SQLException {
    return false;
  }

  /**
   * Waits for any TRUNCATE or rewrite of the tables that {@code query} reads, where the next
   * statement could otherwise see such a table as empty.
   */
  public void lockRelations(String query) throws SQLException {}

  public TableLocking readTableLocking(TableName table) throws SQLException {
    return TableLocking.NONE;
  }

  /** Makes this transaction's queries release their table locks before they send their rows. */
  public void releaseLocksEarly() throws SQLException {}

  public TargetSession openTarget() throws SQLException {
    throw new UserErrorException("A load cannot write to " + describeServer() + ".");
  }

  public void endTransaction() throws SQLException {
    execute("rollback");
  }

  /** Cancels the running statement. The only method that another thread may call. */
  public abstract void cancel() throws SQLException;

  /** Returns the tables and views that match {@code name} ignoring case; all if it is null. */
  public abstract List<TableName> findTables(@Nullable String schema, @Nullable String name)
      throws SQLException;

  /**
   * The table or view with exactly these names, if that is cheaper than {@link #findTables}. It may
   * be empty although the table exists.
   */
  public Optional<TableName> findExactTable(@Nullable String schema, String name)
      throws SQLException {
    return Optional.empty();
  }

  /** {@code query} returns the schemas and names of candidates for {@link #findExactTable}. */
  protected Optional<TableName> selectExactTable(String query, @Nullable String schema, String name)
      throws SQLException {
    return queryRows(query, row -> new TableName(row.getString(1), row.getString(2))).stream()
        .filter(table -> table.name.equals(name) && (schema == null || table.schema.equals(schema)))
        .findFirst();
  }

  /** The tables of {@code schema}, without views; of the default schema if it is null. */
  public abstract List<ListedTable> listBaseTables(@Nullable String schema) throws SQLException;

  /**
   * Returns why {@link #listBaseTables} may omit tables, and the privilege that would prevent it;
   * empty if the user's privileges prove that the list is complete.
   */
  public Optional<String> findTableListRestriction(@Nullable String schema) throws SQLException {
    return Optional.empty();
  }

  /** Every column of the primary key in its order, and the first column of each ordered index. */
  public abstract List<IndexedColumn> listIndexedColumns(TableName table) throws SQLException;

  /** Returns the planner's estimate of the row count of {@code query}. */
  public abstract long estimateRows(String query) throws SQLException;

  /** Streams a query of {@link SqlDialect#toSelected} columns, reusing one row object. */
  public abstract void streamRows(String query, List<LogicalType> kinds, Consumer<Row> rows)
      throws SQLException;

  /** Null unless this session's tables are files. */
  public @Nullable FileTables getFiles() {
    return null;
  }

  /** What was inferred for the open files. */
  public List<InferredSetting> listInferred() {
    return List.of();
  }

  /** Required only on an engine that has a {@link ScriptDialect}. */
  public boolean isView(TableName table) throws SQLException {
    return false;
  }

  public boolean hasTable(TableName table) throws SQLException {
    return findTables(table.schema, table.name).stream()
        .anyMatch(candidate -> dialect.quoteTable(candidate).equals(dialect.quoteTable(table)));
  }

  /** Streams {@code columns}. {@code from} is the rest of the query after the word FROM. */
  public void selectRows(List<Column> columns, String from, Consumer<Row> rows)
      throws SQLException {
    streamRows(buildSelect(columns, from), Column.getTypes(columns), rows);
  }

  /** Like {@link #selectRows}, for the first {@code limit} rows. */
  public void selectFirst(int limit, List<Column> columns, String from, Consumer<Row> rows)
      throws SQLException {
    streamFirst(limit, buildSelect(columns, from), Column.getTypes(columns), rows);
  }

  /** Streams the first rows of a query that starts with {@code select}. */
  public void streamFirst(int limit, String query, List<LogicalType> kinds, Consumer<Row> rows)
      throws SQLException {
    streamRows(dialect.addLimit(query, limit), kinds, rows);
  }

  private String buildSelect(List<Column> columns, String from) {
    return columns.stream()
        .map(column -> dialect.encodeForTransfer(dialect.quote(column.name), column))
        .collect(joining(", ", "select ", " from " + from));
  }

  /** Every column of the table, including those that {@code select *} omits or may not read. */
  public TableColumns describeColumns(TableName table) throws SQLException {
    List<CatalogColumn> listed = listColumns(table);
    return new TableColumns(
        describeReadableColumns(table, listed),
        new UnreadableColumns(getNames(listed, false), false));
  }

  /** The table's columns in order. May be empty if {@code select *} always returns all of them. */
  protected List<CatalogColumn> listColumns(TableName table) throws SQLException {
    return List.of();
  }

  /** If no column is readable, this throws the database's own error. */
  protected List<Column> describeReadableColumns(TableName table, List<CatalogColumn> listed)
      throws SQLException {
    List<String> names = getNames(listed, true);
    return describeQuery(
        "select "
            + (names.isEmpty() ? "*" : names.stream().map(dialect::quote).collect(joining(", ")))
            + " from "
            + dialect.quoteTable(table));
  }

  private static List<String> getNames(List<CatalogColumn> columns, boolean readable) {
    return columns.stream()
        .filter(column -> column.readable == readable)
        .map(column -> column.name)
        .collect(toList());
  }

  /** The columns that a query would return. */
  public List<Column> describeQuery(String query) throws SQLException {
    try (Statement statement = createStatement();
        ResultSet empty = statement.executeQuery(dialect.addLimit(query, 0))) {
      return describeQuery(getMetadata(empty));
    }
  }

  protected ResultSetMetaData getMetadata(ResultSet result) throws SQLException {
    return result.getMetaData();
  }

  protected List<Column> describeQuery(ResultSetMetaData metadata) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int index = 1; index <= metadata.getColumnCount(); index++) {
      columns.add(dialect.toColumn(metadata, index));
    }
    return columns;
  }

  /** Estimates the row count from the table {@code first} if the engine has no planner estimate. */
  public long estimateRows(String query, TableName first) throws SQLException {
    return estimateRows(query);
  }

  /** Aborts the connection without reading any open result set. */
  @Override
  public void close() throws SQLException {
    connection.abort(Runnable::run);
  }

  /** Closes the connection gracefully. No result set may be open; otherwise use {@link #close}. */
  public void disconnect() throws SQLException {
    connection.close();
  }

  protected void execute(String sql) throws SQLException {
    try (Statement statement = createStatement()) {
      statement.execute(sql);
    }
  }

  public <T> List<T> queryRows(String query, RowReader<T> reader) throws SQLException {
    try (Statement statement = createStatement()) {
      return queryRows(statement.executeQuery(query), reader);
    }
  }

  public List<String> queryStrings(String query) throws SQLException {
    return queryRows(query, row -> row.getString(1));
  }

  public boolean returnsRows(String query) throws SQLException {
    return !queryRows(query, row -> 1).isEmpty();
  }

  /** Reads a result to its end, and closes it. */
  public static <T> List<T> queryRows(ResultSet rows, RowReader<T> reader) throws SQLException {
    try (rows) {
      List<T> list = new ArrayList<>();
      while (rows.next()) {
        list.add(reader.read(rows));
      }
      return list;
    }
  }

  protected Statement createStatement() throws SQLException {
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    return statement;
  }
}
