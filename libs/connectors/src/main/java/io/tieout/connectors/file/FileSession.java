package io.tieout.connectors.file;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.FileTables;
import io.tieout.connectors.dialect.IndexedColumn;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.jdbc.JdbcType;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.TableList.ListedTable;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A session on a directory. H2 validates each dataset, and runs all but plain projections. */
final class FileSession extends DatabaseSession {
  private final FileSelector selector;
  private final FileSessions sessions;
  private final OpenFiles files;
  private volatile @Nullable Statement runningStatement;

  FileSession(Connection connection, FileSelector selector, FileSessions sessions) {
    super(connection, new FileEngine(), H2Dialect.INSTANCE);
    this.selector = selector;
    this.sessions = sessions;
    this.files = new OpenFiles(connection, selector, sessions);
  }

  @Override
  public String describeServer() {
    return "Files";
  }

  @Override
  public List<InferredSetting> listInferred() {
    return files.listInferred();
  }

  @Override
  public FileTables getFiles() {
    return files;
  }

  /** The session's user can write nothing, so there is no transaction to start. */
  @Override
  public void begin(boolean isParallel) throws SQLException {
    execute("set query_timeout " + STATEMENT_TIMEOUT_SECONDS * 1000);
  }

  @Override
  public void endTransaction() {
    files.releaseLease();
  }

  @Override
  public void cancel() throws SQLException {
    files.cancel();
    Statement statement = runningStatement;
    if (statement != null) {
      statement.cancel();
    }
  }

  @Override
  public void close() throws SQLException {
    files.releaseLease();
    try {
      connection.close();
    } finally {
      sessions.onSessionClosed();
    }
  }

  @Override
  public void disconnect() throws SQLException {
    close();
  }

  @Override
  public List<TableName> findTables(@Nullable String schema, @Nullable String name) {
    return selector.listTables().stream()
        .filter(file -> name == null || file.equalsIgnoreCase(name))
        .map(file -> new TableName(file, file))
        .collect(toList());
  }

  @Override
  public List<ListedTable> listBaseTables(@Nullable String schema) {
    return selector.listTables().stream().map(ListedTable::of).collect(toList());
  }

  @Override
  public List<IndexedColumn> listIndexedColumns(TableName table) {
    return List.of();
  }

  @Override
  public long estimateRows(String query) {
    return files.getMaxRowCount();
  }

  @Override
  public void streamRows(String query, List<LogicalType> kinds, Consumer<Row> rows)
      throws SQLException {
    files.loadRows();
    try (Statement statement = createStatement()) {
      runningStatement = statement;
      JdbcType.readAll(
          statement.executeQuery(query),
          kinds.stream().map(JdbcType::getReader).collect(toList()),
          rows);
    } finally {
      runningStatement = null;
    }
  }

  @Override
  protected List<Column> describeQuery(ResultSetMetaData metadata) throws SQLException {
    List<Column> columns = super.describeQuery(metadata);
    columns.replaceAll(column -> column.withFile(files.describeColumn(column.name)));
    return columns;
  }
}
