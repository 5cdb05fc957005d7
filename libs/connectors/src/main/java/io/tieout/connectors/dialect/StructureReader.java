package io.tieout.connectors.dialect;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.core.catalog.ColumnDefinition;
import io.tieout.core.plan.Column;
import io.tieout.core.result.StructureDifference.Category;
import io.tieout.core.structure.ColumnStructure;
import io.tieout.core.structure.KeyStructure;
import io.tieout.core.structure.TableStructure;
import io.tieout.core.structure.TypeCapacity;
import io.tieout.core.value.LogicalType;
import java.math.BigDecimal;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Reads a table's structure from the driver's metadata. An engine can override each part. */
public class StructureReader {
  protected final DatabaseSession session;
  protected final SqlDialect dialect;
  protected final TableName table;

  /** A column's type as {@link ColumnStructure} holds it. */
  protected static final class DeclaredType {
    final String text;
    final TypeCapacity capacity;

    public DeclaredType(String text, TypeCapacity capacity) {
      this.text = text;
      this.capacity = capacity;
    }
  }

  /** The state of a sequence. */
  protected static final class SequenceState {
    final BigDecimal nextValue;
    final BigDecimal min;
    final BigDecimal max;
    final boolean ascending;

    /** {@code row} has the next value, the minimum, the maximum and the increment. */
    public SequenceState(ResultSet row) throws SQLException {
      nextValue = row.getBigDecimal(1);
      min = row.getBigDecimal(2);
      max = row.getBigDecimal(3);
      ascending = row.getLong(4) >= 0;
    }
  }

  public StructureReader(DatabaseSession session, TableName table) {
    this.session = session;
    this.dialect = session.getDialect();
    this.table = table;
  }

  /** With {@code checkSequences}, this also reads the sequences and their columns' values. */
  public final TableStructure readStructure(boolean checkSequences) throws SQLException {
    List<Column> columns = session.describeColumns(table).readable;
    Map<String, DeclaredType> types = readTypes(columns);
    TableCatalog catalog = session.engine.openCatalog(session, table);
    List<ColumnStructure> structures = new ArrayList<>();
    for (ColumnDefinition column : catalog == null ? readDefinitions() : catalog.readColumns()) {
      DeclaredType type = types.get(column.name);
      if (type != null) {
        boolean sequenced =
            column.sequence != null
                || column.generation == ColumnDefinition.Generation.IDENTITY
                || column.generation == ColumnDefinition.Generation.AUTO_INCREMENT;
        boolean checked = checkSequences && type.capacity.kind.isNumber();
        structures.add(
            new ColumnStructure(
                column.name,
                type.text,
                type.capacity,
                column.nullable,
                sequenced,
                checked && column.sequence != null
                    ? findSequenceLag(column.sequence, column.name)
                    : null));
      }
    }
    List<KeyStructure> foreignKeys = readForeignKeys();
    List<KeyStructure> keys = new ArrayList<>(readIndexes(foreignKeys));
    keys.addAll(foreignKeys);
    return new TableStructure(structures, keys);
  }

  /** The type of each of {@code columns}, by its name. */
  protected Map<String, DeclaredType> readTypes(List<Column> columns) throws SQLException {
    Map<String, DeclaredType> types = new HashMap<>();
    for (Column column : columns) {
      boolean sized =
          column.size > 0
              && column.size < Integer.MAX_VALUE
              && (column.kind.isText()
                  || column.kind == LogicalType.BINARY
                  || column.kind == LogicalType.DECIMAL);
      String arguments =
          Stream.of(
                  sized ? column.size : null,
                  column.kind == LogicalType.INTEGER ? null : column.scale)
              .filter(Objects::nonNull)
              .map(String::valueOf)
              .collect(joining(","));
      types.put(
          column.name,
          new DeclaredType(
              column.typeName + (arguments.isEmpty() ? "" : "(" + arguments + ")"),
              TypeCapacity.of(column)));
    }
    return types;
  }

  /** Null if the engine's sequences cannot be read. */
  protected @Nullable SequenceState readSequence(String sequence) throws SQLException {
    return null;
  }

  /** The primary key, the unique keys and the other indexes. */
  protected List<KeyStructure> readIndexes(List<KeyStructure> foreignKeys) throws SQLException {
    List<String> primaryKey =
        session.listIndexedColumns(table).stream()
            .filter(column -> column.primaryKey)
            .map(column -> column.name)
            .collect(toList());
    Map<String, List<KeyStructure>> partsByIndex = new LinkedHashMap<>();
    try (ResultSet row =
        session
            .connection
            .getMetaData()
            .getIndexInfo(null, getSchemaOrNull(), table.name, false, true)) {
      while (row.next()) {
        // The row of table statistics has no index name.
        String name = row.getString("INDEX_NAME");
        if (name != null) {
          partsByIndex
              .computeIfAbsent(name, unused -> new ArrayList<>())
              .add(
                  KeyStructure.ofIndex(
                      row.getBoolean("NON_UNIQUE") ? Category.INDEX : Category.UNIQUE_KEY,
                      List.of(Objects.toString(row.getString("COLUMN_NAME"), "an expression")),
                      row.getString("FILTER_CONDITION") != null,
                      "",
                      false));
        }
      }
    }
    List<KeyStructure> indexes = mergeKeys(partsByIndex.values());
    if (!primaryKey.isEmpty()) {
      indexes.removeIf(
          index -> index.category == Category.UNIQUE_KEY && index.columns.equals(primaryKey));
      indexes.add(0, KeyStructure.ofIndex(Category.PRIMARY_KEY, primaryKey, false, "", false));
    }
    return indexes;
  }

