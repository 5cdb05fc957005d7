package io.tieout.connectors.file;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Removes the rules, outer pipes and padding of a list as SAP, mysql, psql or Markdown draw it. A
 * rule or a row count becomes an empty record.
 */
final class FramedListReader implements RecordReader {
  private static final Pattern RULE = Pattern.compile("(?=.*---)[-+=:| ]+");

  /** The row count that psql, mysql and sqlcmd print below a result. */
  private static final Pattern FOOTER =
      Pattern.compile("\\(\\d+ rows?( affected)?\\)|\\d+ rows? in set.*");

  /** The lines in which the first rule must be. */
  private static final int MAX_HEAD_LINES = 30;

  private final RecordReader lines;
  private List<String> header = List.of();
  private boolean isAfterRule;
  private boolean isAfterHeader;

  /** {@code lines} splits at pipes, without quoting. */
  FramedListReader(RecordReader lines) {
    this.lines = lines;
  }

  /** Whether the first line with a pipe is next to a rule. */
  static boolean isFramed(RecordReader lines) throws IOException {
    boolean isAfterRule = false;
    for (RecordBuffer line = lines.next();
        line != null && line.line <= MAX_HEAD_LINES;
        line = lines.next()) {
      boolean isRule = isRule(line);
      if (!isRule && line.cellCount > 1) {
        boolean hasOuterPipes = hasOuterPipes(line);
        RecordBuffer next = lines.next();
        return (isAfterRule && hasOuterPipes) || (next != null && isRule(next));
      }
      isAfterRule = isRule;
    }
    return false;
  }

  @Override
  public @Nullable RecordBuffer next() throws IOException {
    RecordBuffer line = lines.next();
    if (line == null) {
      return null;
    }
    int margin = hasOuterPipes(line) ? 1 : 0;
    List<String> cells =
        IntStream.range(margin, line.cellCount - margin)
            .mapToObj(cell -> line.getCell(cell).strip())
            .collect(toList());
    // Below the header's own rule, cells of dashes are data.
    boolean isRule = isRule(line) && (cells.size() == 1 || header.isEmpty() || isAfterHeader);
    boolean isRepeatedHeader = isAfterRule && cells.equals(header);
    isAfterHeader = isRepeatedHeader || (header.isEmpty() && !isRule && line.cellCount > 1);
    header = isAfterHeader ? cells : header;
    isAfterRule = isRule;
    boolean isFooter =
        header.size() > 1 && line.cellCount == 1 && FOOTER.matcher(cells.get(0)).matches();
    line.setCells(isRule || isRepeatedHeader || isFooter ? List.of() : cells);
    return line;
  }

  @Override
  public boolean isTerminated() {
    return lines.isTerminated();
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }

  private static boolean isRule(RecordBuffer line) {
    return RULE.matcher(line.toRecord().joinCells('|')).matches();
  }

  /** Without outer pipes, an empty first or last cell has its padding. */
  private static boolean hasOuterPipes(RecordBuffer line) {
    return line.cellCount > 2 && line.isEmpty(0) && line.isBlank(line.cellCount - 1);
  }
}
