package io.tieout.connectors.mariadb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.LoggedTable;
import io.tieout.connectors.dialect.SqlExceptionClassifier;
import io.tieout.connectors.dialect.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The definition of a table, as far as it decides what the binary log shows of it. */
final class BinlogTable {
  private static final String NAME = "(?:`(?:[^`]|``)+`|\"(?:[^\"]|\"\")+\"|[^\\s.(]+)";
  private static final Pattern FOREIGN_KEY =
      Pattern.compile(
          "(?m)^\\s*CONSTRAINT .* REFERENCES (?:(" + NAME + ")\\.)?(" + NAME + ") \\((.*?)\\).*$");

  /** A foreign key's action, which changes rows without logging them. */
  static final class Cascade {
    final TableName parent;
    final boolean onDelete;
    final boolean onUpdate;

    /** The positions of the referenced columns in {@link #parent}; empty if they are unknown. */
    final List<Integer> parentPositions = new ArrayList<>();

    private Cascade(TableName parent, String clause) {
      this.parent = parent;
      this.onDelete = clause.matches(".* ON DELETE (CASCADE|SET ).*");
      this.onUpdate = clause.matches(".* ON UPDATE (CASCADE|SET ).*");
    }
  }

  final TableName name;
  final Map<String, BinlogColumn> columns = new LinkedHashMap<>();

  /** The table's own cascades, and those of the tables that they start from. */
  final List<Cascade> cascades = new ArrayList<>();

  /** Its DDL and that of the tables in {@link #cascades}. */
  final String definition;

  final long byteCount;
  final @Nullable String obstacle;

  BinlogTable(TableName name, DatabaseSession session) throws SQLException {
    this.name = name;
    String condition = session.getDialect().matchTable(name, "table_schema", "table_name");
    List<Long> sizes =
        session.queryRows(
            "select data_length from information_schema.tables where table_type = 'BASE TABLE' and engine = 'InnoDB' and "
                + condition,
            row -> row.getLong(1));
    if (sizes.isEmpty()) {
      byteCount = 0;
      definition = "";
      obstacle =
          "`"
              + name.name
              + "` is not a plain InnoDB table, so the binary log may not list its changes.";
      return;
    }
    byteCount = sizes.get(0);
    columns.putAll(readColumns(name, session));
    Map<String, String> definitions = new LinkedHashMap<>();
    String unreadable = null;
    try {
      addDefinitions(name, session, definitions);
    } catch (SQLException e) {
      if (!MariaDbSession.isAccessDenied(e)) {
        throw e;
      }
      unreadable =
          "The foreign keys that can change `"
              + name.name
              + "` cannot be read: "
              + SqlExceptionClassifier.extractReason(e);
    }
    definition = String.join("\n", definitions.values());
    obstacle =
        columns.values().stream().anyMatch(column -> column.hasLegacyTimeFormat)
            ? "`"
                + name.name
                + "` has a time column in the format of MariaDB 5.3, whose length the binary log omits."
            : unreadable;
  }

  private static Map<String, BinlogColumn> readColumns(TableName table, DatabaseSession session)
      throws SQLException {
    String condition = session.getDialect().matchTable(table, "table_schema", "table_name");
    Map<String, BinlogColumn> columns = new LinkedHashMap<>();
    session
        .queryRows(
            "select column_name, ordinal_position, data_type, column_type, character_set_name, character_octet_length, extra, generation_expression from information_schema.columns where "
                + condition,
            BinlogColumn::new)
        .forEach(column -> columns.put(column.name, column));
    return columns;
  }

  /**
   * SHOW CREATE TABLE lists foreign keys to a user whom {@code information_schema} hides them from.
   */
  private void addDefinitions(
      TableName table, DatabaseSession session, Map<String, String> definitions)
      throws SQLException {
    String sql = session.getDialect().quoteTable(table);
    if (definitions.containsKey(sql)) {
      return;
    }
    String ddl = session.queryRows("show create table " + sql, row -> row.getString(2)).get(0);
    definitions.put(sql, ddl.replaceFirst(" AUTO_INCREMENT=\\d+", ""));
    for (Matcher key = FOREIGN_KEY.matcher(ddl); key.find(); ) {
      Cascade cascade =
          new Cascade(
              new TableName(
                  key.group(1) == null ? table.schema : unquote(key.group(1)),
                  unquote(key.group(2))),
              key.group().strip());
      if (cascade.onDelete || cascade.onUpdate) {
        cascades.add(cascade);
        if (cascade.onUpdate) {
          Map<String, BinlogColumn> parentColumns = readColumns(cascade.parent, session);
          List<String> names =
              Stream.of(key.group(3).split(", ", -1)).map(BinlogTable::unquote).collect(toList());
          if (parentColumns.keySet().containsAll(names)) {
            names.forEach(
                column ->
                    cascade.parentPositions.add(
                        requireNonNull(parentColumns.get(column)).position));
          }
        }
        addDefinitions(cascade.parent, session, definitions);
      }
    }
  }

  private static String unquote(String name) {
    String quote = name.substring(0, 1);
    return name.length() > 1 && (quote.equals("`") || quote.equals("\""))
        ? name.substring(1, name.length() - 1).replace(quote + quote, quote)
        : name;
  }

  LoggedTable toLoggedTable() {
    if (obstacle != null) {
      return LoggedTable.ofObstacle(obstacle);
    }
    return new LoggedTable(
        columns.values().stream()
            .filter(BinlogColumn::isDecodable)
            .map(column -> column.name)
            .collect(toSet()),
        columns.values().stream()
            .map(column -> column.virtualSql)
            .filter(Objects::nonNull)
            .collect(toList()));
  }
}
