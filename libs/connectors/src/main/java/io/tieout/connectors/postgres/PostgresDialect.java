package io.tieout.connectors.postgres;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.IndexCatalog;
import io.tieout.connectors.dialect.NativeHash;
import io.tieout.connectors.dialect.RowAddresses;
import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.connectors.dialect.SqlSyntax;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** PostgreSQL's SQL and types, with {@code standard_conforming_strings} on. */
final class PostgresDialect extends SqlDialect {
  private static final Pattern DOLLAR_TAG =
      Pattern.compile("\\$([A-Za-z_[^\\p{ASCII}]][\\w[^\\p{ASCII}]]*)?\\$");
  /** The encodings whose byte order is the order of code points. */
  private static final Set<String> CODE_POINT_ENCODINGS = Set.of("UTF8", "LATIN1", "SQL_ASCII");
  /** The first release with {@code date_bin}, which the hash of a timestamp needs. */
  private static final int NATIVE_HASH_VERSION = 14;

  private static final int TID_RANGE_SCAN_VERSION = 14;

  /** For SQL that does not depend on the server. */
  static final SqlDialect SYNTAX = new PostgresDialect(0, "UTF8", false);

  private final String encoding;
  private final @Nullable NativeHash nativeHash;
  private final @Nullable RowAddresses rowAddresses;
  private final boolean hasOnlyDeterministicCollations;

  PostgresDialect(int majorVersion, String encoding, boolean hasOnlyDeterministicCollations) {
    this.encoding = encoding;
    this.nativeHash = majorVersion >= NATIVE_HASH_VERSION ? new PostgresHash(encoding) : null;
    this.rowAddresses = majorVersion >= TID_RANGE_SCAN_VERSION ? new PostgresRowAddresses() : null;
    this.hasOnlyDeterministicCollations = hasOnlyDeterministicCollations;
  }

  /** COPY takes no parameters, so values are literals with every special character escaped. */
  @Override
  public String toLiteral(String text) {
    if (SqlSyntax.hasOnlySafeChars(text)) {
      return "'" + text + "'";
    }
    StringBuilder escaped = new StringBuilder("E'");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      escaped.append(
          isSafeChar(c) ? String.valueOf(c) : "\\x" + Integer.toHexString(0x100 | c).substring(1));
    }
    return escaped.append('\'').toString();
  }

  @Override
  public int skipQuoted(String sql, int pos) {
    char c = sql.charAt(pos);
    if ((c == 'E' || c == 'e') && sql.startsWith("'", pos + 1)) {
      return skipQuotes(sql, pos + 1, true);
    }
    Matcher tag = DOLLAR_TAG.matcher(sql).region(pos, sql.length());
    return tag.lookingAt() ? skipPast(sql, tag.group(), tag.end()) : super.skipQuoted(sql, pos);
  }

  @Override
  public int skipComment(String sql, int pos) {
    int i = pos;
    if (sql.startsWith("--", pos)) {
      while (i < sql.length() && sql.charAt(i) != '\n' && sql.charAt(i) != '\r') {
        i++;
      }
      return i;
    }
    return sql.startsWith("/*", pos) ? skipNestedComment(sql, pos) : pos;
  }

  @Override
  protected Column toColumn(ResultSetMetaData metadata, int index) throws SQLException {
    String type = metadata.getColumnTypeName(index);
    LogicalType kind = PostgresType.getLogicalType(type);
    Integer scale = null;
    if (kind == LogicalType.INTEGER
        || (type.equals("numeric") && metadata.getPrecision(index) > 0)) {
      // The scale is a signed 11-bit number, which the driver reads as unsigned.
      scale = metadata.getScale(index) << 21 >> 21;
    }
    if (kind.hasSeconds()) {
      scale = metadata.getScale(index);
    }
    // The driver reports Integer.MAX_VALUE for an unlimited length.
    int size = metadata.getPrecision(index);
    return toColumn(metadata, index, kind, size == Integer.MAX_VALUE ? 0 : size, scale);
  }

  @Override
  public boolean canPartitionBy(Column column) {
    return column.kind == LogicalType.INTEGER;
  }

  @Override
  public String toSelected(String sql, Column column) {
    return PostgresType.of(column.kind).buildCast(sql);
  }

  /**
   * A cast of {@code char(n)} would disable its index, and its comparison ignores padding anyway.
   */
  @Override
  public String toSearched(String sql, Column column) {
    return column.typeName.equals("bpchar") ? sql : toSelected(sql, column);
  }

  /** Text comparison is exact unless the database has a nondeterministic collation. */
  @Override
  public String toExact(String sql, Column column) {
    boolean isInexact =
        column.kind == LogicalType.OTHER
            || (column.kind == LogicalType.TEXT && !hasOnlyDeterministicCollations);
    return isInexact ? "((" + sql + ")::text collate \"C\")" : sql;
  }

  @Override
  public List<String> buildGrouping(String sql, Column column) {
    return super.buildGrouping(
        PostgresType.hasEquality(column) ? sql : toSelected(sql, column), column);
  }

  @Override
  public String buildTextMinMax(String function, String sql) {
    if (!CODE_POINT_ENCODINGS.contains(encoding)) {
      String hex = "encode(" + convertToUtf8(sql) + ", 'hex') collate \"C\"";
      return String.format(
          "(convert_from(decode(%s(%s), 'hex'), 'UTF8') collate \"default\")", function, hex);
    }
    return "(" + function + "((" + sql + ")::text collate \"C\") collate \"default\")";
  }

  /**
   * A literal outside the database's encoding is an error, so non-ASCII text is compared as UTF-8
   * bytes, which cannot use the column's index.
   */
  @Override
  public String buildTextIn(String sql, Column column, List<String> values) {
    if (encoding.equals("UTF8") || values.stream().allMatch(US_ASCII.newEncoder()::canEncode)) {
      return super.buildTextIn(sql, column, values);
    }
    return convertToUtf8(sql)
        + values.stream()
            .map(value -> toBinaryLiteral(value.getBytes(UTF_8)))
            .collect(joining(", ", " in (", ")"));
  }

  static String toOid(TableName table) {
    return SYNTAX.toLiteral(SYNTAX.quoteTable(table)) + "::regclass";
  }

  private static String convertToUtf8(String sql) {
    return "convert_to((" + sql + ")::text, 'UTF8')";
  }

  @Override
  public String toSummable(String sql, Column column) {
    if (column.kind == LogicalType.BOOLEAN) {
      return "(" + sql + ")::int";
    }
    if (column.kind == LogicalType.REAL) {
      return "(" + sql + ")::float8";
    }
    return column.kind == LogicalType.DECIMAL ? "(" + sql + ")::numeric" : sql;
  }

  @Override
  public String toBinaryLiteral(byte[] bytes) {
    return "'\\x" + Value.BinaryValue.toHex(bytes) + "'::bytea";
  }

  @Override
  public @Nullable NativeHash getNativeHash() {
    return nativeHash;
  }

  @Override
  public IndexCatalog getIndexCatalog() {
    return new PostgresIndexCatalog();
  }

  @Override
  public @Nullable RowAddresses getRowAddresses() {
    return rowAddresses;
  }
}
