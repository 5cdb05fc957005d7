package io.tieout.reports.terminal;

import io.tieout.core.result.LoadSummary;
import io.tieout.reports.CellText;
import io.tieout.reports.ReportMessages;
import io.tieout.reports.SummaryView;
import io.tieout.reports.terminal.Terminal.Style;
import java.util.ArrayList;
import java.util.List;

/** Formats a load's DDL, counts and verdict. */
public final class LoadSummaryFormatter {
  private LoadSummaryFormatter() {}

  static List<String> formatSummary(LoadSummary load, Terminal terminal) {
    List<String> lines = new ArrayList<>(formatDdl(load.ddl, load.dryRun, terminal));
    if (!lines.isEmpty()) {
      lines.add("");
    }
    if (load.pendingLogRows == 0) {
      CountList counts = new CountList();
      counts.add("Inserted", load.inserted, Style.STRONG);
      counts.add("Updated", load.updated, Style.STRONG);
      counts.add("Deleted", load.deleted, Style.STRONG);
      if (!load.isUndo) {
        counts.add("Unchanged", load.unchanged, Style.PLAIN);
      }
      lines.addAll(counts.formatLines(terminal));
      lines.add("");
    }
    SummaryView view = SummaryView.of(load);
    view.describePatterns().forEach(note -> lines.addAll(terminal.wrapText(Style.PLAIN, note)));
    lines.addAll(terminal.wrapText(load.dryRun ? Style.STRONG : Style.GOOD, view.getVerdict()));
    view.getCaveats().forEach(note -> lines.addAll(terminal.wrapText(Style.BAD, note)));
    return lines;
  }

  /** Never wrapped, so that it can be copied. */
  public static List<String> formatDdl(
      List<String> statements, boolean planned, Terminal terminal) {
    List<String> lines = new ArrayList<>();
    if (!statements.isEmpty()) {
      lines.add(terminal.applyStyle(Style.FAINT, "  -- " + ReportMessages.getDdlHeading(planned)));
      statements.forEach(sql -> lines.add("  " + CellText.formatName(sql) + ";"));
    }
    return lines;
  }
}
