package io.tieout.historywriter.undo;

import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.job.Target;
import io.tieout.core.load.LoadColumn;
import io.tieout.core.plan.Column;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.value.LogicalType;
import io.tieout.historywriter.stage.StagedRows;
import io.tieout.historywriter.stage.StagingTable;
import io.tieout.historywriter.table.AuxiliaryDdl;
import io.tieout.historywriter.table.LoadHistoryTable;
import io.tieout.historywriter.table.TargetTable;
import io.tieout.historywriter.table.ValueTable;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * The table {@code tieout_undo_TARGET_COLUMNS}: the statements that revert a run, as rows. An
 * {@code I} or a {@code U} has the row's old values, and a {@code D} only identifies a row that the
 * run inserted. SQL aliases: {@code t} is the target and {@code s} the run's changes.
 */
public final class UndoJournal {
  private final ValueTable table;
  private final TargetTable target;
  private final long runNumber;
  private final TargetSession db;
  private long rowCount;

  UndoJournal(TargetTable target, LoadHistoryTable loadHistory, long runNumber, TargetSession db) {
    this.table =
        new ValueTable(ValueTable.JOURNAL, target, target.getUserColumns(), loadHistory, db);
    this.target = target;
    this.runNumber = runNumber;
    this.db = db;
  }

  void createIfMissing() throws SQLException {
    table.createIfMissing(
        List.of(
            AuxiliaryDdl.declareBigint(AuxiliaryDdl.RUN),
            Column.ofDeclared(StagingTable.OP, LogicalType.TEXT, 1),
            AuxiliaryDdl.declareTime(StagedRows.START)));
  }

  TableName getName() {
    return table.name;
  }

  boolean hasRunRows() {
    return rowCount > 0;
  }

  /**
   * Saves the target's rows in {@code from} before they change. {@code op} is SQL for {@code I} if
   * a row will be deleted, else {@code U}. {@code start} is a version's start after the run.
   */
  public void saveRows(String op, @Nullable String start, String from) throws SQLException {
    Map<String, String> values = new LinkedHashMap<>();
    table.columns.forEach(column -> values.put(column.name, "t." + db.quote(column.name)));
    insertRows(values, op, start, from);
  }

  /** Records new rows. {@code identity} maps their key columns, or the key hash, to SQL. */
  public void saveInsertedKeys(Map<String, String> identity, @Nullable String start, String from)
      throws SQLException {
    insertRows(new LinkedHashMap<>(identity), "'D'", start, from);
  }

  /** Saves what {@code TableWriter} will overwrite or delete. */
  void saveBeforeWrite(StagedRows staged, LoadSummary changes) throws SQLException {
    String joined = target.sql + " t, " + staged.aliasedTable + " where ";
    if (target.layout.writer == Target.Writer.SCD2) {
      String isSame =
          staged.buildSameValues(staged.getColumns(LoadColumn.Role.OVERWRITTEN), "t", "s");
      saveRows(
          "'U'",
          "t." + target.quoteMetadataColumn(Target.MetadataColumn.VALID_FROM),
          joined + staged.buildMatch("IUO") + " and not (" + isSame + ")");
      return;
    }
    String inserts = staged.selectByOp("I");
    if (target.findMetadataColumn(Target.MetadataColumn.CHANGE_TYPE).isPresent()) {
      // A deleted key keeps its row, so its return is an update.
      saveRows("'U'", null, joined + staged.buildMatch("IUOD"));
      inserts +=
          " and not exists (select 1 from "
              + target.sql
              + " t where "
              + staged.buildSameKey()
              + ")";
    } else if (changes.updated + changes.deleted > 0) {
      saveRows(
          "case when " + StagedRows.hasOp("D") + " then 'I' else 'U' end",
          null,
          joined + staged.buildMatch("UOD"));
    }
    if (changes.inserted > 0) {
      saveInsertedKeys(
          staged.mapToValues(staged.getColumns(LoadColumn.Role.KEY), "s"), null, inserts);
    }
  }

  private void insertRows(
      Map<String, String> values, String op, @Nullable String start, String from)
      throws SQLException {
    values.put(AuxiliaryDdl.RUN, String.valueOf(runNumber));
    values.put(StagingTable.OP, op);
    if (start != null) {
      values.put(StagedRows.START, start);
    }
    rowCount += db.run(AuxiliaryDdl.buildInsert(db, db.quoteTable(table.name), values, "", from));
  }
}
