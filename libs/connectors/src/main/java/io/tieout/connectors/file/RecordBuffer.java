package io.tieout.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.core.bytes.ByteSink;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** The current record of a scan, as ranges of a buffer of UTF-8 that the next record reuses. */
final class RecordBuffer {
  private static final BitSet NONE = new BitSet();

  byte[] bytes = {};
  final int[] starts = new int[RecordReader.MAX_COLUMNS];
  final int[] ends = new int[RecordReader.MAX_COLUMNS];
  int cellCount;

  /** The 1-based number of its first line, if the scan began at the start of the file. */
  long line;

  int lineCount;

  /** Where the record starts in a seekable file, and its size with its terminator. */
  long offset;

  int byteCount;

  /** The cells that a workbook stores as numbers, so that their format is unambiguous. */
  BitSet storedNumbers = NONE;

  /** Replaces the cells. */
  void setCells(List<String> cells) {
    ByteSink sink = new ByteSink();
    cellCount = cells.size();
    for (int cell = 0; cell < cellCount; cell++) {
      starts[cell] = sink.size();
      ends[cell] = sink.putText(cells.get(cell)).size();
    }
    bytes = sink.array();
  }

  /** A cell past the end of the record is empty. */
  boolean isEmpty(int cell) {
    return cell >= cellCount || starts[cell] == ends[cell];
  }

  boolean isBlank(int cell) {
    return isEmpty(cell) || (bytes[starts[cell]] <= ' ' && getCell(cell).isBlank());
  }

  boolean hasBytes(int cell, byte[] expected) {
    return ends[cell] - starts[cell] == expected.length
        && Arrays.equals(bytes, starts[cell], ends[cell], expected, 0, expected.length);
  }

  String getCell(int cell) {
    return isEmpty(cell) ? "" : new String(bytes, starts[cell], ends[cell] - starts[cell], UTF_8);
  }

  FileRecord toRecord() {
    return new FileRecord(
        line,
        lineCount,
        IntStream.range(0, cellCount).mapToObj(this::getCell).toArray(String[]::new));
  }
}
