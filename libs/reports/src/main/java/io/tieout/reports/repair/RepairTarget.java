package io.tieout.reports.repair;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.EngineRegistry;
import io.tieout.connectors.dialect.RepairDialect;
import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.core.catalog.InternalTables;
import io.tieout.core.catalog.TableDefinition;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Rule;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.RepairScriptSpec;
import io.tieout.core.result.Difference;
import io.tieout.reports.CellText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The table that a script writes, validated so that each statement matches only its row. */
final class RepairTarget {
  private static final String NO_DEFINITION =
      "this run did not record the target's foreign keys, triggers and generated columns. Run the comparison again.";
  private static final int SHOWN_VALUE_LENGTH = 60;

  final RepairScriptSpec repair;
  final ScriptDialect dialect;
  final TableDefinition definition;
  final String sql;
  final List<RepairColumn> columns;
  /** Empty unless a primary key among the paired columns identifies every row. */
  final List<RepairColumn> primaryKey;
  /** The comparison did not see all of its rows. */
  final boolean isFiltered;

  final boolean hasComputedColumns;

  /** The paired columns, then those that only a deleted row has values of. */
  private final List<RepairColumn> allColumns;

  RepairTarget(RepairScriptSpec repair) {
    this.repair = repair;
    this.dialect = createDialect(repair);
    if (repair.definition == null) {
      throw SqlReport.createError(NO_DEFINITION);
    }
    this.definition = repair.definition;
    this.sql = repair.table.sql;
    this.columns =
        IntStream.range(0, repair.mapping.pairs.size())
            .mapToObj(index -> new RepairColumn(repair, definition, index))
            .collect(toList());
    List<RepairColumn> keyColumns =
        columns.stream()
            .filter(column -> repair.primaryKey.contains(column.target.name))
            .collect(toList());
    // A primary key does not cover the tables that inherit from its table.
    boolean isUnique =
        keyColumns.size() == repair.primaryKey.size()
            && definition.properties.childTables.isEmpty();
    this.primaryKey = isUnique ? keyColumns : List.of();
    this.isFiltered = repair.table.filtered || definition.properties.rowSecurity;
    this.hasComputedColumns = columns.stream().anyMatch(RepairColumn::isComputed);
    this.allColumns = new ArrayList<>(columns);
    requireScriptable();
  }

  RepairDialect getRepairDialect() {
    return dialect
        .findRepairDialect()
        .orElseThrow(
            () ->
                new UserErrorException(
                    "Cannot repair "
                        + sql
                        + ": the target must be PostgreSQL, MariaDB or MySQL, not "
                        + repair.engine
                        + ". `tieout run --format sql` writes a script for it."));
  }

  boolean hasTriggers() {
    return !definition.properties.triggers.isEmpty();
  }

  /** The columns that {@code row} has values of. */
  List<RepairColumn> getColumns(List<String> row) {
    return row.size() == columns.size() ? columns : allColumns;
  }

  boolean isPaired(RepairColumn column) {
    return column.index < columns.size();
  }

  /** The quoted names of the columns that store values and that the comparison did not read. */
  List<String> listUnpairedColumns() {
    return definition.columns.stream()
        .filter(
            column ->
                column.generation.isInsertable() && findColumns(List.of(column.name)).isEmpty())
        .map(column -> dialect.quote(column.name))
        .collect(toList());
  }

  /** Sets the types of the columns of {@link #listUnpairedColumns}. */
  void setUnpairedColumns(List<Column> types) {
    allColumns.subList(columns.size(), allColumns.size()).clear();
    for (Column type : types) {
      allColumns.add(
          new RepairColumn(
              repair,
              definition,
              allColumns.size(),
              new ColumnPair(type, type, Rule.none(type.name)),
              dialect.quote(type.name)));
    }
  }

  /** Those of the named columns that are paired, in the order of the names. */
  List<RepairColumn> findColumns(List<String> names) {
    return names.stream()
        .flatMap(name -> columns.stream().filter(column -> column.definition.name.equals(name)))
        .collect(toList());
  }

