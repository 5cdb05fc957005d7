package io.tieout.connectors.file;

import static java.util.stream.Collectors.toList;

import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.FileOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The first records of a file, and which of them starts its table. */
final class FileHead {
  private static final int MAX_SAMPLE = 50;

  /** Wide rows shorten the sample, down to {@link #MIN_SAMPLE} lines. */
  private static final int MAX_SAMPLE_CHARS = 1 << 20;

  private static final int MIN_SAMPLE = 4;

  /** The sampled records, excluding blank ones. */
  private final List<FileRecord> lines = new ArrayList<>();

  private final int headerIndex;
  private final @Nullable HeaderInference inference;
  private @Nullable UserErrorException parseError;
  private boolean declaresDelimiter;

  /** {@code spaced} is true if {@code file} drops the space after each delimiter. */
  FileHead(RecordReader file, FileOptions options, boolean spaced) throws IOException {
    Integer headerLine = options.headerLine;
    long charCount = 0;
    try {
      for (RecordBuffer next = file.next();
          next != null && lines.size() < MAX_SAMPLE;
          next = file.next()) {
        FileRecord line = next.toRecord();
        if (line.number == 1 && line.size() == 2 && line.countNonBlank() == 1 && isSepLine(line)) {
          declaresDelimiter = true;
        } else if (line.countNonBlank() > 0 && (headerLine == null || line.number >= headerLine)) {
          lines.add(line);
          charCount += line.countChars();
          if (charCount > MAX_SAMPLE_CHARS && lines.size() >= MIN_SAMPLE) {
            break;
          }
        }
      }
    } catch (UserErrorException e) {
      // The candidate delimiter may be wrong. If not, the full scan throws the error again.
      parseError = e;
    }
    boolean isExplicit = headerLine != null || !options.columnNames.isEmpty();
    inference =
        isExplicit || lines.isEmpty()
            ? null
            : new HeaderInference(lines, parseError != null, spaced);
    headerIndex = inference == null ? 0 : inference.headerIndex;
  }

  /** The table's first line: its header, or under {@code column_names} its first row. */
  FileRecord getHeader(DataFile file) {
    if (lines.isEmpty()) {
      throw parseError != null ? parseError : file.createError("it has no header line.");
    }
    return lines.get(headerIndex);
  }

  /** Rejects a file whose inferred header could be a data row, or follow one. */
  void requireUnambiguousHeader(DataFile file, boolean isDelimited) {
    Optional<String> ambiguity =
        inference == null ? Optional.empty() : inference.findAmbiguity(isDelimited);
    if (ambiguity.isPresent()) {
      throw file.createError(getHeader(file).number, ambiguity.get());
    }
  }

  /** Returns the header's cell count; 0 if there is no header. */
  int getWidth() {
    return lines.isEmpty() ? 0 : lines.get(headerIndex).size();
  }

  /** Whether the first line is {@code sep=} followed by the delimiter that it was split at. */
  boolean declaresDelimiter() {
    return declaresDelimiter;
  }

  /** Whether the header has several cells, and at least half of the rows have as many. */
  boolean isTable() {
    return getWidth() > 1 && countFullRows() * 2 >= getRows().size();
  }

  boolean isRectangular() {
    return countFullRows() == getRows().size();
  }

  boolean hasTypeContrast() {
    return !lines.isEmpty() && CellShape.hasTypeContrast(lines.get(headerIndex), getRows());
  }

  /** Whether a space follows each of the header's delimiters, and no row contradicts that. */
  boolean isSpaced() {
    return getWidth() > 1
        && IntStream.range(0, getWidth())
            .allMatch(cell -> lines.get(headerIndex).getCell(cell).startsWith(" ") == (cell > 0))
        && lines.stream().skip(headerIndex).allMatch(FileHead::mayBeSpaced);
  }

  /** A quoted cell may come without its space. */
  private static boolean mayBeSpaced(FileRecord row) {
    List<String> cells = row.streamCells().skip(1).collect(toList());
    return cells.stream().anyMatch(cell -> cell.startsWith(" "))
        || cells.stream().allMatch(cell -> cell.matches("(?s)|.*[,;\t\"\n].*"));
  }

  private static boolean isSepLine(FileRecord line) {
    return line.getCell(0).equalsIgnoreCase("sep=");
  }

  private long countFullRows() {
    return getRows().stream().filter(row -> row.size() == getWidth()).count();
  }

  /** The sampled records below the table's first line. */
  List<FileRecord> getRows() {
    return lines.subList(Math.min(headerIndex + 1, lines.size()), lines.size());
  }
}
