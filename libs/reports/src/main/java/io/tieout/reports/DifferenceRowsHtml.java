package io.tieout.reports;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toList;

import io.tieout.core.plan.Side;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * The HTML table of a list of differences. Each row starts with one header cell for its flag and
 * its key, which the style sheet keeps in view, and has a source cell and a target cell for each
 * column.
 */
final class DifferenceRowsHtml {
  /** A longer key, such as a whole row, would leave no room beside the header cell. */
  private static final int MAX_FIXED_KEYS = 4;

  /** With more changed columns than this, a row's changes may be out of view, so it names them. */
  private static final int MAX_VISIBLE_CHANGES = 3;

  /** The width, in characters, at which the style sheet wraps a key. */
  private static final int MAX_KEY_WIDTH = 36;

  private final ResultHeader header;
  private final boolean isKeyFixed;
  private final boolean namesChanges;
  private final List<Integer> columnOrder;
  private final int[] keyScales;
  private final int[] columnScales;

  /** For each key column, a text as wide as its name or its widest value. */
  private final List<String> keySizers = new ArrayList<>();

  DifferenceRowsHtml(ResultHeader header, List<Difference> rows) {
    this.header = header;
    int[] changeCounts = new int[header.columns.size()];
    rows.forEach(row -> row.changed.forEach(index -> changeCounts[index]++));
    isKeyFixed = header.keys.size() <= MAX_FIXED_KEYS;
    namesChanges =
        IntStream.of(changeCounts).filter(count -> count > 0).count() > MAX_VISIBLE_CHANGES;
    columnOrder =
        IntStream.range(0, changeCounts.length)
            .boxed()
            .sorted(comparingInt(index -> -changeCounts[index]))
            .collect(toList());
    keyScales = findScales(header.keys, () -> rows.stream().map(row -> row.key));
    columnScales =
        findScales(
            header.columns,
            () ->
                rows.stream()
                    .flatMap(row -> Stream.of(row.source, row.target))
                    .filter(Objects::nonNull));
    for (int index = 0; index < header.keys.size(); index++) {
      int width = CellText.getWidth(CellText.formatName(header.keys.get(index)));
      for (Difference row : rows) {
        width = Math.max(width, CellText.getWidth(formatKey(row, index)));
      }
      keySizers.add("0".repeat(Math.min(width, MAX_KEY_WIDTH)));
    }
  }

  String renderHead() {
    Markup html =
        new Markup()
            .add(
                RowsHtml.TABLE_START,
                "Differences",
                isKeyFixed && !header.columns.isEmpty() ? "differences" : "differences unlabelled");
    html.add("<th rowspan=\"2\" class=\"fixed\"><div><span class=\"flag\">Flag</span>");
    html.add(isKeyFixed ? "<span class=\"keys\">" : "</div></th>");
    for (int index = 0; index < header.keys.size(); index++) {
      String key = header.keys.get(index);
      if (isKeyFixed) {
        html.add(
            "<span class=\"{}\" data-sizer=\"{}\">{}</span>",
            getAlignment(key),
            keySizers.get(index),
            CellText.formatName(key));
      } else {
        html.add(
            "<th rowspan=\"2\" class=\"{}\">{}</th>", getAlignment(key), CellText.formatName(key));
      }
    }
    html.add(isKeyFixed ? "</span></div></th>" : "");
    columnOrder.forEach(
        index ->
            html.add(
                "<th colspan=\"2\" class=\"pair\">{}</th>",
                CellText.formatName(header.columns.get(index))));
    html.add("</tr><tr>");
    for (int index : columnOrder) {
      String alignment = getAlignment(header.columns.get(index));
      html.add(
          "<th class=\"side pair {}\">source</th><th class=\"side {}\">target</th>",
          alignment,
          alignment);
    }
    return html.add("</tr></thead><tbody>\n").toString();
  }

  String renderRow(Difference row, Markup annotation) {
    String flag =
        row.source == null ? "target only" : row.target == null ? "source only" : "different";
    Markup html =
        new Markup()
            .add(
                "<tr><th scope=\"row\" class=\"fixed\"><div><span class=\"flag\"><span class=\"badge op-{}\">{}</span>",
                row.op,
                flag);
    html.add(annotation.toString()).add("</span>");
    if (isKeyFixed) {
      addKeys(html.add("<span class=\"keys\">"), "span", row).add("</span>");
    }
    html.add("</div>");
    if (namesChanges && !row.changed.isEmpty()) {
      html.add(
          "<small>{}</small>",
          CellText.formatNames(row.changed.stream().map(header.columns::get).collect(toList())));
    }
    html.add("</th>");
    if (!isKeyFixed) {
      addKeys(html, "td", row);
    }
    columnOrder.forEach(index -> addSides(html, row, index));
    return html.add("</tr>\n").toString();
  }

  private Markup addKeys(Markup html, String element, Difference row) {
    for (int index = 0; index < header.keys.size(); index++) {
      String name = header.keys.get(index);
      html.add(
          "<{} class=\"{}\" data-label=\"{}\"",
          element,
          RowsHtml.getCellStyle("key " + getAlignment(name), row.key.get(index)),
          CellText.formatName(name));
      if (isKeyFixed) {
        html.add(" data-sizer=\"{}\"", keySizers.get(index));
      }
      html.add(">{}</{}>", formatKey(row, index), element);
    }
    return html;
  }

  private String formatKey(Difference row, int index) {
    return CellText.formatValue(
        NumberFormatter.pad(row.key.get(index), keyScales[index]), RowsHtml.CELL_LENGTH);
  }

  private void addSides(Markup html, Difference row, int index) {
    String name = header.columns.get(index);
    String source = getValue(row.source, index);
    String target = getValue(row.target, index);
    boolean isChanged = row.changed.contains(index);
    for (Side side : Side.values()) {
      boolean isSource = side == Side.SOURCE;
      String value = isSource ? source : target;
      boolean isAbsent = (isSource ? row.source : row.target) == null;
      String style =
          side.select("source pair ", "target ")
              + getAlignment(name)
              + (isChanged ? " changed" : "");
      html.add(
          "<td class=\"{}\"", isAbsent ? style + " absent" : RowsHtml.getCellStyle(style, value));
      if (isSource) {
        html.add(" data-label=\"{}\"", CellText.formatName(name));
      }
      if (isChanged) {
        html.add(
            "><mark>{}</mark></td>",
            CellText.formatAgainst(value, isSource ? target : source, RowsHtml.CELL_LENGTH));
      } else {
        html.add(">{}</td>", isAbsent ? "" : CellText.formatValue(value, RowsHtml.CELL_LENGTH));
      }
    }
  }

  private @Nullable String getValue(@Nullable List<String> side, int index) {
    return side == null ? null : NumberFormatter.pad(side.get(index), columnScales[index]);
  }

  private int[] findScales(List<String> names, Supplier<Stream<List<String>>> rows) {
    return IntStream.range(0, names.size())
        .map(
            index ->
                NumberFormatter.findScale(
                    header, names.get(index), rows.get().map(cells -> cells.get(index))))
        .toArray();
  }

  private String getAlignment(String name) {
    return RowsHtml.getAlignment(header.numeric, name);
  }
}
