package io.tieout.reports;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.stream.Collectors.toList;

import io.tieout.core.result.Difference;
import io.tieout.core.result.JobPlan;
import io.tieout.core.result.PlanExplanation;
import io.tieout.core.result.ResultHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Messages that all report formats share. */
public final class ReportMessages {
  private ReportMessages() {}

  /** A phrase for each side that has columns the other lacks. */
  public static List<String> describeUnmatched(
      List<String> onlyInSource, List<String> onlyInTarget) {
    List<String> phrases = new ArrayList<>();
    if (!onlyInSource.isEmpty()) {
      phrases.add("only the source has " + CellText.formatNames(onlyInSource));
    }
    if (!onlyInTarget.isEmpty()) {
      phrases.add("only the target has " + CellText.formatNames(onlyInTarget));
    }
    return phrases;
  }

  public static String getDdlHeading(boolean planned) {
    return planned ? "A run would first do this" : "The run first did this";
  }

  /** Warnings about the tables and columns of {@code plan} that only one side has. */
  public static List<String> listWarnings(JobPlan plan) {
    return Stream.concat(
            plan.unpairedTables.stream()
                .map(
                    table ->
                        String.format(
                            "Will count as a difference: the table %s is %s.",
                            CellText.formatName(table.name), table.outcome.getLabel())),
            plan.comparisons.stream().flatMap(comparison -> listWarnings(comparison).stream()))
        .collect(toList());
  }

  /** Warnings about a plan's unmatched columns. */
  public static List<String> listWarnings(PlanExplanation plan) {
    String suffix =
        plan.header.table == null ? "." : " in " + CellText.formatName(plan.header.table) + ".";
    return describeUnmatched(plan.columnsOnlyInSource, plan.columnsOnlyInTarget).stream()
        .map(phrase -> "Will count as a difference: " + phrase + suffix)
        .collect(toList());
  }

  /** The note under a truncated list of differences. */
  public static String describeLimit(long shownCount, long totalCount) {
    return String.format(
        "The first %s of %s, by key.",
        formatCount(shownCount), formatCount(totalCount, "difference"));
  }

  /** One difference as one line. */
  static String describeDifference(ResultHeader header, Difference row) {
    StringJoiner key = new StringJoiner(", ");
    for (int i = 0; i < header.keys.size(); i++) {
      key.add(
          CellText.formatName(header.keys.get(i)) + " = " + CellText.formatValue(row.key.get(i)));
    }
    if (row.source == null || row.target == null) {
      return key + ": only in the " + (row.source == null ? "target" : "source");
    }
    StringJoiner changes = new StringJoiner("; ", key + ": ", "");
    for (int column : row.changed) {
      String source = row.source.get(column);
      String target = row.target.get(column);
      changes.add(
          String.format(
              "%s is %s in the source, %s in the target",
              CellText.formatName(header.columns.get(column)),
              CellText.formatAgainst(source, target),
              CellText.formatAgainst(target, source)));
    }
    return changes.toString();
  }
}
