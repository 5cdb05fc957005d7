package io.tieout.connectors.file;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.core.error.TieoutException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** The rows of one sheet of an xlsx workbook. */
final class SheetRecordReader implements RecordReader {
  /** The xlsx escape for a character that XML cannot hold, such as a carriage return. */
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final DataFile file;
  private final @Nullable String sheet;
  private final RecordBuffer record = new RecordBuffer();
  private final Workbook workbook;
  private final SheetNumbers numbers;
  private @Nullable Iterator<Row> rows;

  SheetRecordReader(DataFile file, @Nullable String sheet) throws IOException {
    this.file = file;
    this.sheet = sheet;
    try {
      this.workbook = file.withLocalPath(path -> new Workbook(path.toFile()));
    } catch (TieoutException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new IOException(e.getMessage(), e);
    }
    this.numbers = new SheetNumbers(workbook.isDate1904());
  }

  @Override
  public @Nullable RecordBuffer next() throws IOException {
    try {
      if (rows == null) {
        rows = selectSheet().openStream().iterator();
      }
      return rows.hasNext() ? toRecord(rows.next()) : null;
    } catch (TieoutException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** A truncated workbook is not a valid archive. */
  @Override
  public boolean isTerminated() {
    return true;
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }

  private Sheet selectSheet() throws IOException {
    List<Sheet> sheets = workbook.getSheets().collect(toList());
    List<Sheet> candidates = new ArrayList<>();
    for (Sheet candidate : sheets) {
      if (sheet == null ? hasVisibleData(candidate) : candidate.getName().equalsIgnoreCase(sheet)) {
        candidates.add(candidate);
      }
    }
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    throw file.createError(
        (sheet == null ? "state which `sheet` to read" : "it has no sheet `" + sheet + "`")
            + sheets.stream()
                .map(Sheet::getName)
                .collect(joining("`, `", ". Its sheets are `", "`.")));
  }

  private static boolean hasVisibleData(Sheet sheet) throws IOException {
    try (Stream<Row> rows = sheet.openStream()) {
      return sheet.getVisibility() == SheetVisibility.VISIBLE
          && rows.anyMatch(row -> row.getFirstNonEmptyCell().isPresent());
    }
  }

  /** Drops trailing empty cells, which may be stored only for their style. */
  private RecordBuffer toRecord(Row row) {
    String[] cells = new String[row.getCellCount()];
    BitSet storedNumbers = new BitSet();
    int size = 0;
    for (int i = 0; i < cells.length; i++) {
      Cell cell = row.getCell(i);
      cells[i] = cell == null ? "" : formatCell(cell, row.getRowNum());
      storedNumbers.set(i, cell != null && cell.getValue() instanceof BigDecimal);
      size = cells[i].isEmpty() ? size : i + 1;
    }
    if (size > MAX_COLUMNS) {
      throw file.createCellLimitError(row.getRowNum());
    }
    record.line = row.getRowNum();
    record.lineCount = 1;
    record.storedNumbers = storedNumbers;
    record.setCells(Arrays.asList(cells).subList(0, size));
    return record;
  }

  private String formatCell(Cell cell, int line) {
    Object value = cell.getValue();
    if (value instanceof BigDecimal) {
      return numbers.formatNumber(
          (BigDecimal) value, cell.getDataFormatId(), cell.getDataFormatString());
    }
    if (value == null && cell.getType() == CellType.FORMULA) {
      throw file.createError(
          line,
          "has a formula in "
              + cell.getAddress()
              + " whose result is not stored. Open the workbook in a spreadsheet and save it.");
    }
    return value == null ? "" : unescape(value.toString());
  }

  private static String unescape(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }
}
