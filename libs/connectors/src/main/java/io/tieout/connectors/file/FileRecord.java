package io.tieout.connectors.file;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A copy of one record of a file: a row of a sheet, or the lines of text that make one row. */
final class FileRecord {

  /** The 1-based number of its first line. */
  final long number;

  final int lineCount;

  private final String[] cells;

  FileRecord(long number, int lineCount, String[] cells) {
    this.number = number;
    this.lineCount = lineCount;
    this.cells = cells;
  }

  int size() {
    return cells.length;
  }

  /** Empty past the end of the line. */
  String getCell(int index) {
    return index < cells.length ? cells[index] : "";
  }

  boolean hasSameCells(FileRecord other) {
    return Arrays.equals(cells, other.cells);
  }

  Stream<String> streamCells() {
    return IntStream.range(0, size()).mapToObj(this::getCell);
  }

  boolean contains(char character) {
    return streamCells().anyMatch(cell -> cell.indexOf(character) >= 0);
  }

  long countChars() {
    return streamCells().mapToLong(String::length).sum();
  }

  String joinCells(char delimiter) {
    return streamCells().collect(joining(String.valueOf(delimiter)));
  }

  int countNonBlank() {
    return (int) streamCells().filter(cell -> !cell.isBlank()).count();
  }
}
