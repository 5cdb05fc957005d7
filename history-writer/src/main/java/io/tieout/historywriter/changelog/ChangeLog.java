package io.tieout.historywriter.changelog;

import static io.tieout.historywriter.stage.StagingTable.KEY_HASH;
import static io.tieout.historywriter.stage.StagingTable.KEY_ID;
import static io.tieout.historywriter.stage.StagingTable.OP;
import static io.tieout.historywriter.stage.StagingTable.ORDER;
import static io.tieout.historywriter.stage.StagingTable.hasOp;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.error.RestartRequiredException;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.load.StagingSpec;
import io.tieout.core.result.Difference;
import io.tieout.historywriter.stage.StagedRows;
import io.tieout.historywriter.stage.StagingTable;
import io.tieout.historywriter.table.LoadHistoryTable;
import io.tieout.historywriter.table.TargetTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Reduces a change log's new rows to each key's net change, and records them as applied. Only a
 * key's last row counts, and a {@code T} is matched against the key's values at the {@code T}'s
 * order.
 */
public final class ChangeLog {
  private final LogRunContext run;
  private final TargetSession db;

  public ChangeLog(
      LoadSpec spec, StagingSpec staging, LoadHistoryTable loadHistory, TargetSession db)
      throws SQLException {
    this.run = new LogRunContext(spec, staging, loadHistory, db);
    this.db = db;
  }

  /**
   * Leaves an {@code I} for each key that is set and an {@code X} for each that is removed. With an
   * event time, it leaves every new row.
   */
  public void reduce(TargetTable target, String scope, long runNumber) throws SQLException {
    if (run.catalog.wasEmptied(target)) {
      throw new RestartRequiredException(
          "`"
              + run.spec.target.table
              + "` was emptied while its change log was being read. Nothing was changed.");
    }
    // Not the caller's instance: it caches whether a staged key is NULL, which a T row can change.
    StagedRows rows = new StagedRows(run.staging, target, db);
    ReuseCheck reuseCheck = new ReuseCheck(run);
    boolean isMigrated = false;
    if (!run.spec.isLogNameExplicit && !run.catalog.getLogNames().contains(run.spec.logName)) {
      new LogIdentityCheck(run).requireDistinctLog();
      if (LegacyOrders.mayHoldLog(run.spec, run.loadHistory, db)) {
        new LegacyOrders(run).migrate(rows, scope);
        isMigrated = true;
      }
    }
    AppliedRowPruner pruner = new AppliedRowPruner(run);
    boolean revised = reuseCheck.resolveAppliedOrders(pruner.prunedOrders);
    boolean pruned = pruner.markPrunedRows();
    if (pruned || revised) {
      reuseCheck.requireNoLostTail(revised, isMigrated);
    }
    if (revised) {
      reuseCheck.deleteRevisedRows();
    }
    reduceNewRows(rows.selectCurrent(scope), runNumber);
    run.catalog.recordRun(run.reader, runNumber, pruned ? pruner.deleteUnneededRows() : 0);
  }

  /** Defers a before image until its after image, which may have another key, is in the log. */
  private void deferBeforeImages() throws SQLException {
    BigDecimal lastUpdate = run.order.findMax(run.staged + " where " + hasOp("U"));
    deleteStaged(
        hasOp("B")
            + (lastUpdate == null ? "" : " and " + ORDER + " > " + run.order.toSql(lastUpdate)));
  }

  private void reduceNewRows(String currentRows, long runNumber) throws SQLException {
    BigDecimal lastInLog = run.findLastOrderInLog();
    deferBeforeImages();
    BigDecimal firstStaged = run.order.findMin(run.staged);
    if (lastInLog == null || firstStaged == null) {
      return;
    }
    BigDecimal lastApplied = run.order.findMax(run.applied.sql);
    run.applied.insertStaged(run.staged + " s", run.reader, runNumber);
    boolean deletes = run.spec.appliesOp(Difference.Op.D);
    if (!deletes) {
      deleteStaged(hasOp("BDXT"));
    }
    if (run.spec.eventTime != null) {
      return;
    }
    run.deleteSuperseded(run.staged, KEY_HASH, run.getDecidingTypes(), "1 = 1");
    deleteLateRows(firstStaged, lastInLog, lastApplied);
    db.run(
        String.format(
            "update %s set %s = case when %s then 'X' else 'I' end where %s",
            run.staged, OP, hasOp("BD"), hasOp("UARBD")));
    if (deletes) {
      PatternDeletes patterns = new PatternDeletes(run);
      patterns.applyToStagedRows(firstStaged, lastInLog);
      patterns.applyToTargetRows(currentRows);
      if (deleteStaged(hasOp("T")) > 0) {
        // A late T does not delete the keys that were set after it.
        deleteLateRows(firstStaged, lastInLog, lastApplied);
      }
    }
    // The statistics still describe the log's own change types.
    db.lockStaging(StagingTable.getName(run.staging));
  }

  /**
   * Unstages each row that committed after a later row for its key was applied. Rejects it if that
   * row is above {@code lastInLog}, as it is after a restart of the log.
   */
  private void deleteLateRows(
      BigDecimal firstStaged, BigDecimal lastInLog, @Nullable BigDecimal lastApplied)
      throws SQLException {
    if (lastApplied == null || lastApplied.compareTo(firstStaged) < 0) {
      return;
    }
    String isLater = ORDER + " > " + run.order.toSql(firstStaged);
    String wasApplied = ORDER + " <= " + run.order.toSql(lastApplied);
    String lastByKey =
        String.format(
            "(select %1$s, max(%2$s) as tieout_last from %3$s where %4$s and %5$s and %6$s group by %1$s) k",
            KEY_ID, ORDER, run.applied.sql, isLater, wasApplied, hasOp(run.getDecidingTypes()));
    String isSuperseded = "s." + KEY_ID + " = k." + KEY_ID + " and s." + ORDER + " < k.tieout_last";
    if (lastInLog.compareTo(lastApplied) < 0) {
      BigDecimal ambiguous =
          run.findMinStaged(
              String.format(
                  "%s s, %s where %s and k.tieout_last > %s",
                  run.staged, lastByKey, isSuperseded, run.order.toSql(lastInLog)));
      if (ambiguous != null) {
        throw run.buildRestartRefusal(ambiguous);
      }
    }
    db.run(db.buildDelete(run.staged, "s", lastByKey, isSuperseded));
  }

  private long deleteStaged(String condition) throws SQLException {
    return db.run("delete from " + run.staged + " where " + condition);
  }
}
