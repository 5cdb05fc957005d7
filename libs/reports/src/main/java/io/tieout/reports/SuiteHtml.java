package io.tieout.reports;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.Comparator.comparingInt;

import io.tieout.core.result.Counts;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Renders the list of a suite's tables. */
public final class SuiteHtml {
  private static final List<String> COUNT_LABELS =
      List.of("Identical", "Different", "Only in source", "Only in target", "Accepted");

  private SuiteHtml() {}

  /** The worst tables come first. {@code link} returns a table's URL, if any. */
  public static String renderTables(
      SuiteSummary suite, Function<TableResult, Optional<String>> link) {
    Markup html = new Markup().add("<section><h2>Tables</h2>");
    suite.listErrors.forEach(
        message -> html.add("<p class=\"hint\">").addMessage(message).add("</p>"));
    html.add(
        "<div class=\"scroll\" tabindex=\"0\" role=\"region\" aria-label=\"Tables\"><table class=\"tables\"><thead><tr><th>Table</th><th>Result</th>");
    COUNT_LABELS.forEach(label -> html.add("<th class=\"number\">{}</th>", label));
    html.add("</tr></thead><tbody>\n");
    suite.getSortedTables().stream()
        .sorted(
            comparingInt((TableResult table) -> table.outcome.getSeverityRank())
                .thenComparingLong(table -> -table.countDifferences()))
        .forEach(table -> addRow(html, table, link.apply(table)));
    return html.add("</tbody></table></div></section>\n").toString();
  }

  /** The CSS class of the badge of {@code outcome}. */
  public static String getStyle(TableResult.Outcome outcome) {
    switch (outcome) {
      case IDENTICAL:
      case PASSED:
        return "good";
      case FAILED:
        return "warn";
      default:
        return "bad";
    }
  }

  private static void addRow(Markup html, TableResult table, Optional<String> link) {
    html.add("<tr><td>");
    SummaryHtml.addLabel(html, CellText.formatName(table.name), link);
    html.add(
        "</td><td><span class=\"badge {}\">{}</span>",
        getStyle(table.outcome),
        table.outcome.getLabel());
    TableFindings.describeFindings(table)
        .forEach(finding -> html.add("<p>").addMessage(finding).add("</p>"));
    html.add("</td>");
    if (table.summary == null) {
      html.add("<td colspan=\"{}\"></td>", COUNT_LABELS.size());
    } else {
      Counts counts = table.summary.counts;
      List<Long> values =
          List.of(
              counts.identical,
              counts.different,
              counts.onlyInSource,
              counts.onlyInTarget,
              table.summary.signOff.countAccepted().getDifferences());
      for (int index = 0; index < values.size(); index++) {
        long count = values.get(index);
        html.add(
            "<td class=\"number{}\" data-label=\"{}\">{}</td>",
            count == 0 ? " zero" : "",
            COUNT_LABELS.get(index),
            formatCount(count));
      }
    }
    html.add("</tr>\n");
  }
}
