package io.tieout.connectors.file;

import io.tieout.connectors.dialect.FileTables;
import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.jdbc.JdbcType;
import io.tieout.core.cell.CellSyntax;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Locale;

/** H2's SQL and types, for the tables that are copies of files. */
final class H2Dialect extends SqlDialect {
  static final SqlDialect INSTANCE = new H2Dialect();

  @Override
  public int skipQuoted(String sql, int pos) {
    if (sql.startsWith("$$", pos)) {
      return skipPast(sql, "$$", pos + 2);
    }
    return sql.charAt(pos) == '`' ? skipQuotes(sql, pos, false) : super.skipQuoted(sql, pos);
  }

  @Override
  public int skipComment(String sql, int pos) {
    return sql.startsWith("//", pos) ? findLineEnd(sql, pos) : super.skipComment(sql, pos);
  }

  @Override
  public String quoteTable(TableName table) {
    return quote(table.name);
  }

  @Override
  public String toSelected(String sql, Column column) {
    return FileTables.hasRawColumn(column) ? FileTables.toRawColumn(sql) : sql;
  }

  @Override
  public String toExact(String sql, Column column) {
    return toSelected(sql, column);
  }

  @Override
  public String buildAggregate(Aggregate function, String sql, Column column) {
    return FileTables.hasRawColumn(column) && function != Aggregate.SUM
        ? function.name().toLowerCase(Locale.ROOT) + "(" + sql + ")"
        : super.buildAggregate(function, sql, column);
  }

  @Override
  public String buildTextMinMax(String function, String sql) {
    return "utf8tostring(" + function + "(stringtoutf8(" + sql + ")))";
  }

  @Override
  public String toSummable(String sql, Column column) {
    LogicalType kind =
        column.file != null && column.kind == LogicalType.TEXT ? column.file.sqlType : column.kind;
    if (kind == LogicalType.BOOLEAN) {
      return "cast(" + sql + " as int)";
    }
    if (kind.isNumber()) {
      return sql;
    }
    CellSyntax syntax =
        column.file == null ? CellSyntax.STANDARD : column.file.getSyntaxFor(LogicalType.DECIMAL);
    return String.format(
        "cast(PUBLIC.cell_number(%s, '%s', %s, %s) as decfloat(1000))",
        sql, syntax.format.name(), toLiteral(syntax.currency), toLiteral(column.name));
  }

  @Override
  protected Column toColumn(ResultSetMetaData metadata, int index) throws SQLException {
    LogicalType kind = JdbcType.getLogicalType(metadata, index);
    // H2 derives sizes from the current cells, so they are not a limit for later files.
    return kind == LogicalType.INTEGER
        ? toColumn(metadata, index, kind, Column.BIGINT_DIGITS, 0)
        : toColumn(metadata, index, kind, 0, null);
  }
}
