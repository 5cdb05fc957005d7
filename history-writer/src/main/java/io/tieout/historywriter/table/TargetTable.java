package io.tieout.historywriter.table;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dataset.TableFinder;
import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.connectors.dialect.TableCatalog;
import io.tieout.connectors.dialect.TableColumns;
import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.connectors.sql.SqlText;
import io.tieout.core.catalog.ColumnDefinition;
import io.tieout.core.catalog.ColumnDefinition.Generation;
import io.tieout.core.catalog.ForeignKey;
import io.tieout.core.catalog.TableProperties;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Target;
import io.tieout.core.job.Target.MetadataColumn;
import io.tieout.core.job.Target.Writer;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.plan.UnreadableColumns;
import io.tieout.core.value.LogicalType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The current definition of a table that a load writes. */
public final class TargetTable {
  public final TargetLayout layout;
  public final TableName name;
  public final String sql;
  /** Empty if the table does not exist. */
  public final List<Column> columns;
  /** Whether column-level grants hide other columns. */
  public final boolean hasUnreadableColumns;

  private final TargetSession db;
  private @Nullable List<ColumnDefinition> columnDefinitions;
  private @Nullable List<ForeignKey> referencingKeys;
  private @Nullable TableProperties properties;
  private @Nullable Boolean isView;

  private TargetTable(TargetLayout layout, TableName name, TableColumns columns, TargetSession db) {
    this.layout = layout;
    this.name = name;
    this.sql = db.quoteTable(name);
    this.columns = columns.readable;
    this.hasUnreadableColumns =
        columns.unreadable.hasUnlisted || !columns.unreadable.names.isEmpty();
    this.db = db;
  }

  public static TargetTable inspect(TargetLayout layout, TargetSession db) throws SQLException {
    TableName name = resolveName(layout.table, db);
    TableColumns columns =
        db.session.hasTable(name)
            ? db.session.describeColumns(name)
            : new TableColumns(List.of(), UnreadableColumns.NONE);
    TargetTable table = new TargetTable(layout, name, columns, db);
    return DbtColumns.isSnapshotTable(table)
        ? new TargetTable(layout.withDbtNames(), name, columns, db)
        : table;
  }

  /** The history table beside a target, if its job names one. */
  public static Optional<TargetTable> inspectHistory(Target target, TargetSession db)
      throws SQLException {
    Optional<TargetLayout> log = TargetLayout.ofHistory(target);
    return log.isPresent() ? Optional.of(inspect(log.get(), db)) : Optional.empty();
  }

  /** The table's name, whether it exists or not. Takes no lock on it. */
  public static TableName resolveName(SourceText nameText, TargetSession db) throws SQLException {
    Optional<TableName> existing = TableFinder.findTable(nameText.text, nameText, db.session);
    return existing.isPresent() ? existing.get() : resolveNewName(nameText, db);
  }

  public static TableName resolveNewName(SourceText nameText, TargetSession db)
      throws SQLException {
    QualifiedName name = QualifiedName.parse(nameText.text);
    if (name == null || name.size() > 2) {
      throw nameText.toError(
          "`" + nameText + "` is not a name of the form `name` or `schema.name`.");
    }
    return db.resolveNewName(name);
  }

  public boolean exists() {
    return !columns.isEmpty();
  }

  public TableProperties getProperties() throws SQLException {
    if (properties == null) {
      properties = openCatalog().readProperties();
    }
    return properties;
  }

  public boolean isView() throws SQLException {
    if (isView == null) {
      isView = db.session.isView(name);
    }
    return isView;
  }

  /** Rejects a view whose base tables' foreign keys and triggers cannot be checked. */
  void requireKnownBaseTables() throws SQLException {
    if (!openCatalog().canResolveViews() && isView()) {
      throw layout.buildError(
          "it is a view, and the foreign keys and triggers of its base tables cannot be checked. Load the base table instead; the target's `where` selects a part of it.");
    }
  }

  public List<ForeignKey> getReferencingKeys() throws SQLException {
    if (referencingKeys == null) {
      referencingKeys = openCatalog().readReferencingKeys();
    }
    return referencingKeys;
  }

  /** False only if no foreign key references any of the columns. */
  public boolean mayBeReferenced(Collection<String> columnNames) throws SQLException {
    return openCatalog().mayBeReferenced(columnNames);
  }

  /** The names of the columns whose definitions pass a test. */
  public List<String> findColumnNames(Predicate<ColumnDefinition> predicate) throws SQLException {
    return getColumnDefinitions().stream()
        .filter(predicate)
        .map(definition -> definition.name)
        .collect(toList());
  }

  public Generation getGeneration(String columnName) throws SQLException {
    return getColumnDefinitions().stream()
        .filter(definition -> definition.name.equals(columnName))
        .map(definition -> definition.generation)
        .findFirst()
        .orElse(Generation.NONE);
  }

  private List<ColumnDefinition> getColumnDefinitions() throws SQLException {
    if (columnDefinitions == null) {
      columnDefinitions = openCatalog().readColumns();
    }
    return columnDefinitions;
  }

  private TableCatalog openCatalog() throws SQLException {
    return requireNonNull(db.session.engine.openCatalog(db.session, name));
  }

  /** Returns the non-metadata column that matches each of {@code names}; null where none does. */
  public List<Column> matchColumns(List<String> names) {
    List<Column> dataColumns = new ArrayList<>(columns);
    layout.metadataNames.values().forEach(name -> findColumn(name).ifPresent(dataColumns::remove));
    return Arrays.stream(IdentifierMatcher.pairNames(names, Column.getNames(dataColumns)))
        .mapToObj(index -> index < 0 ? null : dataColumns.get(index))
        .collect(toList());
  }

