package io.tieout.coordinator.console.run;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.stream.Collectors.joining;

import io.quarkus.qute.RawString;
import io.tieout.coordinator.results.MatchIndex;
import io.tieout.coordinator.results.ResultPage;
import io.tieout.coordinator.results.RunResult;
import io.tieout.core.result.Difference;
import io.tieout.core.result.DifferenceLines;
import io.tieout.core.result.ResultHeader;
import io.tieout.reports.CellText;
import io.tieout.reports.FirstDifferences;
import io.tieout.reports.Markup;
import io.tieout.reports.RowsHtml;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** One page of the differences that a filter accepts. */
public final class RowPage {
  static final int PAGE_SIZE = 100;

  /** The name of a row's checkbox, before its index in {@link #rows}. */
  static final String CHECKBOX_PREFIX = "row.";

  public final RowFilter filter;
  public final List<String> columns;
  public final String path;

  /** The 1-based position of its first row among the matches. */
  public final long from;

  /** The number of matches, formatted. */
  public final String total;

  public final String caption;
  public final boolean empty;

  /** The query strings of this and other pages; empty where there is no such page. */
  public final String query;

  public final String first;
  public final String previous;
  public final String next;
  public final String last;

  /** The baseline run for new differences; empty if there is none. */
  public final String previousRun;

  public final String added;

  /** In the order in which they were stored. */
  final List<Difference> rows;

  private final ResultHeader header;
  private final ResultPage page;
  private final BitSet acceptedIndexes = new BitSet();
  private final boolean selectable;

  /**
   * Takes the page's rows out of {@code pending}. With {@code selectable}, the others have a
   * checkbox.
   */
  RowPage(DifferenceSelection selection, int limit, PendingAccepts pending, boolean selectable) {
    RunResult result = selection.result;
    MatchIndex matches = selection.indexMatches();
    long lastFrom = Math.max(0, matches.count - 1) / limit * limit + 1;
    Long newDifferences = result.run.getNewDifferences();
    this.selectable = selectable;
    filter = selection.filter;
    header = result.header;
    columns = header.columns;
    path = RunPage.getPath(result.run);
    empty = matches.count == 0;
    from = filter.from > matches.count ? lastFrom : filter.from;
    page =
        result.readPage(
            filter.differenceFilter,
            empty ? result.offset + result.count : matches.getCursor(from - 1),
            limit);
    rows = DifferenceLines.read(header, page.toJsonLines());
    for (int index = 0; index < rows.size(); index++) {
      acceptedIndexes.set(index, pending.claimEntry(header, rows.get(index)));
    }
    long to = from + rows.size() - 1;
    total = (matches.isComplete ? "" : "at least ") + formatCount(matches.count);
    caption =
        formatCount(from)
            + " to "
            + formatCount(to)
            + " of "
            + total
            + (filter.isSet()
                ? " matching, of "
                    + formatCount(result.count)
                    + (header.table == null ? " in the run" : " in the table")
                : "");
    query = filter.toQuery(from);
    first = from > 1 ? filter.toQuery(1) : "";
    previous = from > 1 ? filter.toQuery(Math.max(1, from - limit)) : "";
    next = to < matches.count ? filter.toQuery(to + 1) : "";
    last =
        to < matches.count && matches.isComplete && lastFrom > from ? filter.toQuery(lastFrom) : "";
    previousRun = Objects.toString(result.run.getPreviousRun(), "");
    added = newDifferences == null ? "" : formatCount(newDifferences, "new difference");
  }

  public int getRowCount() {
    return rows.size();
  }

  public RawString renderTable() {
    FirstDifferences byKey = new FirstDifferences(header, rows.size(), Long.MAX_VALUE);
    rows.forEach(byKey::offer);
    StringBuilder html = new StringBuilder();
    RowsHtml.renderDifferences(header, byKey.getSorted(), this::renderAnnotation, html::append);
    return new RawString(html.toString());
  }

  /** Whether the job has gained an entry for the row at {@code index} since the run. */
  boolean isAccepted(int index) {
    return acceptedIndexes.get(index);
  }

  private Markup renderAnnotation(Difference row) {
    int index = rows.indexOf(row);
    Markup html = new Markup().add(page.isNew(index) ? "<span class=\"badge new\">new</span>" : "");
    if (isAccepted(index)) {
      html.add("<span class=\"badge good\">accepted</span>");
    } else if (selectable) {
      html.add(
          "<input type=\"checkbox\" form=\"accept\" name=\"{}{}\" aria-label=\"Select {}\">",
          CHECKBOX_PREFIX,
          index,
          row.key.stream().map(CellText::formatValue).collect(joining(", ")));
    }
    return html;
  }
}
