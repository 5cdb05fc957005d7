package io.tieout.connectors.sqlite;

import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.dialect.IndexedColumn;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.jdbc.JdbcSession;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.sqlite.Function;

/** A read-only session on a SQLite file. */
final class SqliteSession extends JdbcSession {
  private static final int SAMPLE_ROWS = 1000;

  SqliteSession(Connection connection, DatabaseEngine engine) throws SQLException {
    super(connection, engine, new SqliteDialect(), "select count(*) from sqlite_master");
    Function.create(connection, ExactSum.NAME, new ExactSum());
  }

  @Override
  public void begin(boolean isParallel) {
    // The driver has begun a transaction, and the file is open for reading only.
  }

  @Override
  public List<IndexedColumn> listIndexedColumns(TableName table) throws SQLException {
    return queryRows(
        "select name from pragma_table_info("
            + dialect.toLiteral(table.name)
            + ") where pk > 0 order by pk",
        row -> new IndexedColumn(row.getString(1), true, false));
  }

  /** A column without a declared type, such as an expression, has that of its first values. */
  @Override
  public List<Column> describeQuery(String query) throws SQLException {
    List<Column> columns = new ArrayList<>(super.describeQuery(query));
    for (Column column : List.copyOf(columns)) {
      if (column.kind == LogicalType.OTHER) {
        // An expression is named by its text; a sum, or an average, is exact.
        LogicalType kind =
            column.name.matches("(?s)\\(*" + ExactSum.NAME + "\\(.*")
                ? LogicalType.DECIMAL
                : sampleType(query, column);
        columns.set(column.position, column.withType(kind, 0, null));
      }
    }
    return columns;
  }

  private LogicalType sampleType(String query, Column column) throws SQLException {
    List<Object> cells =
        queryRows(dialect.addLimit(query, SAMPLE_ROWS), row -> row.getObject(column.position + 1));
    cells.removeIf(Objects::isNull);
    return SqliteCells.inferType(cells);
  }

  /** There are no privileges. */
  @Override
  public Optional<String> findTableListRestriction(@Nullable String schema) {
    return Optional.empty();
  }
}
