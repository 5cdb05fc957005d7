package io.tieout.reports.terminal;

import static io.tieout.reports.NumberFormatter.formatCount;

import io.tieout.core.repair.RepairResult;
import io.tieout.core.repair.TableChanges;
import io.tieout.reports.CellText;
import io.tieout.reports.terminal.Terminal.Style;
import io.tieout.reports.terminal.TextTable.TextColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Formats the row counts and the status of a repair. */
public final class RepairFormatter {
  private RepairFormatter() {}

  public static List<String> formatResult(RepairResult result, Terminal terminal) {
    List<String> lines = new ArrayList<>();
    if (!result.tables.isEmpty()) {
      lines.addAll(TextTable.formatTable(buildColumns(result), terminal));
      lines.add("");
    }
    boolean isApplied = result.status == RepairResult.Status.APPLIED;
    lines.addAll(terminal.wrapText(isApplied ? Style.GOOD : Style.STRONG, describeStatus(result)));
    result.violations.forEach(
        violation -> lines.addAll(terminal.wrapText(Style.BAD, CellText.formatName(violation))));
    return lines;
  }

  private static String describeStatus(RepairResult result) {
    if (result.countChanges() == 0) {
      return "There is nothing to repair.";
    }
    String rows = formatCount(result.countChanges(), "row");
    if (result.status == RepairResult.Status.APPLIED) {
      return "REPAIRED: " + rows + " changed in one transaction.";
    }
    return "PREVIEW: nothing was written. "
        + (result.violations.isEmpty()
            ? "--apply changes " + rows + "."
            : "The delete guard would refuse --apply.");
  }

  private static List<TextColumn> buildColumns(RepairResult result) {
    boolean isApplied = result.status == RepairResult.Status.APPLIED;
    TextColumn names = TextTable.createColumn("target", false);
    result.tables.forEach(table -> names.add(CellText.formatName(table.target)));
    List<TextColumn> columns =
        new ArrayList<>(
            List.of(
                names,
                buildCounts(isApplied ? "inserted" : "to insert", result, table -> table.inserted),
                buildCounts(isApplied ? "updated" : "to update", result, table -> table.updated),
                buildCounts(isApplied ? "deleted" : "to delete", result, table -> table.deleted)));
    if (result.tables.stream().anyMatch(table -> table.skipped > 0)) {
      columns.add(buildCounts("skipped by --only", result, table -> table.skipped));
    }
    return columns;
  }

  private static TextColumn buildCounts(
      String heading, RepairResult result, ToLongFunction<TableChanges> count) {
    TextColumn column = TextTable.createColumn(heading, true);
    result.tables.forEach(table -> column.add(formatCount(count.applyAsLong(table))));
    return column;
  }
}
