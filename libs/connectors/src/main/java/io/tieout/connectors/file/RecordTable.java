package io.tieout.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.RowSelection;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.job.FileOptions;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table of untyped cells below a header, which is read from start to end. */
class RecordTable implements FileContent {
  /** Receives each data row. */
  interface RecordVisitor {
    /** Returns false to end the scan. */
    boolean visit(RecordBuffer record);
  }

  private static final String NULL_MARKER = "\\N";

  /** A compressed file has about this many bytes of text for each of its own. */
  private static final int COMPRESSION_RATIO = 4;

  final DataFile file;
  final FileHeader header;
  final FileLayout layout;
  final FileOptions stated;
  private final List<Column> columns = new ArrayList<>();

  /** The cells that the file's path adds to each record. */
  private final List<String> partitionCells = new ArrayList<>();

  private final byte[][] nullValues;

  /** For each byte value, whether one of {@link #nullValues} starts with it. */
  private final boolean[] startsNull = new boolean[256];

  RecordTable(DataFile file, FileLayout layout, ReadOptions options) {
    layout.head.requireUnambiguousHeader(file, layout.textFormat != null);
    this.file = file;
    this.layout = layout;
    this.stated = options.stated;
    this.header = new FileHeader(file, layout, options);
    header.names.forEach(
        name -> columns.add(Column.ofDeclared(name, LogicalType.TEXT, 0).withTypeName("text")));
    if (options.isOneOfSeveral) {
      addPartitionColumns();
    }
    this.nullValues =
        Stream.concat(Stream.of(NULL_MARKER), stated.nullValues.stream())
            .map(text -> text.getBytes(UTF_8))
            .toArray(byte[][]::new);
    Stream.of(nullValues)
        .filter(value -> value.length > 0)
        .forEach(value -> startsNull[value[0] & 0xff] = true);
  }

  @Override
  public List<Column> getColumns() {
    return columns;
  }

  private void addPartitionColumns() {
    Row values = new Row();
    PartitionDirectories.addColumns(file.name, columns, values);
    for (int cell = 0; cell < values.getCellCount(); cell++) {
      partitionCells.add(Objects.toString(values.render(cell, LogicalType.TEXT), ""));
    }
    if (header.getCellIndex(columns.size()) > RecordReader.MAX_COLUMNS) {
      throw file.createCellLimitError(header.line);
    }
  }

  private RecordBuffer appendPartitionCells(RecordBuffer record) {
    if (!partitionCells.isEmpty()) {
      int width = header.getCellIndex(header.names.size());
      record.setCells(
          Stream.concat(
                  IntStream.range(0, width).mapToObj(record::getCell), partitionCells.stream())
              .collect(toList()));
    }
    return record;
  }

  @Override
  public long estimateRowCount() {
    double rowBytes =
        layout.head.getRows().stream()
            .mapToLong(row -> row.countChars() + row.size())
            .average()
            .orElse(Double.MAX_VALUE);
    boolean isCompressed = layout.textFormat == null || file.endsWith(".gz");
    return Math.round(file.size * (isCompressed ? COMPRESSION_RATIO : 1) / rowBytes);
  }

  @Override
  public boolean isSplittable() {
    return false;
  }

  @Override
  public List<InferredSetting> listInferred(String label) {
    boolean isStated = stated.headerLine != null || !stated.columnNames.isEmpty();
    return isStated
        ? List.of()
        : List.of(new InferredSetting(label, "header_line", String.valueOf(header.line)));
  }

  @Override
  public final void readRows(long from, long to, RowSelection selection, RowVisitor visitor)
      throws IOException {
    readRecords(from, to, toRecordVisitor(selection, visitor));
  }

  /** Returns a visitor that passes each record to {@code visitor} as a row. */
  final RecordVisitor toRecordVisitor(RowSelection selection, RowVisitor visitor) {
    int[] cells = selection.mapColumns(header::getCellIndex).columns;
    Predicate<Row> keyFilter = selection.keyFilter;
    Row row = new Row();
    return record -> {
      row.clear();
      if (keyFilter != null && !keyFilter.test(addCells(record, cells, selection.keyCount, row))) {
        return true;
      }
      return visitor.visit(addCells(record, cells, cells.length, row));
    };
  }

  /** Extends {@code row} to {@code cellCount} cells. */
  private Row addCells(RecordBuffer record, int[] cells, int cellCount, Row row) {
    for (int index = row.getCellCount(); index < cellCount; index++) {
      int cell = cells[index];
      if (isNull(record, cell)) {
        row.addNull();
      } else {
        row.addText(record.bytes, record.starts[cell], record.ends[cell] - record.starts[cell]);
      }
    }
    return row;
  }

  /** Like {@link #readRows}. The whole file belongs to its first offset. */
  void readRecords(long from, long to, RecordVisitor visitor) throws IOException {
    if (from == 0) {
      visitRecords(layout.opener.open(), visitor);
    }
  }

  final boolean isNull(RecordBuffer record, int cell) {
    return record.isEmpty(cell)
        || (startsNull[record.bytes[record.starts[cell]] & 0xff] && isNullValue(record, cell));
  }

  private boolean isNullValue(RecordBuffer record, int cell) {
    for (byte[] value : nullValues) {
      if (record.hasBytes(cell, value)) {
        return true;
      }
    }
    return false;
  }

  /** Closes {@code records}. */
  final void visitRecords(RecordReader records, RecordVisitor visitor) throws IOException {
    try (records) {
      for (RecordBuffer record = records.next(); record != null; record = records.next()) {
        if (record.lineCount > 1) {
          checkMultilineRecord(record);
        }
        if (header.isDataRow(record, records.isTerminated())
            && !visitor.visit(appendPartitionCells(record))) {
          return;
        }
      }
    }
  }

  void checkMultilineRecord(RecordBuffer record) throws IOException {}
}
