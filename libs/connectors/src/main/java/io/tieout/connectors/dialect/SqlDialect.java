package io.tieout.connectors.dialect;

import static java.util.stream.Collectors.joining;

import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The SQL text and the type rules of one engine. Immutable, and holds no connection. */
public abstract class SqlDialect extends SqlSyntax {

  /** Whether an index orders {@code column} as integers. */
  public boolean canPartitionBy(Column column) {
    return false;
  }

  /** The column as the type that {@link DatabaseSession#streamRows} expects for its kind. */
  public String toSelected(String sql, Column column) {
    return sql;
  }

  /**
   * The {@link #toSelected} column for the outermost select list, encoded where the server or the
   * driver would otherwise replace some characters. The session decodes it.
   */
  public String encodeForTransfer(String sql, Column column) {
    return toSelected(sql, column);
  }

  /** Returns an expression that differs whenever the values do; {@code sql} if it already does. */
  public abstract String toExact(String sql, Column column);

  /** Like {@link #toExact} for text, but independent of the character set. */
  public String toExactUnicode(String sql, Column column) {
    return toExact(sql, column);
  }

  /** {@code min} or {@code max} of text, by code point. */
  public abstract String buildTextMinMax(String function, String sql);

  /** The number as a type whose {@code sum} neither overflows nor loses digits. */
  public abstract String toSummable(String sql, Column column);

  /**
   * Gives a {@link #buildSum} a scale of 30, since some engines give a quotient a scale of only 4.
   */
  public String toDividend(String sum, Column summed) {
    return "(" + sum + " + 0." + "0".repeat(30) + ")";
  }

  /** The column as the operand of a search for values that {@link #toSelected} returned. */
  public String toSearched(String sql, Column column) {
    return toSelected(sql, column);
  }

  /** Builds a condition that matches at least the rows whose text is in {@code values}. */
  public String buildTextIn(String sql, Column column, List<String> values) {
    return sql + values.stream().map(this::toLiteral).collect(joining(", ", " in (", ")"));
  }

  public String toBinaryLiteral(byte[] bytes) {
    return "x'" + Value.BinaryValue.toHex(bytes) + "'";
  }

  /** Null if this database cannot fingerprint rows itself. */
  public @Nullable NativeHash getNativeHash() {
    return null;
  }

  /** Null if only indexed integers can divide this database's tables. */
  public @Nullable IndexCatalog getIndexCatalog() {
    return null;
  }

  /** Null if this database cannot scan a range of physical addresses. */
  public @Nullable RowAddresses getRowAddresses() {
    return null;
  }

  protected abstract Column toColumn(ResultSetMetaData metadata, int index) throws SQLException;

  public String quoteTable(TableName table) {
    return quote(table.schema) + "." + quote(table.name);
  }

  /** Builds the condition that selects the rows about {@code table} in a catalog view. */
  public String matchTable(TableName table, String schemaColumn, String nameColumn) {
    return String.format(
        "%s = %s and %s = %s",
        schemaColumn, toLiteral(table.schema), nameColumn, toLiteral(table.name));
  }

  /** Whether a SQL predicate reliably matches {@code values}. If not, all rows are read. */
  public boolean canLookUp(Column column, List<Value> values) {
    return true;
  }

  /** An exact sum. {@code modifier} is empty or {@code "distinct "}. */
  public String buildSum(String modifier, String sql, Column column) {
    return "sum(" + modifier + toSummable(sql, column) + ")";
  }

  /** Converts a {@link #buildSum} for use as an operand in further SQL. */
  public String toSumOperand(String sum) {
    return sum;
  }

  /** {@code sum}, {@code min} or {@code max}, such that every engine gives the same value. */
  public String buildAggregate(Aggregate function, String sql, Column column) {
    String name = function.name().toLowerCase(Locale.ROOT);
    if (function == Aggregate.SUM) {
      return buildSum("", sql, column);
    }
    return column.kind == LogicalType.TEXT ? buildTextMinMax(name, sql) : name + "(" + sql + ")";
  }

  /** Whether GROUP BY accepts a column position, which also allows grouping by a constant. */
  public boolean canGroupByPosition() {
    return true;
  }

  /** Returns GROUP BY expressions that distinguish all values. The first is the one to select. */
  public List<String> buildGrouping(String sql, Column column) {
    String exact = toExact(sql, column);
    return exact.equals(sql) ? List.of(sql) : List.of(sql, exact);
  }

  protected static Column toColumn(
      ResultSetMetaData metadata, int index, LogicalType kind, int size, @Nullable Integer scale)
      throws SQLException {
    return new Column(
        metadata.getColumnLabel(index),
        index - 1,
        kind,
        metadata.getColumnTypeName(index).toLowerCase(Locale.ROOT),
        Math.max(0, size),
        scale,
        Aggregate.NONE,
        Column.Origin.STORED);
  }
}
