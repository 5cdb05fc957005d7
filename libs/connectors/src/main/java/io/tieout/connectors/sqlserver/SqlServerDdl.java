package io.tieout.connectors.sqlserver;

import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.connectors.jdbc.JdbcDdl;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The types and DDL of SQL Server. */
final class SqlServerDdl extends JdbcDdl {
  private static final int MAX_BYTES = 8000;

  private static final int INDEX_BYTES = 1700;

  private static final int MAX_FIXED_BYTES = 17;

  private final SqlServerSession server;

  SqlServerDdl(TargetSession db, SqlServerSession server) {
    super(db);
    this.server = server;
  }

  @Override
  protected @Nullable String toFixedType(Column column) {
    switch (column.kind) {
      case INTEGER:
        return toIntegerType(column);
      case REAL:
        return "real";
      case DOUBLE:
        return "float(53)";
      case BOOLEAN:
        return "bit";
      case DATE:
        return "date";
      case TIMESTAMP:
        return "datetime2(7)";
      case INSTANT:
        return "datetimeoffset(7)";
      case TIME:
        return "time(7)";
      case UUID:
        return "uniqueidentifier";
      default:
        return null;
    }
  }

  /** A length counts UTF-16 code units here, of which another engine's character may need two. */
  @Override
  protected String toVaryingType(LogicalType kind, int length, boolean sameEngine) {
    if (kind == LogicalType.BINARY) {
      return "varbinary(" + (length == 0 || length > MAX_BYTES ? "max" : length) + ")";
    }
    long units = sameEngine ? length : 2L * length;
    boolean isMax = units == 0 || 2 * units > MAX_BYTES;
    return "nvarchar(" + (isMax ? "max" : units) + ")" + SqlServerDialect.BINARY_ORDER;
  }

  @Override
  protected boolean canIndex(List<Column> columns) {
    long bytes = 0;
    for (Column column : columns) {
      boolean fixed = toFixedType(column) != null || column.kind == LogicalType.DECIMAL;
      bytes +=
          fixed ? MAX_FIXED_BYTES : getLength(column) == 0 ? MAX_BYTES : 4L * getLength(column);
    }
    return bytes <= INDEX_BYTES;
  }

  @Override
  public String buildIdentityType(@Nullable TableName sequence, List<String> ddl) {
    if (sequence == null) {
      return "bigint identity primary key";
    }
    ddl.add(createSequence(sequence));
    return "bigint default (" + buildNextValue(sequence) + ") not null";
  }

  @Override
  public String createSequence(TableName sequence) {
    return String.format(
        "if %s is null create sequence %s as bigint start with 1",
        server.toObjectId(sequence), db.quoteTable(sequence));
  }

  @Override
  public String buildNextValue(TableName sequence) {
    return "next value for " + db.quoteTable(sequence);
  }

  @Override
  public String markAsTemplate(TableName table) {
    return String.format(
        "exec sp_addextendedproperty 'MS_Description', %s, 'SCHEMA', %s, 'TABLE', %s",
        db.toLiteral(TEMPLATE_MARK), db.toLiteral(table.schema), db.toLiteral(table.name));
  }

  @Override
  public boolean isTemplate(TableName table) throws SQLException {
    String query =
        "select count(*) from sys.extended_properties where class = 1 and minor_id = 0 and major_id = "
            + server.toObjectId(table);
    return db.queryLong(query + " and " + matchTemplateMark("cast([value] as nvarchar(4000))")) > 0;
  }

  @Override
  public String createStaging(TableName table, String query) {
    return "select * into " + db.quoteTable(table) + " from (" + query + ") staged";
  }

  @Override
  public String addColumns(TableName table, List<String> definitions) {
    return "alter table " + db.quoteTable(table) + " add " + String.join(", ", definitions);
  }

  @Override
  public String alterType(TableName table, String column, String type) {
    return "alter table " + db.quoteTable(table) + " alter column " + db.quote(column) + " " + type;
  }

  /** Only text and bytes can be widened under an index; for other types it is built again. */
  @Override
  public List<String> widenColumn(TableName table, String column, String type) throws SQLException {
    List<String> ddl = new ArrayList<>(super.widenColumn(table, column, type));
    if (type.startsWith("nvarchar") || type.startsWith("varbinary")) {
      return ddl;
    }
    Map<String, SqlServerIndex> indexes = new LinkedHashMap<>();
    db.session.queryRows(
        String.format(SqlServerIndex.QUERY, server.toObjectId(table)),
        row -> {
          SqlServerIndex index = new SqlServerIndex(row, db);
          return indexes.computeIfAbsent(row.getString(1), name -> index).addColumn(row);
        });
    for (SqlServerIndex index : indexes.values()) {
      if (index.usesColumn(column)) {
        ddl.add(0, index.buildDrop(db.quoteTable(table)));
        ddl.add(index.buildCreate(db.quoteTable(table)));
      }
    }
    return ddl;
  }

  /** An index belongs to its table. */
  @Override
  protected String qualifyIndex(TableName table, String parts) {
    return buildIndexName(table, parts);
  }

  @Override
  public String buildCurrentIndex(TableName table, String keyHash, String isCurrent) {
    String filter = " where " + quoteNewColumn(isCurrent) + " = 1";
    return createIndex(table, quoteNewColumn(keyHash) + " asc", true) + filter;
  }
}
