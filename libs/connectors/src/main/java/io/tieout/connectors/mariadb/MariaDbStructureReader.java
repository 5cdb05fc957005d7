package io.tieout.connectors.mariadb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.StructureReader;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.plan.Column;
import io.tieout.core.result.StructureDifference.Category;
import io.tieout.core.structure.KeyStructure;
import io.tieout.core.value.LogicalType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a table's structure with statements that need only SELECT on it. */
final class MariaDbStructureReader extends StructureReader {
  private static final Pattern ACTIONS =
      Pattern.compile("\\)(?: ON DELETE ([A-Z ]+?))?(?: ON UPDATE ([A-Z ]+))?,?$");

  private final Set<String> foreignKeyNames = new HashSet<>();

  MariaDbStructureReader(DatabaseSession session, TableName table) {
    super(session, table);
  }

  @Override
  protected Map<String, DeclaredType> readTypes(List<Column> columns) throws SQLException {
    Map<String, MariaDbDeclaredType> declared = new HashMap<>();
    session
        .queryRows(
            "show full columns from " + dialect.quoteTable(table),
            row ->
                Map.entry(
                    row.getString("Field"),
                    new MariaDbDeclaredType(row.getString("Type"), row.getString("Collation"))))
        .forEach(entry -> declared.put(entry.getKey(), entry.getValue()));
    Map<String, DeclaredType> types = new HashMap<>();
    for (Column column : columns) {
      MariaDbDeclaredType type = requireNonNull(declared.get(column.name));
      // The catalog shows JSON as the LONGTEXT that it is an alias of.
      types.put(
          column.name,
          new DeclaredType(
              column.kind == LogicalType.JSON ? "json" : type.formatType(),
              type.getCapacity(column)));
    }
    return types;
  }

  /**
   * The first value that is not cached: a sequence that is behind by less than its cache passes.
   */
  @Override
  protected SequenceState readSequence(String sequence) throws SQLException {
    return session
        .queryRows(
            "select next_not_cached_value, minimum_value, maximum_value, increment from "
                + sequence,
            SequenceState::new)
        .get(0);
  }

  @Override
  protected List<KeyStructure> readIndexes(List<KeyStructure> foreignKeys) throws SQLException {
    Map<String, List<KeyStructure>> partsByIndex = new LinkedHashMap<>();
    session
        .queryRows(
            "show index from " + dialect.quoteTable(table),
            row -> Map.entry(row.getString("Key_name"), readIndexColumn(row)))
        .forEach(
            part ->
                partsByIndex
                    .computeIfAbsent(part.getKey(), unused -> new ArrayList<>())
                    .add(part.getValue()));
    List<KeyStructure> indexes = new ArrayList<>();
    partsByIndex.forEach(
        (name, parts) -> {
          KeyStructure index = mergeKeys(List.of(parts)).get(0);
          // InnoDB names such an index after its constraint, or else after its first column.
          boolean implicit =
              index.category == Category.INDEX
                  && (foreignKeyNames.contains(name)
                      || name.matches(Pattern.quote(index.columns.get(0)) + "(_\\d+)?"))
                  && foreignKeys.stream().anyMatch(key -> key.columns.equals(index.columns));
          indexes.add(
              KeyStructure.ofIndex(
                  index.category, index.columns, false, index.engineClauses, implicit));
        });
    return indexes;
  }

  private static KeyStructure readIndexColumn(ResultSet row) throws SQLException {
    Category category =
        row.getString("Key_name").equals("PRIMARY")
            ? Category.PRIMARY_KEY
            : row.getBoolean("Non_unique") ? Category.INDEX : Category.UNIQUE_KEY;
    String method = row.getString("Index_type").toLowerCase(Locale.ROOT);
    String prefixLength = row.getString("Sub_part");
    int position = row.getInt("Seq_in_index");
    String clauses =
        (method.equals("btree") ? "" : " using " + method)
            + (prefixLength == null ? "" : " prefix of " + prefixLength + " in " + position)
            + ("D".equals(row.getString("Collation")) ? " descending in " + position : "");
    return KeyStructure.ofIndex(
        category,
        List.of(Objects.toString(row.getString("Column_name"), "an expression")),
        false,
        clauses.strip(),
        false);
  }

  /** {@code referential_constraints} is empty for an account that can only SELECT. */
  @Override
  protected List<KeyStructure> readForeignKeys() throws SQLException {
    String definition =
        session
            .queryRows("show create table " + dialect.quoteTable(table), row -> row.getString(2))
            .get(0);
    Map<String, List<KeyStructure>> partsByKey = new TreeMap<>();
    session
        .queryRows(
            "select constraint_name, column_name, referenced_table_name, referenced_column_name from information_schema.key_column_usage where referenced_table_name is not null and "
                + dialect.matchTable(table, "table_schema", "table_name")
                + " order by ordinal_position",
            row ->
                Map.entry(
                    row.getString(1),
                    KeyStructure.ofForeignKey(
                        List.of(row.getString(2)),
                        row.getString(3),
                        List.of(row.getString(4)),
                        parseActions(definition, row.getString(1)),
                        "")))
        .forEach(
            part ->
                partsByKey
                    .computeIfAbsent(part.getKey(), unused -> new ArrayList<>())
                    .add(part.getValue()));
    foreignKeyNames.addAll(partsByKey.keySet());
    return mergeKeys(partsByKey.values());
  }

  /**
   * ANSI_QUOTES and {@code sql_quote_show_create} determine how {@code definition} quotes a name.
   */
  private String parseActions(String definition, String constraint) {
    List<String> prefixes =
        Stream.of(
                dialect.quote(constraint), '"' + constraint.replace("\"", "\"\"") + '"', constraint)
            .map(name -> "  CONSTRAINT " + name + " FOREIGN KEY")
            .collect(toList());
    return definition
        .lines()
        .filter(line -> prefixes.stream().anyMatch(line::startsWith))
        .map(ACTIONS::matcher)
        .filter(Matcher::find)
        .map(
            actions ->
                KeyStructure.formatActions(
                    Objects.toString(actions.group(1), "restrict").toLowerCase(Locale.ROOT),
                    Objects.toString(actions.group(2), "restrict").toLowerCase(Locale.ROOT)))
        .findFirst()
        .orElse("");
  }
}
