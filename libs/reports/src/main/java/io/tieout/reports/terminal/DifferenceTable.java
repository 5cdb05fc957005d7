package io.tieout.reports.terminal;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import io.tieout.reports.CellText;
import io.tieout.reports.NumberFormatter;
import io.tieout.reports.terminal.Terminal.Style;
import io.tieout.reports.terminal.TextTable.TextColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Differences as rows: the source's over the target's, with the cells that changed marked. */
public final class DifferenceTable {
  private final ResultHeader header;
  private final List<Difference> rows;
  private final Terminal terminal;

  DifferenceTable(ResultHeader header, List<Difference> rows, Terminal terminal) {
    this.header = header;
    this.rows = rows;
    this.terminal = terminal;
  }

  List<String> formatLines() {
    List<TextColumn> leading =
        IntStream.range(0, header.keys.size()).mapToObj(this::buildKeyColumn).collect(toList());
    leading.add(buildSideColumn());
    List<TextColumn> allColumns =
        IntStream.range(0, header.columns.size())
            .mapToObj(this::buildValueColumn)
            .collect(toList());
    List<TextColumn> visibleColumns = selectColumns(leading, allColumns);

    List<String> lines = new ArrayList<>();
    for (List<TextColumn> table : TextTable.split(leading, visibleColumns, terminal)) {
      if (!lines.isEmpty()) {
        lines.add("");
      }
      lines.addAll(TextTable.formatTable(table, terminal));
    }
    if (visibleColumns.size() < allColumns.size()) {
      int hiddenCount = allColumns.size() - visibleColumns.size();
      String hidden = NumberFormatter.formatCount(hiddenCount, "unchanged column");
      lines.addAll(terminal.wrapText(Style.FAINT, "No room for " + hidden + "."));
    }
    return lines;
  }

  /** All changed columns, then the others from the left while they fit. */
  private List<TextColumn> selectColumns(List<TextColumn> leading, List<TextColumn> allColumns) {
    Set<TextColumn> changedColumns =
        rows.stream().flatMap(row -> row.changed.stream()).map(allColumns::get).collect(toSet());
    List<TextColumn> line = new ArrayList<>(leading);
    line.addAll(changedColumns);
    for (TextColumn column : allColumns) {
      if (!changedColumns.contains(column)) {
        line.add(column);
        if (TextTable.getWidth(line, terminal) > terminal.width) {
          line.remove(column);
          break;
        }
      }
    }
    return allColumns.stream().filter(line::contains).collect(toList());
  }

  private TextColumn buildKeyColumn(int index) {
    TextColumn column = createColumn(header.keys.get(index));
    for (int i = 0; i < rows.size(); i++) {
      String value = rows.get(i).key.get(index);
      // Long keys often share a prefix, so the excerpt is at the mismatch with an adjacent key.
      String adjacent = rows.get(i > 0 ? i - 1 : Math.min(1, rows.size() - 1)).key.get(index);
      column.add(CellText.formatAgainst(value, adjacent), getUnchangedStyle(value));
      if (rows.get(i).op == Difference.Op.U) {
        column.add("");
      }
    }
    return column;
  }

  private TextColumn buildSideColumn() {
    TextColumn column = TextTable.createColumn("in", false);
    for (Difference row : rows) {
      if (row.op == Difference.Op.U) {
        column.add("source");
        column.add("target");
      } else if (row.op == Difference.Op.I) {
        column.add("source only", Style.SOURCE);
      } else {
        column.add("target only", Style.TARGET);
      }
    }
    return column;
  }

  private TextColumn buildValueColumn(int index) {
    String name = header.columns.get(index);
    TextColumn column = createColumn(name);
    int scale =
        NumberFormatter.findScale(
            header,
            name,
            rows.stream().flatMap(DifferenceTable::getSides).map(side -> side.get(index)));
    for (Difference row : rows) {
      List<String> values =
          getSides(row).map(side -> NumberFormatter.pad(side.get(index), scale)).collect(toList());
      if (row.changed.contains(index)) {
        column.add(CellText.formatAgainst(values.get(0), values.get(1)), Style.SOURCE, true);
        column.add(CellText.formatAgainst(values.get(1), values.get(0)), Style.TARGET, true);
      } else {
        values.forEach(value -> column.add(CellText.formatValue(value), getUnchangedStyle(value)));
      }
    }
    return column;
  }

  private TextColumn createColumn(String name) {
    return TextTable.createColumn(name, header.numeric.contains(name));
  }

  private static Stream<List<String>> getSides(Difference row) {
    return Stream.of(row.source, row.target).filter(Objects::nonNull);
  }

  public static Style getUnchangedStyle(@Nullable String value) {
    return value == null ? Style.FAINT : Style.PLAIN;
  }
}