  protected List<KeyStructure> readForeignKeys() throws SQLException {
    Map<String, List<KeyStructure>> partsByKey = new LinkedHashMap<>();
    // The n-th column 2 belongs to the n-th key, if keys have no names as on SQLite.
    Map<String, Integer> occurrences = new HashMap<>();
    try (ResultSet row =
        session.connection.getMetaData().getImportedKeys(null, getSchemaOrNull(), table.name)) {
      while (row.next()) {
        String referencedTable = row.getString("PKTABLE_NAME");
        String name = referencedTable + "/" + row.getString("FK_NAME") + "/";
        int occurrence = occurrences.merge(name + row.getInt("KEY_SEQ"), 1, Integer::sum);
        partsByKey
            .computeIfAbsent(name + occurrence, unused -> new ArrayList<>())
            .add(
                KeyStructure.ofForeignKey(
                    List.of(row.getString("FKCOLUMN_NAME")),
                    referencedTable,
                    List.of(row.getString("PKCOLUMN_NAME")),
                    KeyStructure.formatActions(
                        readAction(row, "DELETE_RULE"), readAction(row, "UPDATE_RULE")),
                    ""));
      }
    }
    return mergeKeys(partsByKey.values());
  }

  /** Merges each group of one-column keys, in column order, into one key. */
  protected static List<KeyStructure> mergeKeys(Collection<List<KeyStructure>> groups) {
    List<KeyStructure> keys = new ArrayList<>();
    for (List<KeyStructure> parts : groups) {
      KeyStructure first = parts.get(0);
      keys.add(
          new KeyStructure(
              first.category,
              parts.stream().flatMap(part -> part.columns.stream()).collect(toList()),
              first.referencedTable,
              parts.stream().flatMap(part -> part.referencedColumns.stream()).collect(toList()),
              first.clauses,
              parts.stream()
                  .map(part -> part.engineClauses)
                  .filter(clause -> !clause.isEmpty())
                  .distinct()
                  .collect(joining(" ")),
              first.implicit));
    }
    return keys;
  }

  private static String readAction(ResultSet row, String ruleColumn) throws SQLException {
    int rule = row.getInt(ruleColumn);
    Map<Integer, String> actions =
        Map.of(
            DatabaseMetaData.importedKeyCascade,
            "cascade",
            DatabaseMetaData.importedKeySetNull,
            "set null",
            DatabaseMetaData.importedKeySetDefault,
            "set default");
    return row.wasNull() ? "no action" : actions.getOrDefault(rule, "no action");
  }

  private List<ColumnDefinition> readDefinitions() throws SQLException {
    List<ColumnDefinition> columns = new ArrayList<>();
    try (ResultSet row =
        session.connection.getMetaData().getColumns(null, getSchemaOrNull(), table.name, "%")) {
      while (row.next()) {
        // The table's name is a pattern here.
        if (table.name.equals(row.getString("TABLE_NAME"))) {
          columns.add(
              new ColumnDefinition(
                  row.getString("COLUMN_NAME"),
                  row.getInt("NULLABLE") != DatabaseMetaData.columnNoNulls,
                  "YES".equals(row.getString("IS_AUTOINCREMENT"))
                      ? ColumnDefinition.Generation.AUTO_INCREMENT
                      : ColumnDefinition.Generation.NONE,
                  null));
        }
      }
    }
    return columns;
  }

  /** Values outside the sequence's range cannot collide with it. */
  private @Nullable String findSequenceLag(String sequence, String column) throws SQLException {
    SequenceState range = readSequence(sequence);
    if (range == null) {
      return null;
    }
    String query =
        String.format(
            "select %1$s(%2$s) from %3$s where %2$s between %4$s and %5$s",
            range.ascending ? "max" : "min",
            dialect.quote(column),
            dialect.quoteTable(table),
            range.min.toPlainString(),
            range.max.toPlainString());
    BigDecimal lastValue =
        session
            .queryRows(query, row -> Optional.ofNullable(row.getBigDecimal(1)))
            .get(0)
            .orElse(null);
    // Reading the sequence again after the column allows for concurrent inserts.
    BigDecimal nextValue = requireNonNull(readSequence(sequence)).nextValue;
    boolean behind =
        lastValue != null && lastValue.compareTo(nextValue) * (range.ascending ? 1 : -1) >= 0;
    return behind
        ? String.format(
            "a sequence that gives %s next although the column has reached %s",
            nextValue, lastValue)
        : null;
  }

  private @Nullable String getSchemaOrNull() {
    return table.schema.isEmpty() ? null : table.schema;
  }
}
