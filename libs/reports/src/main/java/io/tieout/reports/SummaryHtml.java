package io.tieout.reports;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toList;

import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.DrillDownLevel;
import io.tieout.core.result.DrillDownLevel.Group;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.TableResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

public final class SummaryHtml {
  private SummaryHtml() {}

  /** The verdict, its caveats and the counts. */
  public static String renderResult(RunSummary summary) {
    return renderResult(summary, UnaryOperator.identity());
  }

  /** {@code rewordNote} is applied to each sentence under the verdict. */
  public static String renderResult(RunSummary summary, UnaryOperator<String> rewordNote) {
    SummaryView view = SummaryView.of(summary);
    List<String> notes = new ArrayList<>(view.getCaveats());
    String style = !summary.isMatch() ? "bad" : notes.isEmpty() ? "good" : "warn";
    notes.addAll(view.describeUnmatchedColumns());
    return renderVerdict(style, view.getVerdict(), notes.stream().map(rewordNote).collect(toList()))
        + renderProperties("counts", view.getCounts());
  }

  /** The same for one table of a suite, with its findings. */
  public static String renderResult(TableResult table) {
    List<String> notes = new ArrayList<>(TableFindings.describeFindings(table));
    SummaryView view = table.summary == null ? null : SummaryView.of(table.summary);
    if (view != null) {
      notes.addAll(view.getCaveats());
    }
    String style = !table.isMatch() ? "bad" : notes.isEmpty() ? "good" : "warn";
    return renderVerdict(style, TableFindings.getVerdict(table), notes)
        + (view == null ? "" : renderProperties("counts", view.getCounts()));
  }

  private static String renderVerdict(String style, String verdict, List<String> notes) {
    Markup html =
        new Markup()
            .add("<div class=\"verdict {}\"><strong>", style)
            .addMessage(verdict)
            .add("</strong>");
    notes.forEach(note -> html.add("<p>").addMessage(note).add("</p>"));
    return html.add("</div>\n").toString();
  }

  public static String renderProperties(List<LabeledValue> properties) {
    return renderProperties("facts", properties);
  }

  private static String renderProperties(String style, List<LabeledValue> properties) {
    Markup html = new Markup().add("<dl class=\"{}\">", style);
    properties.forEach(
        property -> html.add("<div><dt>{}</dt><dd>{}</dd></div>", property.label, property.value));
    return html.add("</dl>\n").toString();
  }

  /** A bar for each column that differs. {@code link} returns its URL, if any. */
  static String renderColumns(ComparisonSummary summary, Function<String, Optional<String>> link) {
    if (summary.changedColumns.isEmpty()) {
      return "";
    }
    Markup html = new Markup().add("<section><h2>Differences by column</h2><ul class=\"bars\">");
    List<ComparisonSummary.ColumnCount> columns = new ArrayList<>(summary.changedColumns);
    columns.sort(comparingLong(column -> -column.rows));
    for (ComparisonSummary.ColumnCount column : columns) {
      String name = CellText.formatName(column.column);
      html.add("<li>");
      addLabel(html, name, link.apply(column.column));
      html.add(
          "<progress aria-hidden=\"true\" value=\"{}\" max=\"{}\"></progress><b>{}</b>",
          column.rows,
          summary.counts.different,
          NumberFormatter.formatCount(column.rows));
      if (column.hint != null) {
        html.add("<p class=\"hint\">").addMessage(column.hint.formatMessage(name)).add("</p>");
      }
      html.add("</li>\n");
    }
    return html.add("</ul></section>\n").toString();
  }

  /** {@code rows} returns the expandable content of a differing leaf group, if any. */
  static String renderLevels(ComparisonSummary summary, Function<Group, Optional<Markup>> rows) {
    if (summary.levels.isEmpty()) {
      return "";
    }
    GroupTree tree = new GroupTree(summary, DrillDownLevel.LISTED_GROUPS);
    Markup html = new Markup().add("<section><h2>Drill-down</h2><div class=\"tree\">");
    addChildren(html, tree, tree.root, rows);
    return html.add("</div><p class=\"faint\">{}</p></section>\n", String.join(" ", tree.captions))
        .toString();
  }

  private static void addChildren(
      Markup html, GroupTree tree, GroupTree.Node parent, Function<Group, Optional<Markup>> rows) {
    parent.children.forEach(
        (key, node) -> {
          Group group = node.group;
          boolean leaf = node.children.isEmpty();
          Optional<Markup> content =
              leaf && group != null && group.differs ? rows.apply(group) : Optional.empty();
          boolean expandable = !leaf || content.isPresent();
          html.add(expandable ? "<details><summary class=\"group\">" : "<div class=\"group\">");
          addLabel(html, CellText.formatValue(key.get(key.size() - 1)), Optional.empty());
          if (group != null) {
            addTotals(html, tree, group);
          }
          html.add(expandable ? "</summary>\n" : "</div>\n");
          if (expandable) {
            addChildren(html, tree, node, rows);
            content.ifPresent(markup -> html.add(markup.toString()));
            html.add("</details>");
          }
        });
  }

  private static void addTotals(Markup html, GroupTree tree, Group group) {
    html.add(
        "<span class=\"badge {}\">{}</span><span class=\"totals\">",
        group.differs ? "bad" : "good",
        tree.formatResult(group));
    for (int index : tree.selectTotals(group)) {
      html.add("<span>{}", CellText.formatName(tree.getTotals(group).get(index)));
      if (group.source != null) {
        html.add(" · source&nbsp;<b>{}</b>", tree.formatTotal(group.source, index));
      }
      if (group.target != null) {
        html.add(" · target&nbsp;<b>{}</b>", tree.formatTotal(group.target, index));
      }
      html.add(" <em>{}</em></span>", tree.formatDifference(group, index));
    }
    html.add("</span>");
  }

  static void addLabel(Markup html, String text, Optional<String> link) {
    if (link.isPresent()) {
      html.add("<a class=\"name\" href=\"{}\">{}</a>", link.get(), text);
    } else {
      html.add("<span class=\"name\">{}</span>", text);
    }
  }
}
