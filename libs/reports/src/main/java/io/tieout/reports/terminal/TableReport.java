package io.tieout.reports.terminal;

import static java.util.Objects.requireNonNullElse;

import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Difference;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import io.tieout.reports.CellText;
import io.tieout.reports.ListingReport;
import io.tieout.reports.Report;
import io.tieout.reports.ReportMessages;
import io.tieout.reports.SummaryView;
import io.tieout.reports.terminal.Terminal.Style;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The terminal report: groups, rows, counts, then the verdict. */
public final class TableReport extends ListingReport {
  private final Terminal terminal;

  /** {@code limit} caps the differences shown, and the groups shown at each level. */
  public TableReport(OutputStream out, Terminal terminal, int limit) {
    super(out, limit);
    this.terminal = terminal;
  }

  @Override
  protected void write(RunSummary runSummary, ResultHeader header, List<Difference> rows) {

    List<String> lines = formatDifferences(runSummary, header, rows);
    lines.addAll(SummaryFormatter.formatSummary(runSummary, terminal));
    Report.write(out, String.join("\n", lines) + "\n");
  }

  /** Each table's differences, then the list of all tables, so that the list ends the output. */
  @Override
  protected void writeSuite(SuiteSummary suite, Function<TableResult, List<Difference>> rows) {
    for (TableResult table : suite.getSortedTables()) {
      if (table.summary != null && table.hasDetails() && limit > 0) {
        List<String> lines =
            new ArrayList<>(
                List.of(
                    terminal.applyStyle(Style.STRONG, "Table " + CellText.formatName(table.name)),
                    ""));
        lines.addAll(
            formatDifferences(
                table.summary,
                requireNonNullElse(table.header, ResultHeader.NONE),
                rows.apply(table)));
        Report.write(out, String.join("\n", lines) + "\n");
      }
    }
    Report.write(out, String.join("\n", SummaryFormatter.formatSummary(suite, terminal)) + "\n");
  }

  private List<String> formatDifferences(
      RunSummary runSummary, ResultHeader header, List<Difference> rows) {
    List<String> lines =
        new ArrayList<>(
            runSummary.accept(
                new RunSummary.Visitor<List<String>>() {
                  @Override
                  public List<String> visitComparison(ComparisonSummary summary) {
                    return summary.levels.isEmpty()
                        ? List.of()
                        : new LevelTree(summary, limit, terminal).formatLines();
                  }

                  @Override
                  public List<String> visitSuite(SuiteSummary summary) {
                    return List.of();
                  }

                  @Override
                  public List<String> visitLoad(LoadSummary summary) {
                    return List.of();
                  }
                }));
    if (!lines.isEmpty()) {
      lines.add("");
    }
    if (!rows.isEmpty()) {
      lines.addAll(new DifferenceTable(header, rows, terminal).formatLines());
      if (runSummary.countListed() > rows.size()) {
        String note = ReportMessages.describeLimit(rows.size(), runSummary.countListed());
        String advice =
            rows.size() < limit
                ? " --format jsonl shows all."
                : " --limit N shows more, --format jsonl all.";
        lines.addAll(terminal.wrapText(Style.FAINT, note + advice));
      }
      lines.add("");
    }
    List<String> accepted = SummaryView.of(runSummary).describeAcceptEntries(limit);
    if (!accepted.isEmpty()) {
      lines.add(terminal.applyStyle(Style.STRONG, "Accepted differences"));
      accepted.forEach(line -> lines.addAll(terminal.wrapText(Style.PLAIN, "  " + line)));
      lines.add("");
    }
    return lines;
  }
}
