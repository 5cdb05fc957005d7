package io.tieout.coordinator.console.run;

import io.tieout.coordinator.console.ConsoleMessages;
import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.TableResult;
import io.tieout.reports.Markup;
import io.tieout.reports.SuiteHtml;
import io.tieout.reports.SummaryHtml;
import io.tieout.reports.SummaryView;
import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Renders the summary of a run, with links to its tables and rows. */
final class RunSummaryHtml {
  private final String path;

  RunSummaryHtml(StoredRun run) {
    path = RunPage.getPath(run);
  }

  /** The verdict and the counts of {@code table}, or of the whole run if that is null. */
  String renderVerdict(RunSummary summary, @Nullable TableResult table) {
    return table != null
        ? SummaryHtml.renderResult(table)
        : SummaryHtml.renderResult(summary, ConsoleMessages::replaceOptions);
  }

  /** The sections that follow the counts. */
  String renderDetails(RunSummary summary, @Nullable TableResult table) {
    if (table != null) {
      return table.summary == null
          ? ""
          : renderNotes(table.summary) + renderComparison(table.summary, encodeTable(table) + "&");
    }
    return renderNotes(summary)
        + summary
            .findSuite()
            .map(
                suite ->
                    SuiteHtml.renderTables(
                        suite,
                        listed ->
                            Optional.ofNullable(listed.summary)
                                .map(unused -> path + "?" + encodeTable(listed))))
            .orElseGet(() -> renderComparison(summary, ""));
  }

  /** How the run read or wrote. A comparison's other patterns are beside their columns. */
  private static String renderNotes(RunSummary summary) {
    List<String> notes =
        summary.isComparison()
            ? summary
                .findIncremental()
                .map(result -> List.of(result.formatSentence()))
                .orElse(List.of())
            : SummaryView.of(summary).describePatterns();
    Markup html = new Markup();
    notes.forEach(
        note ->
            html.add("<p class=\"hint\">")
                .addMessage(ConsoleMessages.replaceOptions(note))
                .add("</p>"));
    return html.toString();
  }

  /** Each link's query string starts with {@code queryPrefix}. */
  private String renderComparison(RunSummary summary, String queryPrefix) {
    return SummaryView.of(summary)
        .renderDetails(
            column ->
                Optional.of(buildRowsUrl(queryPrefix + FormFields.encodeField("column", column))),
            (level, group) ->
                Optional.of(
                    renderGroupRows(
                        queryPrefix + RowFilter.buildGroupQuery(level.keys, group.key))));
  }

  /** A group's rows are read when it is first opened. */
  private Markup renderGroupRows(String query) {
    return new Markup()
        .add(
            "<div class=\"opened\"><div class=\"lazy\" hx-get=\"{}/group?{}\" hx-trigger=\"fetch\" aria-live=\"polite\">",
            path,
            query)
        .add("<p class=\"faint\">Reading the group's rows…</p></div>")
        .add("<p><a href=\"{}\">All rows of this group</a></p></div>", buildRowsUrl(query));
  }

  private String buildRowsUrl(String query) {
    return path + "?" + query + "#rows";
  }

  private static String encodeTable(TableResult table) {
    return FormFields.encodeField("table", table.name);
  }
}
