package io.tieout.coordinator.console.run;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.persistence.RunStatus;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.coordinator.results.RunResult;
import io.tieout.core.job.Job;
import io.tieout.core.repair.RepairOptions;
import io.tieout.core.repair.RepairResult;
import io.tieout.core.repair.TableChanges;
import io.tieout.reports.CellText;
import io.tieout.reports.NumberFormatter;
import io.tieout.reports.registry.ReportFormat;
import io.tieout.reports.repair.RepairPlan;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** The view model of the changes that a repair previews or has made. */
public final class RepairPanel {
  /** The formatted counts of one table. */
  public static final class TableRow {
    public final String target;
    public final List<String> counts;

    private TableRow(TableChanges table) {
      target = CellText.formatName(table.target);
      counts =
          Stream.of(table.inserted, table.updated, table.deleted, table.skipped)
              .map(NumberFormatter::formatCount)
              .collect(toList());
    }
  }

  public final String connection;
  public final List<TableRow> tables;
  public final List<String> headings;
  public final String status;
  public final String style;

  /** Such as "4 changes". */
  public final String changes;

  public final List<String> violations;
  public final boolean previewed;
  public final boolean applicable;
  public final boolean reversible;

  /** The values of the form's fields {@code only} and {@code max_deletes}. */
  public final String only;

  public final String maxDeletes;

  RepairPanel(StoredRun run, Job job, RepairOptions options, RepairResult result) {
    boolean isApplied = result.status == RepairResult.Status.APPLIED;
    connection =
        job.findSuite()
            .map(suite -> suite.target.connection)
            .orElseGet(() -> job.findCompare().orElseThrow().target.connection)
            .text;
    tables = result.tables.stream().map(TableRow::new).collect(toList());
    headings =
        isApplied
            ? List.of("Inserted", "Updated", "Deleted", "Skipped")
            : List.of("To insert", "To update", "To delete", "Skipped");
    status = describeStatus(result);
    changes = formatCount(result.countChanges(), "change");
    violations = result.violations;
    previewed = result.status == RepairResult.Status.PREVIEWED;
    style = isApplied ? "good" : previewed && violations.isEmpty() ? "info" : "warn";
    applicable =
        previewed
            && violations.isEmpty()
            && result.countChanges() > 0
            && run.getStatus() == RunStatus.FINISHED;
    reversible = result.hasReverseScript() && run.getStatus().hasEnded();
    only =
        options.scope == RepairOptions.Scope.ALL
            ? ""
            : options.scope.name().toLowerCase(Locale.ROOT);
    maxDeletes = Objects.toString(options.maxDeletes, "");
  }

  /** Whether a history-writer can repair the targets of the differences in {@code result}. */
  static boolean canRepair(RunResult result) {
    return result.count > 0
        && ReportFormat.SQL.isDownloadable(result.summary, result.header)
        && result.splitByTable().stream().allMatch(table -> RepairPlan.isRepairable(table.header));
  }

  private static String describeStatus(RepairResult result) {
    String rows = formatCount(result.countChanges(), "row");
    if (result.countChanges() == 0) {
      long skippedCount = result.tables.stream().mapToLong(table -> table.skipped).sum();
      return skippedCount == 0
          ? "There is nothing to repair."
          : "No change is of the chosen kinds: "
              + formatCount(skippedCount, "difference")
              + " skipped.";
    }
    switch (result.status) {
      case PREVIEWED:
        return result.violations.isEmpty()
            ? "PREVIEW: a repair would change " + rows + ". Nothing was written."
            : "PREVIEW: the delete guard would refuse this repair. Nothing was written.";
      case APPLIED:
        return "REPAIRED: " + rows + " changed in one transaction.";
      case ROLLED_BACK:
        return "ROLLED BACK: nothing was changed.";
      default:
        return "The target has not confirmed whether it committed these changes. Compare again to find out.";
    }
  }
}
