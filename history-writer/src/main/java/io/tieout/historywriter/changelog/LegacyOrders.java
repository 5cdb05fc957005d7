package io.tieout.historywriter.changelog;

import static io.tieout.historywriter.stage.StagingTable.KEY_HASH;
import static io.tieout.historywriter.stage.StagingTable.KEY_ID;
import static io.tieout.historywriter.stage.StagingTable.OP;
import static io.tieout.historywriter.stage.StagingTable.ORDER;

import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.load.LoadColumn.Role;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.plan.Column;
import io.tieout.core.result.Difference;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.historywriter.stage.KeyHasher;
import io.tieout.historywriter.stage.SpooledInsert;
import io.tieout.historywriter.stage.StagedRows;
import io.tieout.historywriter.stage.StagingTable;
import io.tieout.historywriter.table.LoadHistoryTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Migrates the table {@code tieout_applied_TARGET} of release 0.1. It stores each applied row's
 * order and key hash but no log name, so each log takes the rows that match its own.
 */
final class LegacyOrders {
  /** Release 0.1 stored no key hash for a {@code T}, nor for a removal that the writer skipped. */
  private static final String IS_SAME_ROW =
      String.format(
          "coalesce(a.%1$s, case when s.%2$s then s.%1$s else '-' end) = s.%1$s",
          KEY_HASH, StagingTable.hasOp("TBDX"));

  private final LogRunContext run;
  private final TargetSession db;
  private final String legacy;

  LegacyOrders(LogRunContext run) {
    this.run = run;
    this.db = run.db;
    this.legacy = db.quoteTable(run.loadHistory.getAppliedTableName());
  }

  /** Release 0.1 could not name a log, so a named one is new. */
  static boolean mayHoldLog(LoadSpec spec, LoadHistoryTable loadHistory, TargetSession db)
      throws SQLException {
    TableName table = loadHistory.getAppliedTableName();
    return !spec.isLogNameExplicit
        && db.session.hasTable(table)
        && OrderColumn.isSameKind(db.quoteTable(table), spec.columns.get(0).column, db);
  }

  /** The migration cannot drop the table, because DDL would commit its transaction. */
  static void dropIfEmpty(LoadHistoryTable loadHistory, TargetSession db) throws SQLException {
    TableName table = loadHistory.getAppliedTableName();
    if (db.session.hasTable(table) && !db.hasRows(db.quoteTable(table))) {
      db.dropTable(table);
    }
  }

  /** For a log's first run, in which every row is staged. Unstages the rows that were applied. */
  void migrate(StagedRows rows, String scope) throws SQLException {
    String overlap = run.joinStagedWith(legacy);
    boolean hasSameRows = db.hasRows(overlap + " and " + IS_SAME_ROW);
    BigDecimal conflict = run.findMinStaged(overlap + " and not (" + IS_SAME_ROW + ")");
    if (hasSameRows && conflict != null) {
      throw run.buildReuseRefusal(conflict, "reuses the order of an applied row");
    }
    Set<String> jobNames = run.loadHistory.findJobNames();
    if (!hasSameRows && (conflict != null || !jobNames.contains(run.spec.job))) {
      // A restarted log or another one: all its rows are new.
      return;
    }
    requireAppliedState(rows, scope);
    BigDecimal firstInLog = run.order.findMin(run.staged);
    run.applied.insertStaged(overlap, run.reader, null);
    db.run(db.buildDelete(run.staged, "s", legacy + " a", LogRunContext.buildSameOrder("s", "a")));
    db.run(
        db.buildDelete(
            legacy, "l", run.applied.sql + " a", LogRunContext.buildSameOrder("l", "a")));
    copyAsPruned();
    // Any other row may belong to a log that has not been migrated yet.
    BigDecimal lastUnclaimed = run.order.findMax(legacy);
    if (jobNames.size() == 1
        && lastUnclaimed != null
        && (firstInLog == null || lastUnclaimed.compareTo(firstInLog) < 0)) {
      db.run("delete from " + legacy);
    }
  }

  /** Release 0.1 stored no content hash, so each key's last row is verified against the target. */
  private void requireAppliedState(StagedRows rows, String scope) throws SQLException {
    String isLastForKey =
        String.format(
            "%1$s and not exists (select 1 from %2$s n where n.%4$s = s.%4$s and n.%5$s > s.%5$s)"
                + " and not exists (select 1 from %3$s n where n.%6$s = s.%6$s and n.%5$s > s.%5$s and n.%7$s)",
            run.joinStagedWith(legacy),
            legacy,
            run.staged,
            KEY_HASH,
            ORDER,
            StagingTable.KEY_ID,
            StagingTable.hasOp(run.getDecidingTypes()));
    String setsKey = " and s." + StagingTable.hasOp("IUAR");
    String sameKey = " and " + rows.buildSameKey();
    String sameValues =
        rows.buildSameValues(rows.getColumns(Role.TRACKED, Role.OVERWRITTEN), "t", "s");
    String differs = sameKey + " and not (" + sameValues + ")";
    List<String> mismatches = new ArrayList<>();
    mismatches.add(rows.selectCurrent() + ", " + isLastForKey + setsKey + differs);
    if (run.spec.appliesOp(Difference.Op.I)) {
      // A later row without a key hash may be a T that deleted the key.
      BigDecimal lastPattern = run.order.findMax(legacy + " where " + KEY_HASH + " is null");
      String isLater =
          lastPattern == null ? "" : " and s." + ORDER + " > " + run.order.toSql(lastPattern);
      String isMissing =
          " and not exists (select 1 from " + rows.selectCurrent() + " where 1 = 1" + sameKey + ")";
      mismatches.add(isLastForKey + setsKey + isLater + isMissing);
    }
    if (run.spec.appliesOp(Difference.Op.D)) {
      String removesKey = " and " + StagedRows.hasOp("BDX");
      mismatches.add(rows.selectCurrent(scope) + ", " + isLastForKey + removesKey + sameKey);
    }
    for (String from : mismatches) {
      run.rejectIfPresent(
          run.findMinStaged(from),
          "has an order that release 0.1 applied, but does not match the target's current row");
    }
  }

  private void copyAsPruned() throws SQLException {
    Column order = OrderColumn.readColumn(legacy, db);
    try (SpooledInsert insert = new SpooledInsert()) {
      Row pruned = new Row();
      String orderSql = db.getDialect().toSelected(ORDER, order);
      db.session.streamRows(
          "select " + orderSql + ", " + KEY_HASH + " from " + legacy,
          List.of(order.kind, LogicalType.TEXT),
          row -> {
            String keyHash = row.render(1, LogicalType.TEXT);
            pruned.clear();
            pruned.addCell(row, 0);
            pruned.addInteger(keyHash == null ? 0 : KeyHasher.toKeyId(keyHash));
            pruned.addText("A");
            pruned.addInteger(AppliedRows.NEWLY_PRUNED);
            insert.add(pruned);
          });
      insert.insertInto(run.applied.name, List.of(ORDER, KEY_ID, OP, AppliedRows.READER), db);
    }
  }
}
