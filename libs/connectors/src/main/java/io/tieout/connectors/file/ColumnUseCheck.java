package io.tieout.connectors.file;

import static java.util.Objects.requireNonNull;

import io.tieout.connectors.dialect.RowSelection;
import io.tieout.core.cell.CellFormat;
import io.tieout.core.cell.CellSyntax;
import io.tieout.core.cell.CurrencySigns;
import io.tieout.core.cell.FileColumn;
import io.tieout.core.equality.TextParser;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Rejects SQL that would give a wrong result on a column of cells. */
final class ColumnUseCheck {
  private static final int SAMPLE_CELL_COUNT = 1000;

  private ColumnUseCheck() {}

  /** {@code column} is the result of {@code inferrer}. */
  static void requireSafeUse(
      FileTable table, Column column, ColumnTypeInferrer inferrer, DatasetSql usage) {
    FileColumn file = requireNonNull(column.file);
    // SQL would otherwise see a column of numbers or dates in an ambiguous format as text.
    if (usage.computesWith(column.name) && inferrer.isAllNumbers()) {
      file.numbers.requireSyntax();
    }
    if (usage.computesWith(column.name) && inferrer.isAllTimestamps()) {
      file.dates.requireSyntax();
    }
    boolean isMixed =
        file.sqlType == LogicalType.TEXT
            && !inferrer.isStatedText()
            && !inferrer.isAllNumbers()
            && !inferrer.isAllTimestamps();
    if (isMixed && usage.ordersBy(column.name)) {
      requireSortable(table, column);
    }
    String ambiguousCell = inferrer.findAmbiguousText();
    if (ambiguousCell != null && usage.derivesFrom(column.name)) {
      throw new UserErrorException(
          String.format(
              "The column `%1$s` of `%2$s` has the type text, and SQL would parse %3$s as a fraction. If it is one, state `formats: {%1$s: decimal_point}`. If not, state `formats: {%1$s: text}`, and convert its numbers with replace().",
              column.name, table.name, ambiguousCell));
    }
  }

  /** Rejects numbers or dates that SQL would sort as text because of a few other cells. */
  private static void requireSortable(FileTable table, Column column) {
    List<String> cells = new ArrayList<>();
    table.readRows(
        0,
        table.endAddress,
        RowSelection.of(column.position),
        row -> {
          if (!row.isNull(0)) {
            cells.add(row.render(0, LogicalType.TEXT));
          }
          return cells.size() < SAMPLE_CELL_COUNT;
        });
    if (!cells.isEmpty()
        && cells.stream().filter(ColumnUseCheck::isNumberOrDate).count() * 2 >= cells.size()) {
      throw new UserErrorException(
          String.format(
              "The column `%1$s` of `%2$s` mixes numbers or dates with other text, so `min`, `max`, `<` and `>` would compare its characters, with 9 after 10. State `formats: {%1$s: text}`, and to compare by value, filter out the other cells and cast it.",
              column.name, table.name));
    }
  }

  private static boolean isNumberOrDate(String cell) {
    return Stream.of(CellFormat.values())
        .map(
            format ->
                new CellSyntax(format, CurrencySigns.findSign(cell), CellSyntax.DEFAULT_CENTURY))
        .anyMatch(
            syntax ->
                Stream.of(LogicalType.DECIMAL, LogicalType.TIMESTAMP)
                    .anyMatch(
                        kind ->
                            !(TextParser.parse(cell, syntax, kind) instanceof Value.TextValue)));
  }
}