  /** Throws if no statement could resolve the difference. */
  RowChange convertDifference(Difference row) {
    List<String> before = new ArrayList<>();
    List<String> after = new ArrayList<>();
    int keyCount = repair.mapping.keyCount;
    for (RepairColumn column : columns) {
      int valueIndex = column.index - keyCount;
      boolean isWritten =
          row.op == Difference.Op.I || (!column.isKey && row.changed.contains(valueIndex));
      String oldValue = null;
      if (row.op != Difference.Op.I) {
        oldValue = getCell(row, row.target, column);
        // An update carries only the source's representation of its key.
        if (column.isKey && row.op == Difference.Op.U) {
          oldValue = column.conversion.apply(oldValue);
        }
        before.add(oldValue);
      }
      if (row.op != Difference.Op.D) {
        after.add(isWritten ? convertValue(getCell(row, row.source, column), column) : oldValue);
      }
    }
    RowChange change = new RowChange(before, after);
    if (row.op == Difference.Op.U) {
      requireUpdatable(change);
    }
    return change;
  }

  private @Nullable String getCell(
      Difference row, @Nullable List<String> side, RepairColumn column) {
    return column.isKey
        ? row.key.get(column.index)
        : requireNonNull(side).get(column.index - repair.mapping.keyCount);
  }

  private @Nullable String convertValue(@Nullable String sourceValue, RepairColumn column) {
    String value = column.conversion.apply(sourceValue);
    if (sourceValue != null
        && value != null
        && column.isStrict
        && (column.conversion.dropsTime(sourceValue) || !dialect.canStore(value, column.target))) {
      throw SqlReport.createError(
          String.format(
              "the target's column `%s` (%s) cannot hold the value %s exactly.",
              column.definition.name,
              column.target.typeName,
              CellText.formatValue(sourceValue, SHOWN_VALUE_LENGTH)));
    }
    return value;
  }

  /** A computed column can change only if a non-computed column changes too. */
  private void requireUpdatable(RowChange change) {
    List<RepairColumn> changed = columns.stream().filter(change::affects).collect(toList());
    boolean onlyComputed = changed.stream().allMatch(RepairColumn::isComputed);
    for (RepairColumn column : changed) {
      if (column.isComputed() ? onlyComputed : !column.definition.generation.isUpdatable()) {
        throw SqlReport.createError(
            "a row differs in `"
                + column.definition.name
                + "`, which the target generates and no UPDATE can assign. Exclude that column.");
      }
    }
  }

  private void requireScriptable() {
    if (InternalTables.isReservedIdentifier(sql)) {
      throw SqlReport.createError(
          sql + " is one of Tieout's own tables, which record what was applied to that database.");
    }
    if (!definition.properties.transactional) {
      throw SqlReport.createError(
          "changes to "
              + sql
              + " could not be rolled back. It needs a transactional engine, such as InnoDB.");
    }
    if (primaryKey.isEmpty() && isFiltered) {
      throw SqlReport.createError(
          "the target has a `where` or a row-level security policy, and no primary key among the compared columns that covers all of its rows, so a statement could reach a row outside it.");
    }
    boolean hasUpdates = repair.mapping.significantCount > repair.mapping.keyCount;
    for (RepairColumn column : primaryKey.isEmpty() ? columns : primaryKey) {
      if (!dialect.canFindBy(column.target)) {
        throw SqlReport.createError(
            String.format(
                "rows would have to be found by `%s`, whose values %s can represent in several ways.",
                column.target.name, repair.engine));
      }
      if (hasUpdates && column.isKey && !ValueConverter.isExact(column.pair)) {
        throw SqlReport.createError(
            "the target may represent the key `"
                + column.target.name
                + "` differently from the source, because of its type or its rule.");
      }
    }
  }

  private static ScriptDialect createDialect(RepairScriptSpec repair) {
    if (repair.engineId == null) {
      throw SqlReport.createError(NO_DEFINITION);
    }
    ScriptDialect dialect = EngineRegistry.getEngine(repair.engineId).createScriptDialect();
    if (dialect == null) {
      throw SqlReport.createError(
          "the target is " + repair.engine + ", whose literal syntax is not supported.");
    }
    return dialect;
  }
}
