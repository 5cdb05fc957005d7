package io.tieout.connectors.file;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.RowSelection;
import io.tieout.core.error.TieoutException;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** The rows of one Parquet file. A row group belongs to the offset of its first chunk. */
final class ParquetTable implements FileContent {
  /** The read buffers of all the columns together. */
  private static final int BUFFER_BYTES = 8 << 20;

  private static final int MIN_BUFFER_BYTES = 8 << 10;
  private static final int MAX_BUFFER_BYTES = 1 << 20;

  private final DataFile file;
  private final FileMetaData metadata;
  private final List<ParquetField> fields;
  private final List<Column> columns = new ArrayList<>();

  /** The values of the columns that follow the fields, which are in the file's path. */
  private final Row partitionValues = new Row();

  /** With {@code isOneOfSeveral}, a directory named {@code key=value} adds a column. */
  ParquetTable(DataFile file, FileMetaData metadata, boolean isOneOfSeveral) throws IOException {
    this.file = file;
    this.metadata = metadata;
    try {
      this.fields =
          ParquetField.parseRoot(metadata.schema).children.stream()
              .filter(field -> !field.leaves.isEmpty())
              .collect(toList());
    } catch (RuntimeException e) {
      throw new IOException("invalid schema: " + e.getMessage(), e);
    }
    for (ParquetField field : fields) {
      columns.add(
          field.isScalar()
              ? requireNonNull(field.type).column
              : Column.ofDeclared(field.element.name, LogicalType.JSON, 0).withTypeName("json"));
    }
    if (isOneOfSeveral) {
      PartitionDirectories.addColumns(file.name, columns, partitionValues);
    }
  }

  @Override
  public List<Column> getColumns() {
    return columns;
  }

  @Override
  public long estimateRowCount() {
    return metadata.num_rows;
  }

  @Override
  public boolean isSplittable() {
    return metadata.row_groups.size() > 1;
  }

  @Override
  public void readRows(long from, long to, RowSelection selection, RowVisitor visitor)
      throws IOException {
    try (SeekableByteChannel channel = file.openChannel()) {
      ParquetCodecs codecs = new ParquetCodecs();
      for (RowGroup group : metadata.row_groups) {
        long offset =
            group.num_rows == 0
                ? -1
                : Math.min(
                    file.size - 1,
                    Math.max(0, ParquetPageReader.getStartOffset(group.columns.get(0).meta_data)));
        if (offset >= from
            && offset < to
            && !new GroupScan(channel, codecs, group, selection).run(visitor)) {
          return;
        }
      }
    }
  }

  /** One pass over a row group. */
  private final class GroupScan {
    private final RowSelection selection;
    private final long rowCount;

    /** For each cell, its reader; null for a constant. */
    private final ParquetFieldReader[] readers;

    private final Row row = new Row();

    GroupScan(
        SeekableByteChannel channel, ParquetCodecs codecs, RowGroup group, RowSelection selection)
        throws IOException {
      this.selection = selection;
      this.rowCount = group.num_rows;
      this.readers = new ParquetFieldReader[selection.columns.length];
      int bufferBytes =
          Math.max(
              MIN_BUFFER_BYTES, Math.min(MAX_BUFFER_BYTES, BUFFER_BYTES / group.columns.size()));
      try {
        for (int cell = 0; cell < readers.length; cell++) {
          int column = selection.columns[cell];
          if (column >= 0 && column < fields.size()) {
            ParquetField field = fields.get(column);
            ParquetCursor[] leaves = new ParquetCursor[field.leaves.size()];
            for (int leaf = 0; leaf < leaves.length; leaf++) {
              leaves[leaf] = openChunk(channel, codecs, group, field.leaves.get(leaf), bufferBytes);
            }
            readers[cell] = new ParquetFieldReader(field, leaves);
          }
        }
      } catch (RuntimeException e) {
        throw toCorruption(e);
      }
    }

    /** Returns false if {@code visitor} ended the scan. */
    boolean run(RowVisitor visitor) throws IOException {
      Predicate<Row> keyFilter = selection.keyFilter;
      long skippedRows = 0;
      for (long index = 0; index < rowCount; index++) {
        row.clear();
        if (keyFilter != null && !keyFilter.test(readCells(selection.keyCount))) {
          skippedRows++;
          continue;
        }
        if (skippedRows > 0) {
          skipRest(skippedRows);
          skippedRows = 0;
        }
        if (!visitor.visit(readCells(readers.length))) {
          return false;
        }
      }
      return true;
    }

    /** Extends the row to {@code cellCount} cells. */
    private Row readCells(int cellCount) throws IOException {
      try {
        for (int cell = row.getCellCount(); cell < cellCount; cell++) {
          ParquetFieldReader reader = readers[cell];
          if (reader != null) {
            reader.read(row);
          } else if (selection.columns[cell] < 0) {
            row.addNull();
          } else {
            row.addCell(partitionValues, selection.columns[cell] - fields.size());
          }
        }
        return row;
      } catch (RuntimeException e) {
        throw toCorruption(e);
      }
    }

    private void skipRest(long skippedRows) throws IOException {
      try {
        for (int cell = selection.keyCount; cell < readers.length; cell++) {
          ParquetFieldReader reader = readers[cell];
          if (reader != null) {
            reader.skipRows(skippedRows);
          }
        }
      } catch (RuntimeException e) {
        throw toCorruption(e);
      }
    }
  }

  private static ParquetCursor openChunk(
      SeekableByteChannel channel,
      ParquetCodecs codecs,
      RowGroup group,
      ParquetField leaf,
      int bufferBytes)
      throws IOException {
    ColumnMetaData chunk = group.columns.get(leaf.firstChunk).meta_data;
    if (leaf.repetitionLevel == 0
        ? chunk.num_values != group.num_rows
        : chunk.num_values < group.num_rows) {
      throw new IllegalArgumentException(
          "the column `"
              + leaf.element.name
              + "` has "
              + chunk.num_values
              + " values for "
              + group.num_rows
              + " rows");
    }
    int bufferSize =
        (int) Math.max(MIN_BUFFER_BYTES, Math.min(bufferBytes, chunk.total_compressed_size));
    InputStream pages =
        new BufferedInputStream(
            new ChannelSlice(channel, ParquetPageReader.getStartOffset(chunk)), bufferSize);
    return new ParquetCursor(leaf, new ParquetPageReader(leaf, pages, chunk, codecs));
  }

  /** The decoders throw unchecked exceptions of many types at invalid data. */
  private static IOException toCorruption(RuntimeException error) {
    if (error instanceof TieoutException) {
      throw error;
    }
    return new IOException(error.getMessage(), error);
  }

  /** Reads from an offset of a channel that other slices also position. */
  private static final class ChannelSlice extends InputStream {
    private final SeekableByteChannel channel;
    private long offset;

    ChannelSlice(SeekableByteChannel channel, long offset) {
      this.channel = channel;
      this.offset = offset;
    }

    @Override
    public int read() throws IOException {
      byte[] single = new byte[1];
      return read(single, 0, 1) < 0 ? -1 : single[0] & 0xff;
    }

    @Override
    public int read(byte[] buffer, int from, int length) throws IOException {
      int count = channel.position(offset).read(ByteBuffer.wrap(buffer, from, length));
      offset += Math.max(0, count);
      return count;
    }
  }
}
