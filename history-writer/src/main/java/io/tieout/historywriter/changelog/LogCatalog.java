package io.tieout.historywriter.changelog;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.plan.Column;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import io.tieout.historywriter.table.AuxiliaryDdl;
import io.tieout.historywriter.table.LoadHistoryTable;
import io.tieout.historywriter.table.TargetTable;
import io.tieout.historywriter.table.ValueTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The table {@code tieout_logs_TARGET}: the change logs that have been applied to a target. */
public final class LogCatalog {
  private static final String PURPOSE = "logs";
  private static final List<Column> COLUMNS =
      List.of(
          AuxiliaryDdl.declareInteger(AppliedRows.READER),
          AuxiliaryDdl.declareText("tieout_log"),
          AuxiliaryDdl.declareText("tieout_filter_hash"),
          AuxiliaryDdl.declareList("tieout_columns"),
          AuxiliaryDdl.declareBigint("tieout_last_run"),
          AuxiliaryDdl.declareBigint("tieout_deleted_rows"),
          AuxiliaryDdl.declareInteger("tieout_target_had_rows"));

  private final LoadHistoryTable loadHistory;
  private final TableName table;
  private final String sql;
  private final TargetSession db;
  private final List<LogReader> readers = new ArrayList<>();
  private boolean exists;
  private boolean targetHadRows;

  public LogCatalog(LoadHistoryTable loadHistory, TargetSession db) throws SQLException {
    this.loadHistory = loadHistory;
    this.table = loadHistory.getAuxiliaryName(PURPOSE);
    this.sql = db.quoteTable(table);
    this.db = db;
    this.exists = db.session.hasTable(table);
    if (exists) {
      db.session.streamRows(
          "select " + String.join(", ", Column.getNames(COLUMNS)) + " from " + sql,
          Column.getTypes(COLUMNS),
          this::addReader);
    }
  }

  private void addReader(Row row) {
    readers.add(
        new LogReader(
            (int) row.getLong(0),
            ((Value.TextValue) row.get(1)).text,
            ((Value.TextValue) row.get(2)).text,
            List.of(((Value.TextValue) row.get(3)).text.split("\n", -1)),
            row.getLong(4),
            row.getLong(5)));
    targetHadRows |= row.getLong(6) != 0;
  }

  void createIfMissing() throws SQLException {
    if (!exists) {
      AuxiliaryDdl.createTable(table, COLUMNS, 1, db);
      exists = true;
    }
  }

  Set<String> getLogNames() {
    return readers.stream().map(reader -> reader.logName).collect(toCollection(TreeSet::new));
  }

  List<LogReader> getReaders(String logName) {
    return readers.stream().filter(reader -> reader.logName.equals(logName)).collect(toList());
  }

  /** Returns the reader of this run, which is stored only by {@link #recordRun}. */
  LogReader resolveReader(LoadSpec spec) {
    return getReaders(spec.logName).stream()
        .filter(
            reader ->
                reader.filterHash.equals(spec.filterHash)
                    && reader.columnNames.equals(spec.getComparedNames()))
        .findFirst()
        .orElseGet(
            () ->
                new LogReader(
                    readers.stream().mapToInt(reader -> reader.id).max().orElse(0) + 1,
                    spec.logName,
                    spec.filterHash,
                    spec.getComparedNames(),
                    0,
                    0));
  }

  /**
   * The columns that the log's last run read or, for an unknown log, that any log's last run did.
   */
  List<String> findPreviousColumns(String logName) {
    return (getLogNames().contains(logName) ? getReaders(logName) : readers)
        .stream()
            .max(Comparator.comparingLong(reader -> reader.lastRunNumber))
            .map(reader -> reader.columnNames)
            .orElse(List.of());
  }

  /** Whether something other than a load has removed every row that the logs were applied to. */
  boolean wasEmptied(TargetTable target) throws SQLException {
    boolean expectsRows =
        readers.isEmpty() ? db.session.hasTable(loadHistory.getAppliedTableName()) : targetHadRows;
    return expectsRows && !db.hasRows(target.sql);
  }

  void recordRun(LogReader reader, long runNumber, long deletedRowCount) throws SQLException {
    if (reader.lastRunNumber > 0) {
      db.run(
          String.format(
              "update %s set tieout_last_run = %s, tieout_deleted_rows = tieout_deleted_rows + %s where %s = %s",
              sql, runNumber, deletedRowCount, AppliedRows.READER, reader.id));
      return;
    }
    String texts =
        Stream.of(reader.logName, reader.filterHash, String.join("\n", reader.columnNames))
            .map(db::toLiteral)
            .collect(joining(", "));
    db.run(
        String.format(
            "insert into %s values (%s, %s, %s, %s, 0)",
            sql, reader.id, texts, runNumber, deletedRowCount));
  }

  /** Makes the rows that the runs after {@code runNumber} applied new again. */
  public void unapplyRunsAfter(long runNumber) throws SQLException {
    for (String logName : getLogNames()) {
      new AppliedRows(loadHistory, logName, db).deleteRunsAfter(runNumber);
    }
  }

  void resetDeletedRowCount(String logName) throws SQLException {
    db.run(
        "update "
            + sql
            + " set tieout_deleted_rows = 0 where tieout_log = "
            + db.toLiteral(logName));
  }

  /** Must be called after a load that may have emptied or filled the target of a change log. */
  public void recordTargetState(TargetTable target) throws SQLException {
    if (exists) {
      int hasRows = db.hasRows(target.sql) ? 1 : 0;
      db.run("update " + sql + " set tieout_target_had_rows = " + hasRows);
    }
  }

  /**
   * Drops the target's change-log tables. The catalog is last, so that this is retried after a
   * crash.
   */
  public void dropAll() throws SQLException {
    for (TableName candidate :
        loadHistory.findAuxiliaryTables(
            LoadHistoryTable.APPLIED_PURPOSE, PrunedOrders.PURPOSE, ValueTable.EVENTS)) {
      db.dropTable(candidate);
    }
    if (exists) {
      db.dropTable(table);
    }
    exists = false;
    targetHadRows = false;
    readers.clear();
  }
}
