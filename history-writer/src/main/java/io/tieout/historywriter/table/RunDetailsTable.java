package io.tieout.historywriter.table;

import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.load.TargetRun;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The table {@code tieout_runs_TARGET}. It has no row for a run whose changes follow from its time,
 * such as an ordinary {@code scd2} snapshot, nor for a run of release 0.1.
 */
public final class RunDetailsTable {
  static final String PURPOSE = "runs";
  private static final List<Column> COLUMNS =
      List.of(
          AuxiliaryDdl.declareBigint(AuxiliaryDdl.RUN),
          AuxiliaryDdl.declareText("tieout_kind"),
          AuxiliaryDdl.declareText("tieout_undo_method"),
          AuxiliaryDdl.declareText("tieout_journal"),
          AuxiliaryDdl.declareBigint("tieout_row_count"),
          AuxiliaryDdl.declareText("tieout_scope_hash"),
          AuxiliaryDdl.declareText("tieout_history_table"),
          AuxiliaryDdl.declareText("tieout_run_id"));

  private final LoadHistoryTable loadHistory;
  private final TableName name;
  private final String sql;
  private final TargetSession db;

  public RunDetailsTable(LoadHistoryTable loadHistory, TargetSession db) {
    this.loadHistory = loadHistory;
    this.name = loadHistory.getAuxiliaryName(PURPOSE);
    this.sql = db.quoteTable(name);
    this.db = db;
  }

  public boolean exists() throws SQLException {
    return db.session.hasTable(name);
  }

  public void createIfMissing() throws SQLException {
    if (!exists()) {
      AuxiliaryDdl.createTable(name, COLUMNS, 1, db);
      loadHistory.shareWithLoaders(name);
    }
  }

  /**
   * Replaces the rows from {@code firstObsolete} on, whose runs {@code tieout_loads} no longer has.
   */
  public void insert(RunDetails run, long firstObsolete) throws SQLException {
    db.run("delete from " + sql + " where " + AuxiliaryDdl.RUN + " >= " + firstObsolete);
    db.run(
        String.format(
            "insert into %s (%s) values (%s, '%s', '%s', %s, %s, %s, %s, %s)",
            sql,
            String.join(", ", Column.getNames(COLUMNS)),
            run.number,
            run.kind,
            run.undoMethod,
            db.toLiteral(run.journal),
            run.rowCount,
            db.toLiteral(run.scopeHash),
            db.toLiteral(run.historyTable),
            db.toLiteral(run.runId)));
  }

  public Optional<RunDetails> findRun(RecordedRun run) throws SQLException {
    return Optional.ofNullable(readRange(run.number, run.number).get(run.runId));
  }

  /** Returns the runs from {@code first} to {@code last} inclusive, by id. */
  public Map<String, RunDetails> readRange(long first, long last) throws SQLException {
    Map<String, RunDetails> runs = new HashMap<>();
    if (exists()) {
      readRuns(AuxiliaryDdl.RUN + " between " + first + " and " + last)
          .forEach(run -> runs.put(run.runId, run));
    }
    return runs;
  }

  /** Returns the runs that have rows in a journal, newest first. */
  public List<RunDetails> readJournaledRuns() throws SQLException {
    return readRuns("tieout_journal is not null");
  }

  public void markExpired(long number) throws SQLException {
    db.run(
        String.format(
            "update %s set tieout_undo_method = '%s', tieout_journal = null where %s = %s",
            sql, RunDetails.UndoMethod.EXPIRED, AuxiliaryDdl.RUN, number));
  }

  private List<RunDetails> readRuns(String condition) throws SQLException {
    List<RunDetails> runs = new ArrayList<>();
    db.session.streamRows(
        String.format(
            "select %s from %s where %s order by %s desc",
            String.join(", ", Column.getNames(COLUMNS)), sql, condition, AuxiliaryDdl.RUN),
        Column.getTypes(COLUMNS),
        row ->
            runs.add(
                new RunDetails(
                    row.getLong(0),
                    ((Value.TextValue) row.get(7)).text,
                    TargetRun.Kind.valueOf(((Value.TextValue) row.get(1)).text),
                    RunDetails.UndoMethod.valueOf(((Value.TextValue) row.get(2)).text),
                    row.render(3, LogicalType.TEXT),
                    row.getLong(4),
                    row.render(5, LogicalType.TEXT),
                    row.render(6, LogicalType.TEXT))));
    return runs;
  }
}
