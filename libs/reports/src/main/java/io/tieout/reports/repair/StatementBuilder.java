package io.tieout.reports.repair;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.ScriptDialect;
import io.tieout.core.catalog.ColumnDefinition;
import io.tieout.core.catalog.ColumnDefinition.Generation;
import io.tieout.core.catalog.ForeignKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Writes statements that each touch one row, and the checks that abort the script. Every element of
 * a returned list is one check, in the sense of {@link ScriptDialect#buildCommit}.
 */
final class StatementBuilder {
  /** Renders the values of a statement. */
  interface Operands {
    /** With {@code isCompared}, the operand is for {@link ScriptDialect#buildEquality}. */
    String toOperand(RepairColumn column, @Nullable String value, boolean isCompared);
  }

  final RepairTarget target;
  private final ScriptDialect dialect;
  private final boolean byPrimaryKey;
  private final Operands literals;

  /** The rows are those that a repair wrote, and not those that a comparison read. */
  private final boolean isReverse;

  /** By the number of values in a row. */
  private final Map<Integer, String> insertPrefixes = new HashMap<>();

  StatementBuilder(RepairTarget target, boolean isReverse) {
    this.target = target;
    this.dialect = target.dialect;
    this.byPrimaryKey = !target.primaryKey.isEmpty();
    this.literals = (column, value, isCompared) -> target.dialect.toLiteral(value, column.target);
    this.isReverse = isReverse;
  }

  String buildStatement(RowWrite write) {
    return write.isInsert()
        ? buildInsertPrefix(write.to) + buildValues(write.to)
        : buildHead(write, literals) + buildWhere(write, literals);
  }

  /** An INSERT up to its rows. */
  String buildInsertPrefix(List<String> row) {
    return insertPrefixes.computeIfAbsent(
        row.size(),
        unused ->
            "insert "
                + dialect.getConflictClause()
                + "into "
                + target.sql
                + target.getColumns(row).stream()
                    .filter(column -> !column.isComputed())
                    .map(column -> column.sql)
                    .collect(joining(", ", " (", ") "))
                + dialect.getValuesClause()
                + " ");
  }

  String buildValues(List<String> row) {
    StringJoiner values = new StringJoiner(", ", "(", ")");
    for (RepairColumn column : target.getColumns(row)) {
      if (!column.isComputed()) {
        values.add(dialect.toLiteral(column.getValue(row), column.target));
      }
    }
    return values.toString();
  }

  /** An UPDATE or a DELETE up to its WHERE clause. */
  String buildHead(RowWrite write, Operands operands) {
    if (write.isDelete()) {
      return "delete " + getLimitClause() + "from " + target.sql;
    }
    List<RepairColumn> assigned = findAssignedColumns(write);
    StringJoiner assignments = new StringJoiner(", ");
    for (RepairColumn column : assigned) {
      assignments.add(
          column.sql + " = " + operands.toOperand(column, column.getValue(write.to), false));
    }
    // Only an explicit assignment suppresses ON UPDATE CURRENT_TIMESTAMP.
    for (ColumnDefinition column : target.definition.columns) {
      if (column.generation == Generation.ON_UPDATE && !hasColumn(assigned, column.name)) {
        assignments.add(dialect.quote(column.name) + " = " + dialect.quote(column.name));
      }
    }
    return "update "
        + dialect.getConflictClause()
        + getLimitClause()
        + target.sql
        + " set "
        + assignments;
  }

  String buildWhere(RowWrite write, Operands operands) {
    String condition = matchRow(write, operands);
    return " where " + (byPrimaryKey ? condition : dialect.buildRowFilter(target.sql, condition));
  }

  /** The condition that a row is the one that {@code change} deletes. */
  String matchDeletedRow(RowChange change) {
    return matchRow(new RowWrite(change, change.before, List.of()), literals);
  }

  /** The checks that no foreign key propagates {@code write} to other rows. */
  List<String> buildGuards(RowWrite write) {
    List<String> guards = new ArrayList<>();
    for (ForeignKey key : target.definition.referencingKeys) {
      if (!write.isInsert() && isPropagated(key, write)) {
        guards.add(assertUnreferenced(key, matchRow(write, literals), write.isDelete()));
      }
    }
    return guards;
  }

  /** The columns that an update assigns; none if it needs no statement. */
  List<RepairColumn> findAssignedColumns(RowWrite write) {
    List<RepairColumn> assigned = new ArrayList<>();
    for (RepairColumn column : target.columns) {
      if (!column.isComputed() && column.differs(write.from, write.to)) {
        assigned.add(column);
      }
    }
    return assigned;
  }

  private boolean isPropagated(ForeignKey key, RowWrite write) {
    return write.isDelete()
        ? key.propagatesDelete
        : key.propagatesUpdate
            && key.referencedColumns.stream()
                .anyMatch(
                    name ->
                        hasColumn(findAssignedColumns(write), name)
                            || mayBeRecomputed(name, write.change));
  }

  private static boolean hasColumn(List<RepairColumn> columns, String name) {
    return columns.stream().anyMatch(column -> column.definition.name.equals(name));
  }

  /** Verifies a written row, if a trigger or a generated column can alter it. */
  List<String> buildVerification(RowChange change) {
    if (!target.hasTriggers() && !target.hasComputedColumns) {
      return List.of();
    }
    List<String> triggers = target.definition.properties.triggers;
    List<RepairColumn> verified =
        target.columns.stream()
            .filter(column -> column.isStrict && dialect.canFindBy(column.target))
            .filter(column -> column.isComputed() || dialect.canCompare(column.target))
            .filter(
                column -> !column.isKey || change.isInsert() || ValueConverter.isExact(column.pair))
            .collect(toList());
    List<String> computed =
        verified.stream()
            .filter(RepairColumn::isComputed)
            .map(column -> column.definition.name)
            .collect(toList());
    if (verified.isEmpty() || (triggers.isEmpty() && computed.isEmpty())) {
      return List.of();
    }
    String condition = matchColumns(change, change.after, verified, literals);
    return List.of(
        dialect.assertTrue(
            "exists (select 1 from " + target.sql + " where " + condition + ")",
            "a written row does not equal the source. Check"
                + (computed.isEmpty() ? "" : " the generated columns " + computed)
                + (triggers.isEmpty() ? "" : " the triggers " + triggers)));
  }

  List<String> assertRowCount(long expected, String reason) {
    String condition = "(select count(*) from " + target.sql + ") = " + expected;
    return List.of(dialect.assertTrue(condition, reason));
  }

  /** A computed column that is not paired may change with any other. */
  private boolean mayBeRecomputed(String name, RowChange change) {
    return target.definition.columns.stream()
            .anyMatch(
                column -> column.name.equals(name) && column.generation == Generation.COMPUTED)
        && target.findColumns(List.of(name)).stream().allMatch(change::affects);
  }

  /** A self-reference does not prevent the row's deletion. */
  private String assertUnreferenced(ForeignKey key, String condition, boolean isDelete) {
    String columns = key.referencedColumns.stream().map(dialect::quote).collect(joining(", "));
    String referenced = "(select " + columns + " from " + target.sql + " where " + condition + ")";
    String where = matchReference(key, "t");
    if (isDelete && key.selfReferencing) {
      where += " and case when " + matchReference(key, "r") + " then 1 else 0 end = 0";
    }
    return dialect.assertTrue(
        "not exists (select 1 from " + key.table + " r, " + referenced + " t where " + where + ")",
        "the foreign key " + key.name + " would change rows of " + key.table);
  }

  private String matchReference(ForeignKey key, String referencedAlias) {
    StringJoiner equalities = new StringJoiner(" and ");
    for (int index = 0; index < key.columns.size(); index++) {
      String referenced = referencedAlias + "." + dialect.quote(key.referencedColumns.get(index));
      equalities.add("r." + dialect.quote(key.columns.get(index)) + " = " + referenced);
    }
    return equalities.toString();
  }

  /**
   * Without a primary key, all columns identify the row. With one, the overwritten columns must
   * still have the compared values, so that the script overwrites no later change.
   */
  private String matchRow(RowWrite write, Operands operands) {
    List<String> row = write.from;
    // The value of a computed column is not known once the script has changed the row.
    boolean isUntouched = row.equals(write.change.before);
    List<RepairColumn> matched =
        byPrimaryKey && !write.isDelete()
            ? findAssignedColumns(write)
            : new ArrayList<>(target.getColumns(row));
    matched.removeIf(column -> !isUntouched && column.isComputed());
    matched.removeIf(
        column ->
            (byPrimaryKey || !target.isPaired(column))
                && !(dialect.canCompare(column.target) && dialect.canFindBy(column.target)));
    matched.removeIf(column -> isReverse && byPrimaryKey && mayBeStoredInexactly(column, row));
    return matchColumns(write.change, row, matched, operands);
  }

  /** Only a strict column is verified to hold the value that a repair wrote. */
  private boolean mayBeStoredInexactly(RepairColumn column, List<String> row) {
    String value = column.getValue(row);
    return !column.isStrict
        && (column.isComputed()
            || target.hasTriggers()
            || (value != null && !dialect.canStore(value, column.target)));
  }

  private String matchColumns(
      RowChange change, List<String> row, List<RepairColumn> columns, Operands operands) {
    StringJoiner conditions = new StringJoiner(" and ");
    for (RepairColumn column : target.primaryKey) {
      conditions.add(matchValue(change, column, column.getValue(row), operands));
    }
    for (RepairColumn column : columns) {
      if (!target.primaryKey.contains(column)) {
        conditions.add(matchValue(change, column, column.getValue(row), operands));
      }
    }
    return conditions.toString();
  }

  private String matchValue(
      RowChange change, RepairColumn column, @Nullable String value, Operands operands) {
    boolean isPrimary = target.primaryKey.contains(column);
    if (value != null) {
      String operand = operands.toOperand(column, value, !isPrimary);
      return isPrimary
          ? column.sql + " = " + operand
          : dialect.buildEquality(column.sql, column.target, operand);
    }
    // An update's key is the source's, and a file's empty cell equals empty text too.
    boolean isSourceKey = column.isKey && !change.isInsert() && !change.isDelete();
    if (isSourceKey && column.pair.source.hasCells() && column.target.kind.isText()) {
      return String.format(
          "(%s is null or %s)",
          column.sql,
          dialect.buildEquality(column.sql, column.target, operands.toOperand(column, "", true)));
    }
    if (isPrimary && !change.isInsert()) {
      // SQLite lets any number of rows have it.
      throw SqlReport.createError(
          "a row has NULL in `"
              + column.target.name
              + "` of the primary key, so a statement could reach other rows too.");
    }
    return column.sql + " is null";
  }

  private String getLimitClause() {
    return byPrimaryKey ? "" : dialect.getTopClause();
  }
}
