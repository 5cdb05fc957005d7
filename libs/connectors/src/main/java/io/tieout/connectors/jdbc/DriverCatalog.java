package io.tieout.connectors.jdbc;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.IndexedColumn;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.plan.TableList.ListedTable;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A database's tables and indexes, as its driver lists them. */
final class DriverCatalog {
  private static final Pattern READABLE = Pattern.compile("(?i).*(TABLE|VIEW|SYNONYM|ALIAS)");
  private static final Pattern BASE_TABLE = Pattern.compile("(?i)(BASE )?TABLE");

  private final Connection connection;

  DriverCatalog(Connection connection) {
    this.connection = connection;
  }

  /** Empty if the database has no schemas, or the driver does not report one. */
  String getDefaultSchema() throws SQLException {
    try {
      return connection.getMetaData().supportsSchemasInDataManipulation()
          ? Objects.toString(connection.getSchema(), "")
          : "";
    } catch (SQLFeatureNotSupportedException | AbstractMethodError e) {
      return "";
    }
  }

  List<TableName> findTables(@Nullable String schema, @Nullable String name) throws SQLException {
    List<TableName> matches = new ArrayList<>();
    for (String schemaName :
        schema == null || schema.isEmpty() ? List.of(getDefaultSchema()) : findSchemas(schema)) {
      matches.addAll(
          name == null ? listTables(schemaName, "%", READABLE) : findByName(schemaName, name));
    }
    return matches;
  }

  List<ListedTable> listBaseTables(@Nullable String schema) throws SQLException {
    return listTables(schema == null ? getDefaultSchema() : schema, "%", BASE_TABLE).stream()
        .map(table -> ListedTable.of(table.name))
        .collect(toList());
  }

  /** False for a view or a synonym. */
  boolean isBaseTable(TableName table) throws SQLException {
    return listTables(table.schema, toPattern(table.name), BASE_TABLE).stream()
        .anyMatch(match -> match.name.equals(table.name));
  }

  List<String> findSchemas(String name) throws SQLException {
    List<String> schemas =
        DatabaseSession.queryRows(
            connection.getMetaData().getSchemas(), row -> row.getString("TABLE_SCHEM"));
    return schemas.stream().filter(name::equalsIgnoreCase).distinct().collect(toList());
  }

  List<IndexedColumn> readPrimaryKey(TableName table) throws SQLException {
    Map<Integer, IndexedColumn> inOrder = new TreeMap<>();
    DatabaseMetaData metadata = connection.getMetaData();
    try (ResultSet rows =
        metadata.getPrimaryKeys(connection.getCatalog(), emptyToNull(table.schema), table.name)) {
      while (rows.next()) {
        String name = rows.getString("COLUMN_NAME");
        int position = rows.getInt("KEY_SEQ");
        inOrder.put(position, new IndexedColumn(name, true, position == 1));
      }
    }
    return List.copyOf(inOrder.values());
  }

  /** Asks for approximate statistics, since some drivers would otherwise gather them. */
  List<String> readLeadingColumns(TableName table) throws SQLException {
    List<String> names = new ArrayList<>();
    DatabaseMetaData metadata = connection.getMetaData();
    try (ResultSet rows =
        metadata.getIndexInfo(
            connection.getCatalog(), emptyToNull(table.schema), table.name, false, true)) {
      while (rows.next()) {
        if (rows.getInt("ORDINAL_POSITION") == 1) {
          Optional.ofNullable(rows.getString("COLUMN_NAME")).ifPresent(names::add);
        }
      }
    }
    return names;
  }

  /** A schema may have 100,000 tables, so the likely letter cases are tried first. */
  private List<TableName> findByName(String schema, String name) throws SQLException {
    List<TableName> matches = new ArrayList<>();
    String like = toPattern(name);
    for (String pattern : List.of(like, like.toUpperCase(Locale.ROOT), "%")) {
      if (matches.isEmpty()) {
        listTables(schema, pattern, READABLE).stream()
            .filter(table -> table.name.equalsIgnoreCase(name))
            .forEach(matches::add);
      }
    }
    return matches;
  }

  private List<TableName> listTables(String schema, String pattern, Pattern types)
      throws SQLException {
    List<TableName> tables = new ArrayList<>();
    DatabaseMetaData metadata = connection.getMetaData();
    try (ResultSet rows =
        metadata.getTables(
            connection.getCatalog(), emptyToNull(toPattern(schema)), pattern, null)) {
      while (rows.next()) {
        TableName table =
            new TableName(
                Objects.toString(rows.getString("TABLE_SCHEM"), ""), rows.getString("TABLE_NAME"));
        if ((schema.isEmpty() || schema.equals(table.schema))
            && types.matcher(String.valueOf(rows.getString("TABLE_TYPE"))).matches()) {
          tables.add(table);
        }
      }
    }
    return tables;
  }

  /** Uses wildcards instead of escapes: Oracle's escape character, /, occurs in SAP table names. */
  private static String toPattern(String name) {
    return name.replaceAll("\\p{Punct}", "_");
  }

  private static @Nullable String emptyToNull(String schema) {
    return schema.isEmpty() ? null : schema;
  }
}