  @Nullable Column matchColumn(String name) {
    return matchColumns(List.of(name)).get(0);
  }

  public Optional<Column> findColumn(String name) {
    return Optional.of(IdentifierMatcher.indexOf(name, Column.getNames(columns)))
        .filter(index -> index >= 0)
        .map(columns::get);
  }

  public Optional<Column> findMetadataColumn(MetadataColumn column) {
    return Optional.ofNullable(layout.metadataNames.get(column)).flatMap(this::findColumn);
  }

  /** Throws if the table lacks {@code column}. */
  public Column getMetadataColumn(MetadataColumn column) {
    return findMetadataColumn(column)
        .orElseThrow(
            () ->
                layout.table.toError(
                    "`"
                        + layout.table
                        + "` has no column `"
                        + layout.metadataNames.get(column)
                        + "`."));
  }

  public String quoteMetadataColumn(MetadataColumn column) {
    return db.quote(getMetadataColumn(column).name);
  }

  /** Returns the columns without the invisible ones that Tieout adds for its indexes. */
  public List<Column> getUserColumns() {
    return columns.stream()
        .filter(column -> !List.of("tieout_current", "tieout_row_id").contains(column.name))
        .collect(toList());
  }

  /** Maps the name of {@code column} to {@code sql} in {@code values}, if the table has it. */
  public void putMetadata(Map<String, String> values, MetadataColumn column, String sql) {
    findMetadataColumn(column).ifPresent(metadataColumn -> values.put(metadataColumn.name, sql));
  }

  /** Adds the next value of the generated key's sequence to a new row's {@code values}. */
  public void putGeneratedKey(Map<String, String> values) throws SQLException {
    Target.GeneratedKey generated = layout.generatedKey;
    if (generated != null && generated.sequence != null) {
      values.put(
          findColumn(generated.column.text).orElseThrow().name,
          db.getDdl().buildNextValue(resolveNewName(generated.sequence, db)));
    }
  }

  /** Refuses the run unless a statement affected the {@code expected} number of rows. */
  public void requireRowCount(long expected, long actual) throws SQLException {
    if (actual != expected) {
      throw layout.buildError(
          String.format(
              "a statement affected %s rows, expected %s: concurrent write or duplicate key.%s Nothing was changed.",
              actual, expected, describeSideEffects()));
    }
  }

  /** Names the triggers and child tables, which can change a statement's effect; empty if none. */
  public String describeSideEffects() throws SQLException {
    List<String> triggers = getProperties().triggers;
    List<String> children = getProperties().childTables;
    return (triggers.isEmpty() ? "" : " Check its triggers " + triggers + ".")
        + (children.isEmpty() ? "" : " Check the tables that inherit from it, " + children + ".");
  }

  /** Returns the condition that a row is current. Not valid for the writer {@code insert}. */
  public String buildIsCurrent(String alias) {
    if (layout.writer == Writer.SCD2) {
      return alias + quoteMetadataColumn(MetadataColumn.IS_CURRENT) + " = " + toBooleanSql(true);
    }
    return findMetadataColumn(MetadataColumn.CHANGE_TYPE).isPresent()
        ? String.format(
            "(%1$s is null or %1$s <> 'D')",
            alias + quoteMetadataColumn(MetadataColumn.CHANGE_TYPE))
        : "1 = 1";
  }

  /** Returns the target's {@code where} as a condition, with its variables bound. */
  public String buildScope(LoadSpec spec) {
    SourceText where = spec.target.where;
    return where == null
        ? "1 = 1"
        : "(" + new SqlText(db.getDialect(), spec.variables).bindVariables(where) + ")";
  }

  public String toBooleanSql(boolean value) {
    return findMetadataColumn(MetadataColumn.IS_CURRENT).orElseThrow().kind == LogicalType.BOOLEAN
        ? db.getDialect().toBooleanLiteral(value)
        : value ? "1" : "0";
  }

  /** A query for the current rows that meet a condition. */
  public String selectCurrent(List<Column> keys, String condition) {
    return layout.writer == Writer.INSERT
        ? selectLatest(keys, "1 = 1", condition)
        : String.format(
            "select %s from %s where %s and %s", listColumns(), sql, buildIsCurrent(""), condition);
  }

  /**
   * Returns a query for each key's last log entry that meets {@code entryFilter}, unless it is a
   * delete.
   */
  public String selectLatest(List<Column> keys, String entryFilter, String condition) {
    String type = quoteMetadataColumn(MetadataColumn.CHANGE_TYPE);
    String key =
        keys.stream()
            .flatMap(
                column -> db.getDialect().buildGrouping(db.quote(column.name), column).stream())
            .collect(joining(", "));
    String time = quoteMetadataColumn(MetadataColumn.CHANGE_TIME);
    String ranked =
        String.format(
            "select %s, row_number() over (partition by %s order by %s desc, case when %s = 'B' then 1 else 0 end) tieout_place from %s l where %s",
            listColumns(), key, time, type, sql, entryFilter);
    return String.format(
        "select * from (%s) %s where tieout_place = 1 and %s <> 'D' and %s",
        ranked, db.quote(name.name), type, condition);
  }

  /** Unlike {@code *}, this includes invisible columns. */
  public String listColumns() {
    return columns.stream().map(column -> db.quote(column.name)).collect(joining(", "));
  }
}
