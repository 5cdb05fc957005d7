package io.tieout.reports.terminal;

import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.DrillDownLevel.Group;
import io.tieout.reports.CellText;
import io.tieout.reports.GroupTree;
import io.tieout.reports.terminal.Terminal.Style;
import io.tieout.reports.terminal.TextTable.TextColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A drill-down's groups as a tree, each with its totals on both sides and their difference. */
final class LevelTree {
  private final GroupTree tree;
  private final boolean hasTotals;
  private final Terminal terminal;
  private final TextColumn groups;
  private final TextColumn results = TextTable.createColumn("result", false);
  private final TextColumn totals = TextTable.createColumn("total", false);
  private final TextColumn sources = TextTable.createColumn("source", true);
  private final TextColumn targets = TextTable.createColumn("target", true);
  private final TextColumn differences = TextTable.createColumn("difference", true);

  LevelTree(ComparisonSummary summary, int limit, Terminal terminal) {
    this.tree = new GroupTree(summary, limit);
    this.hasTotals = !summary.levels.get(0).totals.isEmpty();
    this.terminal = terminal;
    List<String> keys = summary.levels.get(summary.levels.size() - 1).keys;
    this.groups = TextTable.createColumn(String.join(" / ", keys), false);
  }

  List<String> formatLines() {
    List<String> lines = new ArrayList<>();
    if (!tree.root.children.isEmpty()) {
      tree.root.children.forEach((key, node) -> addNode(key, node, "", ""));
      lines.addAll(
          TextTable.formatTable(
              hasTotals
                  ? List.of(groups, results, totals, sources, targets, differences)
                  : List.of(groups, results),
              terminal));
    }
    lines.addAll(tree.captions);
    return lines;
  }

  private void addNode(List<String> key, GroupTree.Node node, String branch, String indent) {
    String label = branch + CellText.formatValue(key.get(key.size() - 1));
    Group group = node.group;
    groups.add(label, group == null || group.differs ? Style.PLAIN : Style.FAINT);
    if (group == null) {
      Stream.of(results, totals, sources, targets, differences).forEach(column -> column.add(""));
    } else {
      addTotals(group, indent + (node.children.isEmpty() ? "" : "│"));
    }
    List<GroupTree.Node> children = List.copyOf(node.children.values());
    node.children.forEach(
        (childKey, child) -> {
          boolean isLast = child == children.get(children.size() - 1);
          String childBranch = indent + (isLast ? "└─ " : "├─ ");
          addNode(childKey, child, childBranch, indent + (isLast ? "   " : "│  "));
        });
  }

  private void addTotals(Group group, String indent) {
    Style style = group.differs ? Style.PLAIN : Style.FAINT;
    results.add(tree.formatResult(group), group.differs ? Style.BAD : style);
    List<Integer> indexes = tree.selectTotals(group);
    for (int index : indexes) {
      if (index != indexes.get(0)) {
        groups.add(indent);
        results.add("");
      }
      totals.add(CellText.formatName(tree.getTotals(group).get(index)), style);
      sources.add(tree.formatTotal(group.source, index), style);
      targets.add(tree.formatTotal(group.target, index), style);
      differences.add(tree.formatDifference(group, index), Style.STRONG);
    }
  }
}
