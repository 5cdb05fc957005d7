package io.tieout.connectors.file;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.connectors.dialect.RowSelection;
import io.tieout.core.job.FileOptions;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.plain.FixedLenByteArrayPlainValuesReader;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ParquetTest extends DirectoryFixture {
  private static final String FILE = "table: t.parquet";
  private static final List<CompressionCodec> CODECS =
      List.of(
          CompressionCodec.UNCOMPRESSED,
          CompressionCodec.SNAPPY,
          CompressionCodec.GZIP,
          CompressionCodec.ZSTD,
          CompressionCodec.LZ4_RAW);

  static Stream<Arguments> listValues() {
    BigInteger wide = new BigInteger("-" + "1234567890".repeat(5));
    return Stream.of(
        describe("int32 v (UINT_32)", row -> row.add("v", -1), "4294967295"),
        describe("int64 v (UINT_64)", row -> row.add("v", -1L), "18446744073709551615"),
        describe("int64 v (DECIMAL(18, 3))", row -> row.add("v", -1500L), "-1.5"),
        describe(
            "binary v (DECIMAL(50, 49))",
            row -> row.add("v", Binary.fromConstantByteArray(wide.toByteArray())),
            new BigDecimal(wide, 49).stripTrailingZeros().toPlainString()),
        describe("float v", row -> row.add("v", 0.1f), "0.1"),
        describe("boolean v", row -> row.add("v", true), "true"),
        describe("binary v (STRING)", row -> row.add("v", ""), ""),
        describe("binary v", row -> row.add("v", "é"), "c3a9"),
        describe("int32 v (DATE)", row -> row.add("v", -171664), "1500-01-01"),
        describe("int32 v (TIME(MILLIS, true))", row -> row.add("v", 1500), "00:00:01.5"),
        describe(
            "int64 v (TIMESTAMP(MICROS, true))",
            row -> row.add("v", -1L),
            "1969-12-31T23:59:59.999999Z"),
        describe(
            "int64 v (TIMESTAMP(NANOS, false))",
            row -> row.add("v", -1L),
            "1969-12-31T23:59:59.999999999"),
        describe(
            "int96 v",
            row -> row.add("v", new NanoTime(2_459_611, 1_000_000_001)),
            "2022-01-31T00:00:01.000000001"),
        describe(
            "fixed_len_byte_array(16) v (UUID)",
            row -> row.add("v", "0123456789abcdef"),
            "30313233-3435-3637-3839-616263646566"));
  }

  private static Arguments describe(String field, Consumer<Group> setter, String expected) {
    return Arguments.of(field, setter, expected);
  }

  @ParameterizedTest
  @MethodSource("listValues")
  void readsEachTypeExactlyWithAndWithoutSql(String field, Consumer<Group> setter, String expected)
      throws IOException {
    ParquetFileBuilder builder =
        new ParquetFileBuilder("optional " + field + ";", CompressionCodec.SNAPPY, false);
    Group row = builder.createRow();
    setter.accept(row);
    builder.addRowGroup(List.of(row, builder.createRow()));
    builder.write(directory.resolve("t.parquet"));

    assertThat(readRows(FILE)).containsExactly("v", expected, "null");
    assertThat(readRows(FILE + ", where: v is not null")).containsExactly("v", expected);
  }

  @ParameterizedTest
  @CsvSource({
    "3c00, 1",
    "c100, -2.5",
    "7bff, 65504",
    "0200, 3.0517578e-5",
    "fc00, -Infinity",
    "7e00, NaN"
  })
  void aFloat16IsANumber(String hexBits, float expected) throws IOException {
    ParquetType type =
        new ParquetType(
            new SchemaElement("v")
                .setType(Type.FIXED_LEN_BYTE_ARRAY)
                .setType_length(2)
                .setLogicalType(new org.apache.parquet.format.LogicalType()));
    int bits = Integer.parseInt(hexBits, 16);
    ValuesReader reader = new FixedLenByteArrayPlainValuesReader(2);
    reader.initFromPage(
        1,
        ByteBufferInputStream.wrap(ByteBuffer.wrap(new byte[] {(byte) bits, (byte) (bits >> 8)})));
    Row row = new Row();

    type.decoder.decode(reader, row);
    row.addReal(expected);

    assertThat(row.render(0, type.column.kind)).isEqualTo(row.render(1, type.column.kind));
  }

  @Test
  void nestedValuesAreJson() throws IOException {
    ParquetFileBuilder builder =
        new ParquetFileBuilder(
            "optional group tags (LIST) { repeated group list { optional group element { required int32 n; repeated binary words (STRING); } } }"
                + " optional group prices (MAP) { repeated group key_value { required binary key (STRING); optional double value; } }",
            CompressionCodec.UNCOMPRESSED,
            true);
    Group full = builder.createRow();
    Group tags = full.addGroup("tags");
    tags.addGroup("list")
        .addGroup("element")
        .append("n", 1)
        .append("words", "a")
        .append("words", "\"");
    tags.addGroup("list");
    tags.addGroup("list").addGroup("element").append("n", 2);
    Group prices = full.addGroup("prices");
    prices.addGroup("key_value").append("key", "x").append("value", 0.1);
    prices.addGroup("key_value").append("key", "y");
    Group empty = builder.createRow();
    empty.addGroup("tags");
    builder.addRowGroup(List.of(full, empty, builder.createRow()));
    builder.write(directory.resolve("t.parquet"));

    assertThat(readRows(FILE))
        .containsExactly(
            "tags|prices",
            "[{\"n\":1,\"words\":[\"a\",\"\\\"\"]},null,{\"n\":2,\"words\":[]}]|{\"x\":0.1,\"y\":null}",
            "[]|null",
            "null|null");
  }

  static IntStream listSeeds() {
    return IntStream.rangeClosed(1, 30);
  }

  @ParameterizedTest
  @MethodSource("listSeeds")
  void randomTablesReadBackInPartsAndByKey(int seed) throws IOException {
    Random random = new Random(seed);
    ParquetFileBuilder builder =
        new ParquetFileBuilder(
            "required int64 id; optional binary name (STRING); repeated int32 codes;",
            CODECS.get(seed % CODECS.size()),
            random.nextBoolean());
    List<List<String>> expected = new ArrayList<>();
    for (int groupCount = 1 + random.nextInt(4); groupCount > 0; groupCount--) {
      List<Group> rows = new ArrayList<>();
      for (int count = 1 + random.nextInt(90); count > 0; count--) {
        Group row = builder.createRow().append("id", (long) expected.size());
        String name = "é\n".repeat(random.nextInt(3));
        if (!name.isEmpty()) {
          row.add("name", name);
        }
        int[] codes = random.ints(random.nextInt(3), 0, 5).toArray();
        IntStream.of(codes).forEach(code -> row.add("codes", code));
        expected.add(
            List.of(
                String.valueOf(expected.size()), name, Arrays.toString(codes).replace(" ", "")));
        rows.add(row);
      }
      builder.addRowGroup(rows);
    }
    FileTable table = openTable(builder.write(directory.resolve("t.parquet")), FileOptions.NONE);
    long splitPoint = 1L + random.nextInt((int) table.endAddress);
    List<String> selected = new ArrayList<>();

    List<List<String>> rows = readCells(table, 0, splitPoint);
    rows.addAll(readCells(table, splitPoint, table.endAddress));
    table.readRows(
        0,
        table.endAddress,
        new RowSelection(new int[] {0, 1, 2}, 1, key -> key.getLong(0) % seed == 0),
        row ->
            selected.add(
                Objects.toString(row.render(1, LogicalType.TEXT), "")
                    + row.render(2, LogicalType.JSON)));

    assertThat(rows).isEqualTo(expected);
    assertThat(selected)
        .isEqualTo(
            IntStream.range(0, expected.size())
                .filter(id -> id % seed == 0)
                .mapToObj(id -> expected.get(id).get(1) + expected.get(id).get(2))
                .collect(toList()));
  }

  @Test
  void aDirectoryIsOneTableWithItsPartitionColumns() throws IOException {
    writePart("sales/day=2022-01-31/city=S%C3%A3o/part-0.parquet", "required int32 id;", 1);
    writePart(
        "sales/day=2022-02-01/city=__HIVE_DEFAULT_PARTITION__/000000_0",
        "required int32 id; optional binary note (STRING);",
        2);
    writeFile("sales/_SUCCESS", "");

    assertThat(readRows("table: sales"))
        .containsExactly("id|day|city|note", "1|2022-01-31|São|null", "2|2022-02-01|null|null");
    assertThat(readRows("table: sales, columns: {city: city, total: sum(id)}"))
        .containsExactlyInAnyOrder("city|total", "São|1", "null|2");
    assertThat(new FileSelector(new DataDirectory(directory.toString())).listTables())
        .containsExactly("sales");
  }

  @Test
  void aDeltaTableIsRefused() throws IOException {
    writePart("sales/part-0.parquet", "required int32 id;", 1);
    Files.createDirectory(directory.resolve("sales/_delta_log"));
    writeFile("sales/_delta_log/0.json", "{}");

    assertRejected("table: sales", "Delta Lake");
    assertRejected("table: 'sales/*.parquet'", "Delta Lake");
  }

  @Test
  void aDamagedFileIsRefused() throws IOException {
    Path path = writePart("t.parquet", "required int32 id;", 0x01020304);
    byte[] bytes = Files.readAllBytes(path);

    Files.write(path, Arrays.copyOf(bytes, bytes.length - 1));
    assertRejected(FILE, "t.parquet", "truncated");
    bytes[indexOfValue(bytes)]++;
    Files.write(path, bytes);
    assertRejected(FILE, "t.parquet", "checksum");
  }

  private static int indexOfValue(byte[] bytes) {
    return IntStream.range(0, bytes.length)
        .filter(index -> bytes[index] == 4 && bytes[index + 1] == 3)
        .findFirst()
        .orElseThrow();
  }

  private Path writePart(String name, String fields, int id) throws IOException {
    ParquetFileBuilder builder =
        new ParquetFileBuilder(fields, CompressionCodec.UNCOMPRESSED, false);
    builder.addRowGroup(List.of(builder.createRow().append("id", id)));
    return builder.write(directory.resolve(name));
  }
}
