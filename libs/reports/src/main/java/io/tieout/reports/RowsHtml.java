package io.tieout.reports;

import io.tieout.core.result.Difference;
import io.tieout.core.result.Preview;
import io.tieout.core.result.ResultHeader;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Renders rows as HTML tables, with invisible characters escaped. */
public final class RowsHtml {
  public static final int CELL_LENGTH = 200;

  static final String TABLE_START =
      "<div class=\"scroll bounded\" tabindex=\"0\" role=\"region\" aria-label=\"{}\"><table class=\"rows {}\"><thead><tr>";
  static final String TABLE_END = "</tbody></table></div>\n";

  private RowsHtml() {}

  /**
   * A line for each difference. {@code annotation} returns the markup that follows a row's flag.
   */
  public static void renderDifferences(
      ResultHeader header,
      List<Difference> rows,
      Function<Difference, Markup> annotation,
      Consumer<String> out) {
    DifferenceRowsHtml table = new DifferenceRowsHtml(header, rows);
    out.accept(table.renderHead());
    rows.forEach(row -> out.accept(table.renderRow(row, annotation.apply(row))));
    out.accept(TABLE_END);
  }

  public static String renderPreview(Preview preview) {
    Markup html = new Markup().add(TABLE_START, "Rows", "preview");
    for (String name : preview.columns) {
      html.add(
          "<th class=\"{}\">{}</th>",
          getAlignment(preview.numeric, name),
          CellText.formatName(name));
    }
    html.add("</tr></thead><tbody>");
    int[] scales = findScales(preview);
    for (List<String> row : preview.rows) {
      html.add("<tr>");
      for (int i = 0; i < row.size(); i++) {
        String value = NumberFormatter.pad(row.get(i), scales[i]);
        html.add(
            "<td class=\"{}\">{}</td>",
            getCellStyle(getAlignment(preview.numeric, preview.columns.get(i)), value),
            CellText.formatValue(value, CELL_LENGTH));
      }
      html.add("</tr>\n");
    }
    return html.add(TABLE_END).toString();
  }

  /** The scale to pad each column of {@code preview} to. */
  public static int[] findScales(Preview preview) {
    return IntStream.range(0, preview.columns.size())
        .map(
            index ->
                preview.numeric.contains(preview.columns.get(index))
                    ? NumberFormatter.findScale(preview.rows.stream().map(row -> row.get(index)))
                    : 0)
        .toArray();
  }

  /** A long value wraps, so that it does not push the other side out of view. */
  static String getCellStyle(String style, @Nullable String value) {
    return value == null
        ? style + " null"
        : value.length() > CellText.SHORT_LENGTH ? style + " long" : style;
  }

  static String getAlignment(List<String> numeric, String column) {
    return numeric.contains(column) ? "number" : "text";
  }
}
