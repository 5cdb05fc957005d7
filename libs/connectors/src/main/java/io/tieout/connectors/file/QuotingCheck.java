package io.tieout.connectors.file;

import io.tieout.core.error.UserErrorException;
import java.io.IOException;

/**
 * Rejects a file that parses both with and without quoting, with different row counts. In an
 * unquoted file, a cell that starts with {@code "} would consume every row up to the next one.
 */
final class QuotingCheck {
  private final DataFile file;
  private final TextFormat format;
  private final FileRecord firstLine;
  private final TextInput text;
  private volatile boolean isDecided;

  /** {@code firstLine} is the table's first line as parsed with quoting. */
  QuotingCheck(DataFile file, TextInput text, TextFormat format, FileRecord firstLine) {
    this.text = text;
    this.file = file;
    this.format = format;
    this.firstLine = firstLine;
    // With one column, every line fits; only tab-separated files are commonly written unquoted.
    this.isDecided = firstLine.size() == 1 && format.delimiter != '\t';
  }

  /** Checks a record that spans several lines. */
  void checkRecord(RecordBuffer record) throws IOException {
    if (!isDecided && containsFullRows(record.toRecord())) {
      decide(record);
    }
  }

  private synchronized void decide(RecordBuffer record) throws IOException {
    if (!isDecided && fitsWithoutQuoting()) {
      throw file.createError(
          record.line,
          "opens a quote that closes on line "
              + (record.line + record.lineCount - 1)
              + ", but those lines also fit as separate rows. State `quote: '\"'` to read them as one"
              + " row, or `quote: none` if quote characters are data.");
    }
    isDecided = true;
  }

  private boolean containsFullRows(FileRecord record) {
    int fullRowCount = 0;
    for (String line : record.joinCells(format.delimiter).split("\n", -1)) {
      long cellCount = 1 + line.chars().filter(c -> c == format.delimiter).count();
      fullRowCount += cellCount == firstLine.size() ? 1 : 0;
    }
    // If the closing line is short, so is the record, which a writer that quotes does not produce.
    return fullRowCount >= 2 || record.size() < firstLine.size();
  }

  private boolean fitsWithoutQuoting() throws IOException {
    try (RecordReader lines = new TextRecordReader(file, text, format.withoutQuoting())) {
      for (RecordBuffer line = lines.next(); line != null; line = lines.next()) {
        boolean isQuotedHeader = line.line == firstLine.number && isAnyCellQuoted(line.toRecord());
        if (isQuotedHeader || (line.line > firstLine.number && line.cellCount > firstLine.size())) {
          return false;
        }
      }
      return true;
    } catch (UserErrorException overCellLimit) {
      return false;
    }
  }

  private boolean isAnyCellQuoted(FileRecord unquoted) {
    return firstLine.lineCount == 1 && !unquoted.hasSameCells(firstLine);
  }
}
