package io.tieout.cli.report;

import static io.tieout.reports.NumberFormatter.formatCount;

import io.tieout.core.result.IncrementalPlan;
import io.tieout.core.result.JobPlan;
import io.tieout.core.result.PlanExplanation;
import io.tieout.reports.CellText;
import io.tieout.reports.ReportMessages;
import io.tieout.reports.terminal.LoadSummaryFormatter;
import io.tieout.reports.terminal.Terminal;
import io.tieout.reports.terminal.Terminal.Style;
import java.util.ArrayList;
import java.util.List;

/** Formats a job's plan. SQL is never wrapped or truncated, so that it can be copied. */
public final class PlanFormatter {
  private static final int PARTITIONS_AT_EACH_END = 10;

  private final Terminal terminal;
  private final List<String> lines = new ArrayList<>();

  private PlanFormatter(Terminal terminal) {
    this.terminal = terminal;
  }

  public static List<String> formatPlan(String jobName, JobPlan plan, Terminal terminal) {
    PlanFormatter text = new PlanFormatter(terminal);
    text.lines.add(
        terminal.applyStyle(Style.GOOD, "Job " + CellText.formatName(jobName) + " is valid."));
    ReportMessages.listWarnings(plan)
        .forEach(warning -> text.lines.addAll(terminal.wrapText(Style.BAD, warning)));
    for (int index = 0; index < plan.comparisons.size(); index++) {
      PlanExplanation comparison = plan.comparisons.get(index);
      if (comparison.header.table != null) {
        text.addHeading(
            String.format(
                "Table %s (%s of %s)",
                CellText.formatName(comparison.header.table),
                formatCount(index + 1),
                formatCount(plan.comparisons.size())));
      }
      text.addComparison(comparison);
    }
    if (plan.incremental != null) {
      text.addIncremental(plan.incremental);
    }
    return text.lines;
  }

  private void addComparison(PlanExplanation plan) {
    addOverview(plan);
    addSide("Source", plan.source);
    addSide("Target", plan.target);
    addPartitions(plan.partitions);
    if (!plan.ddl.isEmpty()) {
      addHeading("Tables");
      lines.addAll(LoadSummaryFormatter.formatDdl(plan.ddl, true, terminal));
    }
  }

  private void addIncremental(IncrementalPlan plan) {
    addHeading("Incremental runs");
    if (plan.obstacles.isEmpty()) {
      lines.add("After a full run, each run reads only the keys that changed.");
    }
    plan.obstacles.forEach(
        obstacle -> lines.addAll(terminal.wrapText(Style.BAD, CellText.formatName(obstacle))));
    for (IncrementalPlan.DatabaseSetup database : plan.databases) {
      addHeading("The log of connection " + database.connection);
      database.lines.forEach(
          line ->
              lines.add(
                  terminal.applyStyle(
                      line.startsWith("--") ? Style.FAINT : Style.PLAIN,
                      "  " + CellText.formatName(line))));
    }
  }

  private void addOverview(PlanExplanation plan) {
    lines.addAll(terminal.wrapText(Style.PLAIN, "Keys: " + formatNames(plan.header.keys)));
    lines.addAll(
        terminal.wrapText(Style.PLAIN, "Other columns: " + formatNames(plan.header.columns)));

    lines.addAll(terminal.wrapText(Style.PLAIN, "Method: " + plan.method));
  }

  private void addSide(String side, PlanExplanation.SidePlan sidePlan) {
    String size =
        sidePlan.estimatedRows < 0 ? "" : ", about " + formatCount(sidePlan.estimatedRows, "row");
    addHeading(side + ": connection " + sidePlan.connection + " (" + sidePlan.engine + ")" + size);
    addSql("The dataset", sidePlan.datasetSql);
    addSql("The first query of a run", sidePlan.firstSql);
  }

  private void addSql(String caption, String sql) {
    lines.add(terminal.applyStyle(Style.FAINT, "  -- " + caption));
    sql.lines().forEach(line -> lines.add("  " + line));
  }

  private void addPartitions(List<String> partitions) {
    addHeading(formatCount(partitions.size(), "partition"));
    int omittedCount = partitions.size() - 2 * PARTITIONS_AT_EACH_END;
    for (int i = 0; i < partitions.size(); i++) {
      if (omittedCount <= 1
          || i < PARTITIONS_AT_EACH_END
          || i >= PARTITIONS_AT_EACH_END + omittedCount) {
        lines.add("  " + CellText.formatName(partitions.get(i)));
      } else if (i == PARTITIONS_AT_EACH_END) {
        lines.add(terminal.applyStyle(Style.FAINT, "  … " + formatCount(omittedCount) + " more"));
      }
    }
  }

  private void addHeading(String text) {
    lines.add("");
    lines.add(terminal.applyStyle(Style.STRONG, text));
  }

  private static String formatNames(List<String> names) {
    return names.isEmpty() ? "none" : CellText.formatNames(names);
  }
}
