package io.tieout.connectors.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetDdl;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.sql.SQLException;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The types and DDL that the engines written through plain JDBC share. */
public abstract class JdbcDdl extends TargetDdl {
  /** The scale for an unconstrained source decimal, if the engine requires one. */
  private static final int DEFAULT_SCALE = 18;

  protected JdbcDdl(TargetSession db) {
    super(db);
  }

  /** The type for values of a kind that has no length or digits; null if the engine has none. */
  protected abstract @Nullable String toFixedType(Column column);

  /** The type for text or bytes of up to this length, which is 0 if there is no limit. */
  protected abstract String toVaryingType(LogicalType kind, int length, boolean sameEngine);

  /** Whether one index can hold the columns as {@link #toSqlType} makes them. */
  protected abstract boolean canIndex(List<Column> columns);

  @Override
  public String toSqlType(Column column, boolean sameEngine, boolean inline) {
    String fixed = toFixedType(column);
    if (fixed != null) {
      return fixed;
    }
    if (column.kind == LogicalType.DECIMAL) {
      int scale = column.hasDigits() ? requireNonNull(column.scale) : DEFAULT_SCALE;
      return fitsDecimal(column)
          ? "decimal(" + column.size + ", " + scale + ")"
          : "decimal(" + JdbcDialect.MAX_DIGITS + ", " + Math.min(scale, DEFAULT_SCALE) + ")";
    }
    return toVaryingType(
        column.kind == LogicalType.BINARY ? LogicalType.BINARY : LogicalType.TEXT,
        getLength(column),
        sameEngine);
  }

  /** A column never loses precision, and none of these engines can alter one to a LOB. */
  @Override
  public boolean canWiden(Column column, Column wider) {
    String type = toSqlType(wider, true, true);
    return !type.equals(toSqlType(column, true, true))
        && (wider.kind == LogicalType.DECIMAL ? fitsDecimal(wider) : !type.endsWith("lob"));
  }

  @Override
  public String buildNextValue(TableName sequence) {
    return db.quoteTable(sequence) + ".nextval";
  }

  @Override
  public String createStaging(TableName table, String query) {
    return buildCreatePrefix(table) + " as (" + query + ")";
  }

  @Override
  public String addColumns(TableName table, List<String> definitions) {
    return "alter table " + db.quoteTable(table) + " add (" + String.join(", ", definitions) + ")";
  }

  /** Indexes the longest prefix of {@code columns} that fits; unique only if all fit. */
  @Override
  public String buildIndex(TableName table, List<Column> columns, boolean unique) {
    int count = Math.min(MAX_INDEX_COLUMNS, columns.size());
    while (count > 0 && !canIndex(columns.subList(0, count))) {
      count--;
    }
    String parts =
        columns.stream().limit(count).map(key -> quoteNewColumn(key.name)).collect(joining(", "));
    return count == 0 ? "" : createIndex(table, parts, unique && count == columns.size());
  }

  /** An unqualified index would be created in the user's schema. */
  @Override
  protected String qualifyIndex(TableName table, String parts) {
    return db.getDialect().quote(table.schema) + "." + buildIndexName(table, parts);
  }

  /** A primary key would need the columns to be made NOT NULL first. */
  @Override
  public String buildPrimaryKey(TableName table, List<Column> columns) {
    return buildIndex(table, columns, true);
  }

  /** Returns the maximum length of the values as text or bytes; 0 if unlimited. */
  protected static int getLength(Column column) {
    if (column.kind == LogicalType.UUID || column.kind == LogicalType.TIME) {
      return "00000000-0000-0000-0000-000000000000".length();
    }
    return column.kind == LogicalType.TEXT || column.kind == LogicalType.BINARY ? column.size : 0;
  }

  /** Whether the catalog {@code view} has a row for {@code table} that meets {@code condition}. */
  protected boolean isListed(
      TableName table, String view, String schemaColumn, String nameColumn, String condition)
      throws SQLException {
    String isTable = db.getDialect().matchTable(table, schemaColumn, nameColumn);
    return db.hasRows(view + " where " + isTable + " and " + condition);
  }

  protected static boolean fitsDecimal(Column number) {
    return number.hasDigits() && number.size <= JdbcDialect.MAX_DIGITS;
  }
}
