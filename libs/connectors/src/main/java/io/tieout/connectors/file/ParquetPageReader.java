package io.tieout.connectors.file;

import static java.util.Objects.requireNonNull;
import static org.apache.parquet.format.Encoding.RLE;

import io.tieout.core.value.Row;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Streams the pages of one column chunk, so that memory holds a page and not a row group. */
final class ParquetPageReader {
  private static final int MAX_PAGE_BYTES = 256 << 20;

  /** The values of the chunk's dictionary page, as cells. */
  final Row dictionary = new Row();

  private final ParquetField leaf;
  private final InputStream input;
  private final ColumnMetaData chunk;
  private final ParquetCodecs codecs;
  private long entryCount;

  /** {@code input} starts at the chunk's first page. */
  ParquetPageReader(
      ParquetField leaf, InputStream input, ColumnMetaData chunk, ParquetCodecs codecs) {
    this.leaf = leaf;
    this.input = input;
    this.chunk = chunk;
    this.codecs = codecs;
  }

  /** Some writers give a chunk without a dictionary the offset 0. */
  static long getStartOffset(ColumnMetaData chunk) {
    boolean hasDictionary =
        chunk.dictionary_page_offset > 0
            && (chunk.dictionary_page_offset < chunk.data_page_offset
                || chunk.data_page_offset == 0);
    return hasDictionary ? chunk.dictionary_page_offset : chunk.data_page_offset;
  }

  /** The next page that has entries; null after the last. */
  @Nullable ParquetPage readPage() throws IOException {
    while (entryCount < chunk.num_values) {
      PageHeader header = Util.readPageHeader(input);
      byte[] body = readBody(header);
      if (header.type == PageType.DICTIONARY_PAGE) {
        readDictionary(header.dictionary_page_header.num_values, decompress(header, body, 0));
      }
      ParquetPage page =
          header.type == PageType.DATA_PAGE
              ? toFirstVersion(header, body)
              : header.type == PageType.DATA_PAGE_V2 ? toSecondVersion(header, body) : null;
      if (page != null && page.entryCount > 0) {
        entryCount += page.entryCount;
        return page;
      }
    }
    return null;
  }

  private void readDictionary(int size, ByteBuffer data) throws IOException {
    ValuesReader values = ParquetPage.openValues(leaf, Encoding.PLAIN, size, data);
    for (int index = 0; index < size; index++) {
      requireNonNull(leaf.type).decoder.decode(values, dictionary);
    }
  }

  private ParquetPage toFirstVersion(PageHeader header, byte[] body) throws IOException {
    DataPageHeader page = header.data_page_header;
    ByteBuffer data = decompress(header, body, 0).order(ByteOrder.LITTLE_ENDIAN);
    if ((leaf.repetitionLevel > 0 && page.repetition_level_encoding != RLE)
        || (leaf.definitionLevel > 0 && page.definition_level_encoding != RLE)) {
      throw new IOException("its levels have the encoding BIT_PACKED, which was retired in 2013");
    }
    HybridDecoder repetition =
        takeLevels(data, leaf.repetitionLevel == 0 ? 0 : data.getInt(), leaf.repetitionLevel);
    HybridDecoder definition =
        takeLevels(data, leaf.definitionLevel == 0 ? 0 : data.getInt(), leaf.definitionLevel);
    return new ParquetPage(
        leaf,
        page.num_values,
        repetition,
        definition,
        Encoding.valueOf(page.encoding.name()),
        data.slice());
  }

  /** The levels precede the values, and are never compressed. */
  private ParquetPage toSecondVersion(PageHeader header, byte[] body) throws IOException {
    DataPageHeaderV2 page = header.data_page_header_v2;
    ByteBuffer rest = ByteBuffer.wrap(body);
    HybridDecoder repetition =
        takeLevels(rest, page.repetition_levels_byte_length, leaf.repetitionLevel);
    HybridDecoder definition =
        takeLevels(rest, page.definition_levels_byte_length, leaf.definitionLevel);
    ByteBuffer data = page.is_compressed ? decompress(header, body, rest.position()) : rest.slice();
    return new ParquetPage(
        leaf,
        page.num_values,
        repetition,
        definition,
        Encoding.valueOf(page.encoding.name()),
        data);
  }

  /** Moves {@code data} past the levels. A level that is always 0 is not stored. */
  private static HybridDecoder takeLevels(ByteBuffer data, int length, int maxLevel) {
    ByteBuffer levels = data.slice().limit(length);
    data.position(data.position() + length);
    return maxLevel == 0
        ? HybridDecoder.ofZeros()
        : new HybridDecoder(levels, Integer.SIZE - Integer.numberOfLeadingZeros(maxLevel));
  }

  private ByteBuffer decompress(PageHeader header, byte[] body, int offset) throws IOException {
    return ByteBuffer.wrap(
        codecs.decompress(chunk.codec, body, offset, header.uncompressed_page_size - offset));
  }

  private byte[] readBody(PageHeader header) throws IOException {
    if (Math.max(header.compressed_page_size, header.uncompressed_page_size) > MAX_PAGE_BYTES) {
      throw new IOException("a page is over the limit of " + (MAX_PAGE_BYTES >> 20) + " MB");
    }
    byte[] body = new byte[header.compressed_page_size];
    if (input.readNBytes(body, 0, body.length) < body.length) {
      throw new EOFException();
    }
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(body);
      if ((int) checksum.getValue() != header.crc) {
        throw new IOException("a page's checksum is wrong");
      }
    }
    return body;
  }
}
