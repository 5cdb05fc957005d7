package io.tieout.connectors.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One decompressed page, with readers that are at its first entry. */
final class ParquetPage {
  /** The number of values and NULLs. */
  final int entryCount;

  final HybridDecoder repetitionLevels;
  final HybridDecoder definitionLevels;

  /** Null unless the values are indexes into the chunk's dictionary. */
  final @Nullable HybridDecoder dictionaryIndexes;

  private final @Nullable ValuesReader values;

  /** {@code data} starts at the values. */
  ParquetPage(
      ParquetField leaf,
      int entryCount,
      HybridDecoder repetitionLevels,
      HybridDecoder definitionLevels,
      Encoding encoding,
      ByteBuffer data)
      throws IOException {
    this.entryCount = entryCount;
    this.repetitionLevels = repetitionLevels;
    this.definitionLevels = definitionLevels;
    // A page of NULLs may have no data at all.
    boolean hasData = data.hasRemaining();
    this.dictionaryIndexes =
        encoding.usesDictionary() && hasData ? new HybridDecoder(data, data.get()) : null;
    this.values =
        encoding.usesDictionary() || !hasData ? null : openValues(leaf, encoding, entryCount, data);
  }

  static ValuesReader openValues(ParquetField leaf, Encoding encoding, int count, ByteBuffer data)
      throws IOException {
    ValuesReader reader = encoding.getValuesReader(leaf.toDescriptor(), ValuesType.VALUES);
    reader.initFromPage(count, ByteBufferInputStream.wrap(data));
    return reader;
  }

  ValuesReader getValues() {
    if (values == null) {
      throw new IllegalArgumentException("a page lacks its values");
    }
    return values;
  }
}
