package io.tieout.reports.terminal;

import static java.util.Comparator.comparingLong;

import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Counts;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.reports.CellText;
import io.tieout.reports.SummaryView;
import io.tieout.reports.terminal.Terminal.Style;
import java.util.List;
import java.util.function.Consumer;

public final class SummaryFormatter {
  private SummaryFormatter() {}

  /** For standard error, beside a report that is a file. */
  public static List<String> formatPlain(RunSummary summary) {
    return formatSummary(summary, new Terminal(100, false));
  }

  static List<String> formatSummary(RunSummary summary, Terminal terminal) {
    return summary.accept(
        new RunSummary.Visitor<>() {
          @Override
          public List<String> visitComparison(ComparisonSummary comparison) {
            return formatComparison(comparison, terminal);
          }

          @Override
          public List<String> visitSuite(SuiteSummary suite) {
            return SuiteSummaryFormatter.formatSummary(suite, terminal);
          }

          @Override
          public List<String> visitLoad(LoadSummary load) {
            return LoadSummaryFormatter.formatSummary(load, terminal);
          }
        });
  }

  private static List<String> formatComparison(ComparisonSummary summary, Terminal terminal) {
    SummaryView view = SummaryView.of(summary);
    List<String> lines = formatCounts(summary, terminal);
    lines.add("");
    Consumer<String> addNote = note -> lines.addAll(terminal.wrapText(Style.PLAIN, note));
    view.describePatterns().forEach(addNote);
    view.describeUnmatchedColumns().forEach(addNote);
    lines.addAll(terminal.wrapText(summary.isMatch() ? Style.GOOD : Style.BAD, view.getVerdict()));
    view.getCaveats().forEach(addNote);
    return lines;
  }

  private static List<String> formatCounts(ComparisonSummary summary, Terminal terminal) {
    Counts counts = summary.counts;
    CountList list = new CountList();
    list.add("Source rows", summary.getAllCounts().getSourceRows(), Style.PLAIN);
    list.add("Target rows", summary.getAllCounts().getTargetRows(), Style.PLAIN);
    list.add("Identical", counts.identical, Style.PLAIN);
    if (counts.tolerated.rowCount > 0) {
      list.add("  within tolerance", counts.tolerated.rowCount, Style.PLAIN);
    }
    list.add("Different", counts.different, Style.STRONG);
    summary.changedColumns.stream()
        .sorted(comparingLong(column -> -column.rows))
        .forEach(
            column ->
                list.add("  in " + CellText.formatName(column.column), column.rows, Style.PLAIN));
    list.add("Only in source", counts.onlyInSource, Style.STRONG);
    list.add("Only in target", counts.onlyInTarget, Style.STRONG);
    if (!summary.signOff.entries.isEmpty()) {
      list.add("Accepted", summary.signOff.countAccepted().getDifferences(), Style.PLAIN);
    }
    return list.formatLines(terminal);
  }
}
