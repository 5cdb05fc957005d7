package io.tieout.coordinator.console.run;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.Comparator.comparingInt;

import io.tieout.coordinator.persistence.RunStatus;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.result.Progress;
import io.tieout.core.result.TableProgress;
import io.tieout.core.result.TableResult;
import io.tieout.reports.CellText;
import io.tieout.reports.SuiteHtml;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The view model of an active run's progress. */
public final class ProgressPanel {
  private static final int MAX_CELLS = 200;
  private static final int MAX_TABLES = 200;

  /** A table of a running suite. */
  public static final class TableRow {
    public final String name;
    public final String state;
    public final String style;
    public final String detail;

    /** The percentage of its partitions that are done; negative unless it is running. */
    public final long percentage;

    private TableRow(TableProgress table) {
      Progress progress = table.progress;
      name = CellText.formatName(table.name);
      state =
          table.outcome != null
              ? table.outcome.getLabel()
              : progress != null ? "running" : "waiting";
      style =
          table.outcome != null
              ? SuiteHtml.getStyle(table.outcome)
              : progress != null ? "info" : "neutral";
      detail =
          progress != null
              ? describeRows(progress)
              : table.differenceCount > 0 ? formatCount(table.differenceCount, "difference") : "";
      percentage =
          progress == null ? -1 : 100L * progress.partitionsDone / Math.max(1, progress.partitions);
    }
  }

  public final String text;

  /** Whether each partition is complete; above the cell limit, each group of partitions. */
  public final List<Boolean> cells = new ArrayList<>();

  /** Those with findings come first, then the running, the waiting and the matching ones. */
  public final List<TableRow> tables = new ArrayList<>();

  public final int omittedTableCount;

  ProgressPanel(StoredRun run) {
    this(run.getStatus(), run.parseProgress());
  }

  ProgressPanel(RunStatus status, @Nullable Progress progress) {
    omittedTableCount = progress == null ? 0 : Math.max(0, progress.tables.size() - MAX_TABLES);
    if (status == RunStatus.QUEUED) {
      text = "Queued. It starts when a coordinator has room for it.";
    } else if (progress == null || progress.partitions == 0) {
      text = "Reading the tables' definitions and planning partitions.";
    } else {
      text =
          formatCount(progress.partitionsDone)
              + " of "
              + formatCount(progress.partitions, progress.tables.isEmpty() ? "partition" : "table")
              + " done, "
              + describeRows(progress)
              + ".";
      long cellCount = Math.min(progress.partitions, MAX_CELLS);
      for (int cell = 0; cell < cellCount; cell++) {
        cells.add(cell < cellCount * progress.partitionsDone / progress.partitions);
      }
      progress.tables.stream()
          .sorted(
              comparingInt(ProgressPanel::getGroupRank)
                  .thenComparingInt(
                      table -> table.outcome == null ? 0 : table.outcome.getSeverityRank())
                  .thenComparingLong(table -> -table.differenceCount))
          .limit(MAX_TABLES)
          .forEach(table -> tables.add(new TableRow(table)));
    }
  }

  private static int getGroupRank(TableProgress table) {
    if (table.outcome == null) {
      return table.progress != null ? 1 : 2;
    }
    return table.outcome == TableResult.Outcome.IDENTICAL
            || table.outcome == TableResult.Outcome.PASSED
        ? 3
        : 0;
  }

  private static String describeRows(Progress progress) {
    return formatCount(progress.rows, "row")
        + " read"
        + (progress.expectedRows > progress.rows
            ? " of about " + formatCount(progress.expectedRows)
            : "");
  }
}
