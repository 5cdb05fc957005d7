package io.tieout.connectors.file;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * The column names of a file. An unnamed or repeated column is named by its position, as in {@code
 * column_3}. An unnamed one that looks empty is left out, as after a trailing delimiter.
 */
final class FileHeader {
  private static final int MAX_NAME_CHARS = 200;

  final long line;
  final List<String> names = new ArrayList<>();
  private final DataFile file;
  private final boolean isExplicit;
  private final boolean isDelimited;
  private final int width;
  private final int[] cells;

  /** The cells that were left out, and whose values would go unseen. */
  private final int[] omitted;

  /** Under {@code column_names}, the first line of the table is a row and not a header. */
  FileHeader(DataFile file, FileLayout layout, ReadOptions options) {
    List<String> explicitNames = options.stated.columnNames;
    FileRecord firstLine = layout.head.getHeader(file);
    this.file = file;
    this.isExplicit = !explicitNames.isEmpty();
    this.isDelimited = layout.textFormat != null;
    this.line = firstLine.number;
    List<String> written =
        (isExplicit ? explicitNames.stream() : firstLine.streamCells())
            .map(this::cleanName)
            .collect(toList());
    this.width = written.size();
    this.cells = new int[width];
    IntStream.Builder empty = IntStream.builder();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (int cell = 0; cell < width; cell++) {
      String name = written.get(cell);
      String positional = toPositionalName(cell, written);
      if (name.isEmpty()
          && isBlankInSample(cell, layout.head)
          && !options.namesColumn.test(positional)) {
        empty.add(cell);
      } else {
        cells[names.size()] = cell;
        names.add(!name.isEmpty() && seen.add(name) ? name : positional);
      }
    }
    this.omitted = options.selectsAll ? empty.build().toArray() : new int[0];
  }

  /** A column after the last of {@link #names} is a cell after the last of the header. */
  int getCellIndex(int column) {
    return column < names.size() ? cells[column] : width + column - names.size();
  }

  /** Whether {@code row} is a data row. Rejects one that does not match the header. */
  boolean isDataRow(RecordBuffer row, boolean isTerminated) {
    if (row.line < (isExplicit ? line : line + 1) || isEmpty(row)) {
      return false;
    }
    if (row.cellCount > width) {
      String advice =
          isDelimited
              ? ". Quote each value that contains the delimiter, or state the `delimiter` or the `header_line`."
              : ". Name every column, or state the `header_line`.";
      throw file.createError(
          row.line, "has " + row.cellCount + " cells, but " + describeWidth() + advice);
    }
    if (row.cellCount < width && !isTerminated) {
      throw file.createError(
          row.line,
          String.format(
              "has %s cells and no line terminator, but %s: the file is truncated or still being written. If it is complete, end that line.",
              row.cellCount, describeWidth()));
    }
    for (int cell : omitted) {
      if (!row.isBlank(cell)) {
        throw file.createError(
            line,
            String.format(
                "has no name for column %1$s, which is empty at first but has a value on line %2$s. List the columns to read under `columns`; this one is column_%1$s.",
                cell + 1, row.line));
      }
    }
    return true;
  }

  private String cleanName(String cell) {
    String name = cell.replace('\u00a0', ' ').strip();
    if (name.length() > MAX_NAME_CHARS) {
      throw file.createError(
          line, "has a column name over the limit of " + MAX_NAME_CHARS + " characters.");
    }
    if (name.indexOf('\0') >= 0) {
      throw file.createError(line, "is not text. If the file is UTF-16, state its `encoding`.");
    }
    return name;
  }

  private static String toPositionalName(int cell, List<String> written) {
    String name = "column_" + (cell + 1);
    while (written.stream().anyMatch(name::equalsIgnoreCase)) {
      name += "_";
    }
    return name;
  }

  private static boolean isBlankInSample(int cell, FileHead head) {
    return head.getRows().stream().allMatch(row -> row.getCell(cell).isBlank());
  }

  private String describeWidth() {
    return (isExplicit ? "`column_names`" : "the header on line " + line) + " has " + width;
  }

  /** In a table of one column, spaces are a value. */
  private boolean isEmpty(RecordBuffer row) {
    for (int cell = 0; cell < row.cellCount; cell++) {
      if (width == 1 ? !row.isEmpty(cell) : !row.isBlank(cell)) {
        return false;
      }
    }
    return true;
  }
}
