package io.tieout.historywriter.undo;

import static java.util.Objects.requireNonNull;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Target;
import io.tieout.core.load.TargetRun;
import io.tieout.core.load.UndoSpec;
import io.tieout.historywriter.table.LoadHistoryTable;
import io.tieout.historywriter.table.RecordedRun;
import io.tieout.historywriter.table.RunDetails;
import io.tieout.historywriter.table.RunDetailsTable;
import io.tieout.historywriter.table.TargetLayout;
import io.tieout.historywriter.table.TargetTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Decides whether a run can be undone, and lists a target's runs with that decision. */
public final class UndoPolicy {
  private final UndoSpec spec;
  private final TargetTable table;
  private final LoadHistoryTable loadHistory;
  private final TargetSession db;

  public UndoPolicy(UndoSpec spec, TargetSession db) throws SQLException {
    this.spec = spec;
    this.table = TargetTable.inspect(TargetLayout.of(spec.target), db);
    this.loadHistory = new LoadHistoryTable(table.name, db);
    this.db = db;
  }

  /** Returns the newest {@code limit} runs, newest first. */
  public List<TargetRun> listRuns(int limit) throws SQLException {
    List<TargetRun> runs = new ArrayList<>();
    if (!table.exists()) {
      return runs;
    }
    long generation = loadHistory.readGeneration();
    long lastNumber = loadHistory.findLastRun().map(run -> run.number).orElse(0L);
    List<RecordedRun> recorded = new ArrayList<>();
    Set<Long> undoneNumbers = new HashSet<>();
    loadHistory.visitRuns(
        (run, isUndone) -> {
          recorded.add(run);
          if (isUndone) {
            undoneNumbers.add(run.number);
          }
          return recorded.size() < limit;
        });
    Map<String, RunDetails> detailsById =
        new RunDetailsTable(loadHistory, db)
            .readRange(
                recorded.isEmpty() ? 0 : recorded.get(recorded.size() - 1).number, generation);
    for (RecordedRun run : recorded) {
      RunDetails details = detailsById.get(run.runId);
      boolean isUndone = undoneNumbers.contains(run.number);
      String refusal;
      if (run.isUndo()) {
        refusal = "It is an undo. Run the load again instead.";
      } else if (isUndone) {
        refusal = "It has been undone.";
      } else {
        refusal =
            findRefusal(run, details)
                .orElse(
                    run.number == lastNumber ? null : "The runs after it must be undone first.");
      }
      TargetRun.Kind kind =
          run.isUndo()
              ? TargetRun.Kind.UNDO
              : details == null ? TargetRun.Kind.SNAPSHOT : details.kind;
      runs.add(new TargetRun(run.number, run.runId, run.job, kind, run.summary, isUndone, refusal));
    }
    return runs;
  }

  /** Returns the reversal of the last run. Throws if there is none, or it cannot be undone. */
  Reversal requireReversal() throws SQLException {
    RecordedRun run = table.exists() ? loadHistory.findLastRun().orElse(null) : null;
    if (run == null) {
      throw spec.target.table.toError(
          "Cannot undo: `" + spec.target.table + "` has no run that is still applied.");
    }
    RunDetails details = new RunDetailsTable(loadHistory, db).findRun(run).orElse(null);
    String expectedId = spec.options.undoneRunId;
    if (expectedId != null && !expectedId.equals(run.runId)) {
      throw spec.target.table.toError(
          String.format(
              "Cannot undo the run `%s`: the last run of `%s` that is still applied is `%s`, as of %s. Nothing was changed.",
              expectedId, spec.target.table, run.runId, run.changeTime));
    }
    Optional<String> refusal = findRefusal(run, details);
    if (refusal.isPresent()) {
      throw Reversal.buildRefusal(spec.target, run, refusal.get());
    }
    return new Reversal(spec.target, table, run, details, db);
  }

  private Optional<String> findRefusal(RecordedRun run, @Nullable RunDetails details)
      throws SQLException {
    if (!run.isCompatibleWith(spec.target.writer)) {
      return Optional.of(
          "It used the writer `"
              + requireNonNull(run.writer).getConfigName()
              + "`. Undo it with the job `"
              + run.job
              + "`.");
    }
    if (details != null && details.kind == TargetRun.Kind.ADOPTION) {
      return Optional.of("It took over the table, and loaded no rows.");
    }
    if (run.summary.countChanges() == 0) {
      return Optional.empty();
    }
    if (details == null) {
      return mayNeedDetails(run)
          ? Optional.of(
              "Its old values were not kept: it was made by release 0.1, or by a job with other settings. Such a run can be undone only if its writer is `scd2` or `insert`, without `overwrite`, `truncate` or `changes`.")
          : Optional.empty();
    }
    if (details.undoMethod == RunDetails.UndoMethod.NONE) {
      return Optional.of(
          "Its old values were not kept: it ran with `truncate` or `undo_runs: 0`, or its account cannot read every column.");
    }
    if (details.undoMethod == RunDetails.UndoMethod.EXPIRED) {
      return Optional.of(
          "Its old values are no longer kept. The target's `undo_runs` says for how many runs they are.");
    }
    SourceText history = spec.target.historyTable;
    if (details.historyTable != null
        && (history == null
            || !details.historyTable.equals(db.quoteTable(TargetTable.resolveName(history, db))))) {
      return Optional.of(
          "It also wrote " + details.historyTable + ", which the job must name under `history`.");
    }
    return Optional.empty();
  }

  /** Release 0.1 did not record a run's settings, so the job's are assumed. */
  private boolean mayNeedDetails(RecordedRun run) throws SQLException {
    return spec.target.writer.isInPlace()
        || spec.target.truncate
        || (spec.hasOverwrite && spec.target.writer == Target.Writer.SCD2)
        || (spec.isChangeLog && run.job.equals(spec.job))
        || db.session.hasTable(loadHistory.getAppliedTableName());
  }
}
