package io.tieout.historywriter.write;

import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.SqlExceptionClassifier;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.catalog.ColumnDefinition.Generation;
import io.tieout.core.catalog.ForeignKey;
import io.tieout.historywriter.stage.StagedRows;
import io.tieout.historywriter.table.AuxiliaryDdl;
import io.tieout.historywriter.table.TargetTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs INSERT, UPDATE and DELETE on a table such that each changes only the rows and columns that
 * it names. Generated columns are left to the database, and to {@link WriteVerifier}.
 */
public final class TargetStatements {
  private final TargetTable table;
  private final StagedRows staged;
  private final CascadeGuard cascadeGuard;
  private final TargetSession db;

  public TargetStatements(TargetTable table, StagedRows staged, TargetSession db) {
    this.table = table;
    this.staged = staged;
    this.cascadeGuard = new CascadeGuard(table, staged, db);
    this.db = db;
  }

  /**
   * Runs the statements for {@code changes}. Deletes run first, so that a key can replace one that
   * a case-insensitive collation treats as equal. A self-referencing foreign key can require
   * another order. {@code removesRows} is false if {@code deletes} only marks rows.
   */
  public void runInKeyOrder(
      ChangeCounts changes,
      boolean removesRows,
      TargetSession.Action deletes,
      TargetSession.Action updates,
      TargetSession.Action inserts)
      throws SQLException {
    boolean deletesLast =
        removesRows && changes.deletes > 0 && cascadeGuard.isDeletedRowReferenced();
    boolean insertsFirst =
        changes.inserts > 0
            && changes.updates + changes.overwrites > 0
            && cascadeGuard.isInsertedRowReferenced();
    List<TargetSession.Action> actions =
        new ArrayList<>(insertsFirst ? List.of(inserts, updates) : List.of(updates, inserts));
    actions.add(deletesLast ? actions.size() : 0, deletes);
    for (TargetSession.Action action : actions) {
      action.run();
    }
  }

  /** Returns the number of rows that join a staged row and meet {@code condition}. */
  public long updateRows(Map<String, String> values, String condition) throws SQLException {
    String match = staged.buildSameKey() + " and " + condition;
    Map<String, String> assignments = new LinkedHashMap<>(values);
    assignments
        .keySet()
        .removeAll(table.findColumnNames(definition -> !definition.generation.isUpdatable()));
    if (assignments.isEmpty()) {
      return countMatches(match);
    }
    boolean mayCascade = cascadeGuard.checkUpdate(assignments, match);
    // Only an explicit assignment suppresses ON UPDATE CURRENT_TIMESTAMP.
    for (String column :
        table.findColumnNames(definition -> definition.generation == Generation.ON_UPDATE)) {
      assignments.putIfAbsent(column, "t." + db.quote(column));
    }
    String update = db.buildUpdate(table.sql, "t", assignments, staged.aliasedTable, match);
    try {
      return mayCascade ? db.runWithoutHiddenCascades(update) : db.run(update);
    } catch (SQLException e) {
      if (!SqlExceptionClassifier.isUniqueViolation(e)) {
        throw e;
      }
      throw table.layout.buildError(
          "an update violates a unique key: "
              + SqlExceptionClassifier.extractReason(e).replaceFirst("\\.$", "")
              + ". The key is checked after each row, so this also happens when rows exchange values. In that case load a snapshot with `truncate: true` or, on PostgreSQL, make the constraint DEFERRABLE. Nothing was changed.");
    }
  }

  /** Returns the number of rows inserted. {@code from} is a FROM clause with its WHERE. */
  public long insertRows(Map<String, String> values, String from) throws SQLException {
    Map<String, String> assignments = new LinkedHashMap<>(values);
    assignments
        .keySet()
        .removeAll(table.findColumnNames(definition -> !definition.generation.isInsertable()));
    try {
      return runInsert(assignments, from);
    } catch (SQLException e) {
      Map<String, String> nulls = clearSelfReferences(e);
      if (!table.layout.writer.isInPlace() || !assignments.keySet().containsAll(nulls.keySet())) {
        throw e;
      }
      Map<String, String> references = new LinkedHashMap<>(assignments);
      references.keySet().retainAll(nulls.keySet());
      assignments.putAll(nulls);
      long rowCount = runInsert(assignments, from);
      updateRows(references, StagedRows.hasOp("I"));
      return rowCount;
    }
  }

  /** Deletes the rows staged as {@code D}, and returns their count. */
  public long deleteFlaggedRows() throws SQLException {
    cascadeGuard.checkDelete();
    String match = staged.buildMatch("D");
    String delete = db.buildDelete(table.sql, "t", staged.aliasedTable, match);
    if (cascadeGuard.getSelfReferences().isEmpty()) {
      return db.runWithoutHiddenCascades(delete);
    }
    // The update count excludes the staged rows that a cascade deleted first.
    long rowCountBefore = countMatches(match);
    try {
      db.runWithoutHiddenCascades(delete);
    } catch (SQLException e) {
      updateRows(clearSelfReferences(e), StagedRows.hasOp("D"));
      db.runWithoutHiddenCascades(delete);
    }
    return rowCountBefore - countMatches(match);
  }

  /** Returns the number of rows that met {@code scope}. {@code operation} is for error messages. */
  public long deleteRowsInScope(String scope, String operation) throws SQLException {
    cascadeGuard.checkDeleteInScope(scope, operation);
    // The update count excludes the rows that a cascade deleted first.
    long rowCount =
        cascadeGuard.getSelfReferences().isEmpty()
            ? 0
            : db.queryLong("select count(*) from " + table.sql + " where " + scope);
    String delete = "delete from " + table.sql + " where " + scope;
    try {
      return Math.max(rowCount, db.runWithoutHiddenCascades(delete));
    } catch (SQLException e) {
      // Clearing a reference could move a row out of the scope, hence the count.
      Map<String, String> nulls = clearSelfReferences(e);
      long expected = db.queryLong("select count(*) from " + table.sql + " where " + scope);
      db.run(
          nulls.keySet().stream()
              .map(column -> db.quote(column) + " = null")
              .collect(joining(", ", "update " + table.sql + " set ", " where " + scope)));
      if (db.runWithoutHiddenCascades(delete) != expected) {
        throw e;
      }
      return expected;
    }
  }

  private long runInsert(Map<String, String> assignments, String from) throws SQLException {
    boolean assignsIdentity =
        table.findColumnNames(definition -> definition.generation == Generation.IDENTITY).stream()
            .anyMatch(assignments::containsKey);
    return assignsIdentity
        ? db.insertWithIdentity(
            table.sql,
            modifier -> AuxiliaryDdl.buildInsert(db, table.sql, assignments, modifier, from))
        : db.run(staged.buildInsert(table.sql, assignments, from));
  }

  /**
   * Assignments of NULL that make the order of rows irrelevant to the table's foreign keys to
   * itself. Rethrows {@code error} unless that order may have caused it.
   */
  private Map<String, String> clearSelfReferences(SQLException error) throws SQLException {
    Map<String, String> nulls = new LinkedHashMap<>();
    if (db.isRowOrderViolation(error)) {
      List<String> nullable = table.findColumnNames(definition -> definition.nullable);
      for (ForeignKey key : cascadeGuard.getSelfReferences()) {
        key.columns.stream().filter(nullable::contains).forEach(name -> nulls.put(name, "null"));
      }
    }
    if (nulls.isEmpty()) {
      throw error;
    }
    return nulls;
  }

  private long countMatches(String match) throws SQLException {
    return db.queryLong(
        "select count(*) from " + table.sql + " t, " + staged.aliasedTable + " where " + match);
  }
}
