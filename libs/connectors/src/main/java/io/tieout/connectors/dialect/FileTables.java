package io.tieout.connectors.dialect;

import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The operations of a session whose tables are files.
 *
 * <p>A column of only numbers, dates or booleans has that type in SQL, so that {@code amount > 5}
 * compares values. A second, raw column keeps the text, which a dataset groups by and returns.
 */
public interface FileTables {
  /** Registers the files of {@code query} as this session's tables. */
  void open(DatasetQuery query) throws SQLException;

  Optional<TableName> findTable(String name);

  List<Column> getColumns(TableName table);

  /** Identifies the state of the open files. */
  String getVersion();

  /** The address at which {@code table} ends; 0 unless its parts can be read concurrently. */
  long getEndAddress(TableName table);

  /** Streams a range of addresses in one reused row, while {@code rows} is true. */
  void readRows(TableName table, long from, long to, RowSelection selection, Predicate<Row> rows);

  static boolean hasRawColumn(Column column) {
    return column.file != null && column.file.sqlType != LogicalType.TEXT;
  }

  /** Returns the raw column for {@code sql}, which must end in a quoted column name. */
  static String toRawColumn(String sql) {
    return sql.substring(0, sql.length() - 1) + " (as written)\"";
  }
}
