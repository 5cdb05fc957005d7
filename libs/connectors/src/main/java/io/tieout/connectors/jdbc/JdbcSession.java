package io.tieout.connectors.jdbc;

import io.tieout.connectors.dialect.CatalogColumn;
import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.IndexedColumn;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.plan.TableList.ListedTable;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A session that reads through plain JDBC. The extractor hashes its rows. */
public abstract class JdbcSession extends DatabaseSession {
  /** An overestimate costs a few extra fingerprints; an underestimate, a read of every row. */
  private static final long DEFAULT_ROW_COUNT = 1_000_000;

  private static final int FETCH_ROWS = 1000;

  final DriverCatalog catalog;
  private volatile @Nullable Statement runningStatement;
  final JdbcDialect jdbcDialect;

  /** Takes ownership of {@code connection}, and closes it if one of {@code settings} fails. */
  protected JdbcSession(
      Connection connection, DatabaseEngine engine, JdbcDialect dialect, String... settings)
      throws SQLException {
    super(connection, engine, dialect);
    this.catalog = new DriverCatalog(connection);
    this.jdbcDialect = dialect;
    try (Statement statement = connection.createStatement()) {
      for (String setting : settings) {
        statement.execute(setting);
      }
      if (connection.getMetaData().supportsTransactions()) {
        connection.setAutoCommit(false);
      }
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public void begin(boolean isParallel) throws SQLException {
    execute("set transaction read only");
  }

  @Override
  public void endTransaction() throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
  }

  @Override
  public void cancel() throws SQLException {
    Statement statement = runningStatement;
    if (statement != null && !statement.isClosed()) {
      statement.cancel();
    }
  }

  /**
   * Not every driver can abort, so this rolls back and closes. If the rollback fails it must abort
   * instead, since Oracle's driver commits when it is closed.
   */
  @Override
  public void close() throws SQLException {
    try {
      cancel();
      endTransaction();
    } catch (SQLException | RuntimeException e) {
      super.close();
      throw e;
    }
    connection.close();
  }

  @Override
  public List<TableName> findTables(@Nullable String schema, @Nullable String name)
      throws SQLException {
    return catalog.findTables(schema, name);
  }

  @Override
  public List<ListedTable> listBaseTables(@Nullable String schema) throws SQLException {
    return catalog.listBaseTables(schema);
  }

  /** A driver's list of tables may be limited to those that the user has a privilege on. */
  @Override
  public Optional<String> findTableListRestriction(@Nullable String schema) throws SQLException {
    return Optional.of("Tieout cannot check the user's privileges on " + describeServer());
  }

  /** Empty if {@code query}, which tests for {@code privilege}, returns a row. */
  protected Optional<String> findMissingPrivilege(String query, String privilege)
      throws SQLException {
    return returnsRows(query)
        ? Optional.empty()
        : Optional.of(
            "the user sees only the tables that it has a privilege on. Grant it " + privilege);
  }

  /** {@code query} returns each column's name, and 1 if it is readable or else 0. */
  protected List<CatalogColumn> queryColumns(String query) throws SQLException {
    return queryRows(query, row -> new CatalogColumn(row.getString(1), row.getInt(2) == 1));
  }

  @Override
  public boolean isView(TableName table) throws SQLException {
    return !catalog.isBaseTable(table);
  }

  @Override
  public List<IndexedColumn> listIndexedColumns(TableName table) throws SQLException {
    List<IndexedColumn> columns = new ArrayList<>(catalog.readPrimaryKey(table));
    readLeadingColumns(table).forEach(name -> columns.add(new IndexedColumn(name, false, true)));
    return columns;
  }

  /** The first column of each index. */
  protected List<String> readLeadingColumns(TableName table) throws SQLException {
    return catalog.readLeadingColumns(table);
  }

  @Override
  public long estimateRows(String query) {
    return DEFAULT_ROW_COUNT;
  }

  @Override
  public long estimateRows(String query, TableName first) throws SQLException {
    long rowCount =
        queryRows(buildRowCount(first), row -> row.getLong(1)).stream().findFirst().orElse(0L);
    return rowCount > 0 ? rowCount : DEFAULT_ROW_COUNT;
  }

  /** Builds a query for the approximate row count. It returns no row, NULL or 0 if unknown. */
  protected String buildRowCount(TableName table) {
    return "select count(*) from " + dialect.quoteTable(table);
  }

  @Override
  public void streamRows(String query, List<LogicalType> kinds, Consumer<Row> rows)
      throws SQLException {
    // Closing may read the result to its end, so after a failure the query is cancelled instead.
    Statement statement = createStatement();
    readRows(statement, query, kinds, rows);
    statement.close();
  }

  void readRows(Statement statement, String query, List<LogicalType> kinds, Consumer<Row> rows)
      throws SQLException {
    statement.setFetchSize(statement.getMaxRows() > 0 ? 0 : FETCH_ROWS);
    ResultSet result = statement.executeQuery(query);
    List<JdbcType.CellReader> readers = new ArrayList<>();
    for (LogicalType kind : kinds) {
      readers.add(jdbcDialect.createReader(result.getMetaData(), readers.size() + 1, kind));
    }
    JdbcType.readAll(result, readers, rows);
  }

  @Override
  protected Statement createStatement() throws SQLException {
    return trackStatement(super.createStatement());
  }

  PreparedStatement prepareStatement(String sql) throws SQLException {
    return trackStatement(connection.prepareStatement(sql));
  }

  void commit() throws SQLException {
    connection.commit();
  }

  private <S extends Statement> S trackStatement(S statement) throws SQLException {
    try {
      statement.setQueryTimeout(STATEMENT_TIMEOUT_SECONDS);
    } catch (SQLFeatureNotSupportedException e) {
      // Cancelling the run still stops it.
    }
    runningStatement = statement;
    return statement;
  }
}
