package io.tieout.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.impl.ColumnWriteStoreV1;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.GroupWriter;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;

/** Writes small Parquet files with the library's encoders. A page holds 40 rows. */
final class ParquetFileBuilder {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  private final MessageType schema;
  private final CompressionCodec codec;
  private final boolean usesDictionary;
  private final List<SchemaElement> elements = new ArrayList<>();
  private final List<RowGroup> groups = new ArrayList<>();
  private final ByteArrayOutputStream file = new ByteArrayOutputStream();

  /** {@code fields} is in the library's schema syntax. */
  ParquetFileBuilder(String fields, CompressionCodec codec, boolean usesDictionary) {
    this.schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
    this.codec = codec;
    this.usesDictionary = usesDictionary;
    addElement(schema);
    file.writeBytes(MAGIC);
  }

  Group createRow() {
    return new SimpleGroup(schema);
  }

  void addRowGroup(List<Group> rows) throws IOException {
    Map<ColumnDescriptor, ChunkWriter> chunks = new HashMap<>();
    ColumnWriteStore store =
        new ColumnWriteStoreV1(
            schema,
            column -> chunks.computeIfAbsent(column, absent -> new ChunkWriter()),
            ParquetProperties.builder()
                .withDictionaryEncoding(usesDictionary)
                .withPageRowCountLimit(40)
                .withMinRowCountForPageSizeCheck(40)
                .build());
    RecordConsumer records = new ColumnIOFactory().getColumnIO(schema).getRecordWriter(store);
    rows.forEach(new GroupWriter(records, schema)::write);
    records.flush();
    store.flush();
    List<ColumnChunk> columns = new ArrayList<>();
    for (ColumnDescriptor column : schema.getColumns()) {
      ChunkWriter chunk = chunks.get(column);
      long offset = file.size();
      chunk.dictionary.writeTo(file);
      chunk.pages.writeTo(file);
      long size = file.size() - offset;
      columns.add(
          new ColumnChunk(offset)
              .setMeta_data(
                  new ColumnMetaData(
                      toPhysical(column.getPrimitiveType()),
                      List.of(),
                      List.of(column.getPath()),
                      codec,
                      chunk.valueCount,
                      size,
                      size,
                      offset)));
    }
    groups.add(new RowGroup(columns, 0, rows.size()));
  }

  Path write(Path path) throws IOException {
    int footerOffset = file.size();
    Util.writeFileMetaData(
        new FileMetaData(
            1, elements, groups.stream().mapToLong(group -> group.num_rows).sum(), groups),
        file);
    file.writeBytes(
        ByteBuffer.allocate(Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(file.size() - footerOffset)
            .array());
    file.writeBytes(MAGIC);
    Files.createDirectories(path.getParent());
    return Files.write(path, file.toByteArray());
  }

  private void addElement(org.apache.parquet.schema.Type type) {
    SchemaElement element =
        new SchemaElement(type.getName())
            .setRepetition_type(FieldRepetitionType.valueOf(type.getRepetition().name()));
    LogicalTypeAnnotation annotation = type.getLogicalTypeAnnotation();
    if (annotation instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation) {
      LogicalTypeAnnotation.DecimalLogicalTypeAnnotation decimal =
          (LogicalTypeAnnotation.DecimalLogicalTypeAnnotation) annotation;
      element.setPrecision(decimal.getPrecision()).setScale(decimal.getScale());
    }
    if (annotation != null && annotation.toOriginalType() != null) {
      element.setConverted_type(ConvertedType.valueOf(annotation.toOriginalType().name()));
    } else if (annotation != null) {
      element.setLogicalType(
          annotation.equals(LogicalTypeAnnotation.uuidType())
              ? org.apache.parquet.format.LogicalType.UUID(new UUIDType())
              : org.apache.parquet.format.LogicalType.TIMESTAMP(
                  new TimestampType(false, TimeUnit.NANOS(new NanoSeconds()))));
    }
    elements.add(element);
    if (type.isPrimitive()) {
      element
          .setType(toPhysical(type.asPrimitiveType()))
          .setType_length(type.asPrimitiveType().getTypeLength());
    } else {
      element.setNum_children(type.asGroupType().getFieldCount());
      type.asGroupType().getFields().forEach(this::addElement);
    }
  }

  private static Type toPhysical(PrimitiveType type) {
    return Type.valueOf(type.getPrimitiveTypeName().name().replace("BINARY", "BYTE_ARRAY"));
  }

  private byte[] compress(byte[] bytes) throws IOException {
    if (codec == CompressionCodec.UNCOMPRESSED) {
      return bytes;
    }
    if (codec == CompressionCodec.GZIP) {
      ByteArrayOutputStream zipped = new ByteArrayOutputStream();
      try (GZIPOutputStream zip = new GZIPOutputStream(zipped)) {
        zip.write(bytes);
      }
      return zipped.toByteArray();
    }
    Compressor compressor =
        codec == CompressionCodec.SNAPPY
            ? new SnappyCompressor()
            : codec == CompressionCodec.ZSTD ? new ZstdCompressor() : new Lz4Compressor();
    byte[] output = new byte[compressor.maxCompressedLength(bytes.length)];
    return Arrays.copyOf(
        output, compressor.compress(bytes, 0, bytes.length, output, 0, output.length));
  }

  private final class ChunkWriter implements PageWriter {
    final ByteArrayOutputStream dictionary = new ByteArrayOutputStream();
    final ByteArrayOutputStream pages = new ByteArrayOutputStream();
    long valueCount;

    @Override
    public void writePage(
        BytesInput bytes,
        int values,
        int rows,
        Statistics<?> statistics,
        Encoding repetition,
        Encoding definition,
        Encoding encoding)
        throws IOException {
      valueCount += values;
      append(
          new PageHeader()
              .setType(PageType.DATA_PAGE)
              .setData_page_header(
                  new DataPageHeader(
                      values, convert(encoding), convert(definition), convert(repetition))),
          bytes,
          pages);
    }

    @Override
    @Deprecated
    public void writePage(
        BytesInput bytes,
        int values,
        Statistics<?> statistics,
        Encoding repetition,
        Encoding definition,
        Encoding encoding) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void writePageV2(
        int rows,
        int nulls,
        int values,
        BytesInput repetition,
        BytesInput definition,
        Encoding encoding,
        BytesInput data,
        Statistics<?> statistics) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void writeDictionaryPage(DictionaryPage page) throws IOException {
      append(
          new PageHeader()
              .setType(PageType.DICTIONARY_PAGE)
              .setDictionary_page_header(
                  new DictionaryPageHeader(page.getDictionarySize(), convert(page.getEncoding()))),
          page.getBytes(),
          dictionary);
    }

    @Override
    public long getMemSize() {
      return pages.size();
    }

    @Override
    public long allocatedSize() {
      return pages.size();
    }

    @Override
    public String memUsageString(String prefix) {
      return prefix;
    }

    private void append(PageHeader header, BytesInput bytes, ByteArrayOutputStream output)
        throws IOException {
      byte[] plain = bytes.toByteArray();
      byte[] body = compress(plain);
      CRC32 checksum = new CRC32();
      checksum.update(body);
      Util.writePageHeader(
          header
              .setUncompressed_page_size(plain.length)
              .setCompressed_page_size(body.length)
              .setCrc((int) checksum.getValue()),
          output);
      output.writeBytes(body);
    }

    private org.apache.parquet.format.Encoding convert(Encoding encoding) {
      return org.apache.parquet.format.Encoding.valueOf(encoding.name());
    }
  }
}
