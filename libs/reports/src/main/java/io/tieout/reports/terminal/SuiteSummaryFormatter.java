package io.tieout.reports.terminal;

import static io.tieout.reports.NumberFormatter.formatCount;

import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import io.tieout.reports.CellText;
import io.tieout.reports.SummaryView;
import io.tieout.reports.TableFindings;
import io.tieout.reports.terminal.Terminal.Style;
import io.tieout.reports.terminal.TextTable.TextColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** A line for each table, then the findings other than rows, then the verdict. */
final class SuiteSummaryFormatter {
  private SuiteSummaryFormatter() {}

  static List<String> formatSummary(SuiteSummary suite, Terminal terminal) {
    List<TableResult> tables = suite.getSortedTables();
    List<String> lines = formatTables(tables, terminal);
    lines.add("");
    for (TableResult table : tables) {
      // The command prints a table's failure to standard error.
      if (table.summary != null) {
        // The suite's own note gives the mode of all its tables.
        List<String> notes =
            new ArrayList<>(SummaryView.of(table.summary.withIncremental(null)).describePatterns());
        notes.addAll(TableFindings.describeFindings(table));
        notes.forEach(
            note ->
                lines.addAll(
                    terminal.wrapText(Style.PLAIN, CellText.formatName(table.name) + ": " + note)));
      }
    }
    SummaryView view = SummaryView.of(suite);
    lines.addAll(terminal.wrapText(suite.isMatch() ? Style.GOOD : Style.BAD, view.getVerdict()));
    view.getCaveats().forEach(note -> lines.addAll(terminal.wrapText(Style.PLAIN, note)));
    view.describePatterns().forEach(note -> lines.addAll(terminal.wrapText(Style.PLAIN, note)));
    return lines;
  }

  private static List<String> formatTables(List<TableResult> tables, Terminal terminal) {
    TextColumn names = TextTable.createColumn("table", false);
    TextColumn outcomes = TextTable.createColumn("result", false);
    for (TableResult table : tables) {
      names.add(CellText.formatName(table.name));
      outcomes.add(table.outcome.getLabel(), table.isMatch() ? Style.GOOD : Style.BAD);
    }
    List<TextColumn> columns = new ArrayList<>(List.of(names, outcomes));
    columns.add(buildCountColumn("identical", tables, summary -> summary.counts.identical));
    columns.add(buildCountColumn("different", tables, summary -> summary.counts.different));
    columns.add(buildCountColumn("source only", tables, summary -> summary.counts.onlyInSource));
    columns.add(buildCountColumn("target only", tables, summary -> summary.counts.onlyInTarget));
    if (tables.stream()
        .anyMatch(table -> table.summary != null && !table.summary.signOff.entries.isEmpty())) {
      columns.add(
          buildCountColumn(
              "accepted", tables, summary -> summary.signOff.countAccepted().getDifferences()));
    }
    return TextTable.formatTable(columns, terminal);
  }

  private static TextColumn buildCountColumn(
      String heading, List<TableResult> tables, ToLongFunction<ComparisonSummary> count) {
    TextColumn column = TextTable.createColumn(heading, true);
    for (TableResult table : tables) {
      String text = table.summary == null ? "" : formatCount(count.applyAsLong(table.summary));
      column.add(text, text.equals("0") ? Style.FAINT : Style.PLAIN);
    }
    return column;
  }
}
