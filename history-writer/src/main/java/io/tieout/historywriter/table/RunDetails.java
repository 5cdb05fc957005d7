package io.tieout.historywriter.table;

import io.tieout.core.load.LoadSpec;
import io.tieout.core.load.Md5;
import io.tieout.core.load.TargetRun;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A row of {@link RunDetailsTable}: what a backfill or an undo must know about an earlier run. */
public final class RunDetails {
  /** How an undo finds a run's rows. Targets store these names. */
  public enum UndoMethod {
    /** They start or end at the run's time. A journal has any overwritten versions. */
    CHANGE_TIME,
    /** The journal has them all. */
    JOURNAL,
    /** The target was empty before the run. */
    ALL_ROWS,
    /** The old values were not kept. */
    NONE,
    /** The journal's rows have been deleted. */
    EXPIRED
  }

  public final long number;
  public final String runId;
  public final TargetRun.Kind kind;
  public final UndoMethod undoMethod;
  /** The name of the table that has the run's old values; null if none does. */
  public final @Nullable String journal;
  /** For {@link UndoMethod#ALL_ROWS}, the number of rows that the run wrote. */
  public final long rowCount;
  /** The hash of the target's {@code where}; null if the run had none. */
  public final @Nullable String scopeHash;
  /** The name of the history table that the run also wrote; null if none. */
  public final @Nullable String historyTable;

  public RunDetails(
      long number,
      String runId,
      TargetRun.Kind kind,
      UndoMethod undoMethod,
      @Nullable String journal,
      long rowCount,
      @Nullable String scopeHash,
      @Nullable String historyTable) {
    this.number = number;
    this.runId = runId;
    this.kind = kind;
    this.undoMethod = undoMethod;
    this.journal = journal;
    this.rowCount = rowCount;
    this.scopeHash = scopeHash;
    this.historyTable = historyTable;
  }

  public static @Nullable String hashScope(LoadSpec spec, TargetTable table) {
    return spec.target.where == null
        ? null
        : new Md5().hashValues(List.of(table.buildScope(spec).replaceAll("\\s+", " ")));
  }
}
