package io.tieout.connectors.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.connectors.dialect.IndexCatalog;
import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.connectors.dialect.SqlSyntax;
import io.tieout.core.equality.BitStrings;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** MariaDB's SQL and types, with backslash escapes on. */
final class MariaDbDialect extends SqlDialect {
  /** The server may sort by no more than the first kilobyte of a value, four bytes a character. */
  private static final int SORTABLE_LENGTH = 255;

  private static final int UNSIGNED_DIGITS = 20;
  /** A longer column is a LONGTEXT or LONGBLOB, which is treated as unlimited. */
  private static final int MAX_DECLARED_LENGTH = 1 << 24;

  @Override
  public String quote(String identifier) {
    return '`' + identifier.replace("`", "``") + '`';
  }

  @Override
  public String toLiteral(String text) {
    return SqlSyntax.hasOnlySafeChars(text)
        ? "'" + text + "'"
        : "_utf8mb4 x'" + Value.BinaryValue.toHex(text.getBytes(UTF_8)) + "'";
  }

  @Override
  public int skipQuoted(String sql, int pos) {
    char c = sql.charAt(pos);
    return c == '\'' || c == '"' || c == '`' ? skipQuotes(sql, pos, c != '`') : pos;
  }

  @Override
  public int skipComment(String sql, int pos) {
    if (sql.startsWith("/*", pos)) {
      return skipPast(sql, "*/", pos + 2);
    }
    boolean dashes =
        sql.startsWith("--", pos) && (pos + 2 == sql.length() || sql.charAt(pos + 2) <= ' ');
    return dashes || sql.charAt(pos) == '#' ? findLineEnd(sql, pos) : pos;
  }

  @Override
  protected Column toColumn(ResultSetMetaData metadata, int index) throws SQLException {
    // The driver names TINYINT(1) "BIT" too, but gives a real BIT another JDBC type.
    String type =
        metadata.getColumnType(index) == Types.BIT ? "TINYINT" : metadata.getColumnTypeName(index);
    LogicalType kind = MariaDbType.getLogicalType(type);
    boolean scaled =
        kind == LogicalType.INTEGER || kind == LogicalType.DECIMAL || kind.hasSeconds();
    int precision = metadata.getPrecision(index);
    Integer scale = scaled ? metadata.getScale(index) : null;
    String typeName =
        type.equals("BIT") ? BitStrings.formatTypeName(precision) : type.toLowerCase(Locale.ROOT);
    return toColumn(metadata, index, kind, getSize(type, kind, precision), scale)
        .withTypeName(typeName);
  }

  /** For an integer, the driver reports the display width instead of the precision. */
  private static int getSize(String type, LogicalType kind, int precision) {
    if (type.equals("BIGINT UNSIGNED") || type.equals("BIT")) {
      return UNSIGNED_DIGITS;
    }
    if (kind != LogicalType.INTEGER) {
      return precision > MAX_DECLARED_LENGTH ? 0 : precision;
    }
    if (type.matches("TINYINT.*|SMALLINT|YEAR")) {
      return Column.SMALLINT_DIGITS;
    }
    return type.matches("BIGINT|INT(EGER)? UNSIGNED") ? Column.BIGINT_DIGITS : Column.INT_DIGITS;
  }

  /** A year compares with 1 as 2001, and bits compare as bytes. */
  @Override
  public boolean canPartitionBy(Column column) {
    return column.kind.isNumber()
        && Objects.equals(column.scale, 0)
        && !column.typeName.equals("year")
        && !BitStrings.isBitNumber(column);
  }

  /** The server keeps only six digits when it converts a FLOAT to text, as in a group key. */
  @Override
  public String toSelected(String sql, Column column) {
    if (column.kind.isFloat()) {
      return "(" + sql + " + 0e0)";
    }
    return BitStrings.isBitNumber(column) || column.typeName.equals("year")
        ? "cast(" + sql + " as unsigned)"
        : sql;
  }

  @Override
  public String encodeForTransfer(String sql, Column column) {
    return MariaDbText.encode(toSelected(sql, column), column);
  }

  @Override
  public String toExact(String sql, Column column) {
    if (column.kind != LogicalType.TEXT
        && column.kind != LogicalType.JSON
        && column.kind != LogicalType.BINARY) {
      return sql;
    }
    boolean sortable = column.size > 0 && column.size <= SORTABLE_LENGTH;
    return sortable ? "cast(" + sql + " as binary)" : "unhex(sha2(" + sql + ", 256))";
  }

  @Override
  public String toExactUnicode(String sql, Column column) {
    return toExact("convert(" + sql + " using utf8mb4)", column);
  }

  @Override
  public String buildTextMinMax(String function, String sql) {
    return String.format(
        "convert(%s(cast(convert(%s using utf8mb4) as binary)) using utf8mb4)", function, sql);
  }

  @Override
  public String toSummable(String sql, Column column) {
    return column.kind.isFloat() ? toSelected(sql, column) : sql;
  }

  /** Converting the column matches every encoding of a value, but disables the index. */
  @Override
  public String buildTextIn(String sql, Column column, List<String> values) {
    boolean isExact = values.stream().allMatch(value -> MariaDbText.hasOneEncoding(value, column));
    return super.buildTextIn(isExact ? sql : "convert(" + sql + " using utf8mb4)", column, values);
  }

  @Override
  public IndexCatalog getIndexCatalog() {
    return new MariaDbIndexCatalog();
  }
}
