package io.tieout.connectors.hana;

import io.tieout.connectors.jdbc.JdbcDialect;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Objects;

/** SAP HANA's SQL and types. Text is compared by its bytes, so it needs no exact form. */
final class HanaDialect extends JdbcDialect {
  private static final int TIMESTAMP_SCALE = 7;

  /** The digits of a DECIMAL that is declared without any. */
  private static final int FLOATING_DIGITS = 34;

  @Override
  public String toLiteral(String text) {
    return (text.chars().allMatch(c -> c < 128) ? "" : "N") + super.toLiteral(text);
  }

  @Override
  public String getEmptyFrom() {
    return " from sys.dummy";
  }

  @Override
  public String toAlias(String word) {
    return quote(word);
  }

  @Override
  public String foldCase(String name) {
    return toUpperCase(name);
  }

  /**
   * The driver converts text that is bound to a date or time parameter through the JVM's zone. As
   * the argument of a cast, the parameter is text and the server converts it.
   */
  @Override
  protected String buildPlaceholder(Column column) {
    if (!column.kind.isDateTime() && column.kind != LogicalType.TIME) {
      return "?";
    }
    String type =
        column.kind == LogicalType.DATE
            ? "date"
            : column.kind == LogicalType.TIME ? "time" : "timestamp";
    return "cast(cast(? as nvarchar(40)) as " + type + ")";
  }

  @Override
  protected boolean hasFloatingPoint(ResultSetMetaData metadata, int index) throws SQLException {
    return metadata.getColumnTypeName(index).equalsIgnoreCase("smalldecimal")
        || (metadata.getPrecision(index) == FLOATING_DIGITS && metadata.getScale(index) == 0);
  }

  @Override
  protected Column toColumn(ResultSetMetaData metadata, int index) throws SQLException {
    Column column = super.toColumn(metadata, index);
    if (column.kind.hasSeconds()) {
      return column.withType(
          column.kind, 0, column.typeName.matches("timestamp|longdate") ? TIMESTAMP_SCALE : 0);
    }
    return column.typeName.matches(".*lob|.*text") && column.size > HanaDdl.MAX_LENGTH
        ? column.withType(column.kind, 0, null)
        : column;
  }

  /** As text, a time never passes through the JVM's zone or calendar. */
  @Override
  public String toSelected(String sql, Column column) {
    if (!column.kind.isDateTime() && column.kind != LogicalType.TIME) {
      return sql;
    }
    String day = column.kind == LogicalType.TIME ? "" : "YYYY-MM-DD ";
    String time =
        column.kind == LogicalType.DATE
            ? ""
            : Objects.equals(column.scale, 0) ? "HH24:MI:SS" : "HH24:MI:SS.FF7";
    return "to_varchar(" + sql + ", '" + (day + time).strip() + "')";
  }

  @Override
  public String toExact(String sql, Column column) {
    return sql;
  }

  @Override
  public String buildTextMinMax(String function, String sql) {
    return function + "(" + sql + ")";
  }

  @Override
  public String toSummable(String sql, Column column) {
    return super.toSummable(
        column.kind == LogicalType.BOOLEAN ? "cast(" + sql + " as int)" : sql, column);
  }

  /** A fixed DECIMAL cannot hold a scale of 30 more, so this uses a floating-point decimal. */
  @Override
  public String toDividend(String sum, Column summed) {
    return summed.kind.isFloat() ? sum : "to_decimal(" + sum + ")";
  }
}
