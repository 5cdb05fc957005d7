package io.tieout.connectors.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.job.FileOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedFileTest extends DirectoryFixture {
  private static final String FILE = "table: t.csv";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,name\n1,\"Zoë, jr\"\n#2,\n",
        "\ufeff\"id\",name\r\n1,\"Zoë, jr\"\n\r\n,\r#2,\"\"",
        " id ; name \n1;Zoë, jr\n#2\n",
        "id\tname\n1\tZoë, jr\n#2\t\n",
        "id, name\n1, \"Zoë, jr\"\n#2, \n",
        "id, name\n1,\"Zoë, jr\"\n#2, \n",
        "sep=;\nid;name\n1;Zoë, jr\n#2;\n",
        "Customers, May\n\nid;name\n1;Zoë, jr\n#2;\n",
        ",Customers,,\n,,,\n,id,name,\n,1,\"Zoë, jr\",\n,#2,,\n"
      })
  void readsEveryDelimiterAndLineEnding(String text) throws IOException {
    writeFile("t.csv", text);
    assertThat(readRows(FILE)).containsExactly("id|name", "1|Zoë, jr", "#2|null");
  }

  @Test
  void roundTripsRandomCells() throws IOException {
    Random random = new Random(1);
    List<String> cells = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < 60_000; i++) {
      StringBuilder cell = new StringBuilder();
      random
          .ints(random.nextInt(5), 0, 11)
          .forEach(c -> cell.append("a ,\"\r\n\t\\#\0é".charAt(c)));
      String value = cell.toString();
      cells.add(value);
      boolean quoted = value.matches("(?s)\".*|.*[,\r\n].*") || random.nextBoolean();
      text.append(quoted ? '"' + value.replace("\"", "\"\"") + '"' : value)
          .append(i % 2 == 0 ? "," : List.of("\n", "\r\n", "\r").get(random.nextInt(3)));
    }
    writeFile("t.csv", text.toString());
    DataFile file = LocalFile.of("t.csv", directory.resolve("t.csv"));
    try (RecordReader lines =
        new CsvTokenizer(file, file.openAt(0), TextFormat.of(UTF_8, FileOptions.NONE, ','), 0, 1)) {
      for (int i = 0; i < cells.size(); i += 2) {
        RecordBuffer line = lines.next();
        assertThat(List.of(line.getCell(0), line.getCell(1))).isEqualTo(cells.subList(i, i + 2));
      }
      assertThat(lines.next()).isNull();
    }
  }

  @Test
  void readsGzipAndRejectsTruncatedFile() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream zip = new GZIPOutputStream(bytes)) {
      zip.write("a\tb\n1,2\t3\n".getBytes(UTF_8));
    }
    Files.write(directory.resolve("t.tsv.gz"), bytes.toByteArray());
    assertThat(readRows("table: t.tsv.gz")).containsExactly("a|b", "1,2|3");
    int memberSize = bytes.size();
    bytes.write(bytes.toByteArray());
    for (int size = 1; size < bytes.size(); size++) {
      if (size != memberSize) {
        Files.write(directory.resolve("t.tsv.gz"), Arrays.copyOf(bytes.toByteArray(), size));
        assertRejected("table: t.tsv.gz", "t.tsv.gz", "truncated");
      }
    }
  }

  @Test
  void rejectsNonUtf8WithoutEncodingOption() throws IOException {
    Files.write(directory.resolve("t.csv"), "a\nb\nZoë\n".getBytes(ISO_8859_1));
    assertRejected(FILE, "t.csv", "line 3", "`encoding`");
    assertThat(readRows(FILE + ", encoding: windows-1252")).containsExactly("a", "b", "Zoë");
    Files.write(directory.resolve("t.csv"), "a\nZoë\n".getBytes(UTF_16));
    assertThat(readRows(FILE + ", encoding: utf-16")).containsExactly("a", "Zoë");
  }

  @Test
  void reportsLineOfParseError() throws IOException {
    assertContentRejected("a,b\n1,\"x\ny\"\n2,x,\n3,z\n", "line 4", "3 cells");
    assertContentRejected("a,b\n1,x\n2,\"y\n3,z\n", "line 3", "never closed");
    assertContentRejected("a,b\n1,x\n2,\"", "line 3", "never closed");
    assertContentRejected("a,b\n1,\"x\n2,\"y\"\n", "line 2", "quote");
    assertContentRejected("\n\n", "no header");
  }

  @Test
  void reportsExceededLimits() throws IOException {
    assertContentRejected(
        "a,b\n" + "1,".repeat(RecordReader.MAX_COLUMNS + 1), "line 2", "4096 cells");
    assertContentRejected(
        "a,b\n1," + "x".repeat(RecordReader.MAX_CELL_CHARS + 1), "line 2", "4194304 characters");
  }

  @Test
  void neverSkipsDataRowAsTitle() throws IOException {
    assertContentRejected("name\nBob\nSmith, John\n", "line 3");
    assertContentRejected("amount\n1,5\n2,5\n", "line 2", "`delimiter`");
    assertThat(readRows(FILE + ", delimiter: semicolon")).containsExactly("amount", "1,5", "2,5");
    assertContentRejected("Sales, May\nid,2021,2022\nA,2,3\n", "line 2", "`header_line: 2`");
    assertThat(readRows(FILE + ", header_line: 2")).containsExactly("id|2021|2022", "A|2|3");
  }

  @Test
  void aSpaceIsDataUnlessItFollowsEveryDelimiter() throws IOException {
    writeFile("t.csv", "a, b\n1,x\n2, y\n");
    assertThat(readRows(FILE)).containsExactly("a|b", "1|x", "2| y");
    writeFile("t.csv", "a, b\n1,  x\n");
    assertThat(readRows(FILE)).containsExactly("a|b", "1| x");
  }

  @Test
  void aTsvFileWithoutTabsIsSplitOnlyWhereItsHeaderIs() throws IOException {
    writeFile("t.tsv", "a;b\n1;2\n");
    assertThat(readRows("table: t.tsv")).containsExactly("a|b", "1|2");
    writeFile("t.tsv", "a\n1,5\n");
    assertThat(readRows("table: t.tsv")).containsExactly("a", "1,5");
  }

  @Test
  void rejectsAmbiguousDelimiter() throws IOException {
    assertContentRejected("a,b;c\n1,2;3\n", "`delimiter`");
    assertThat(readRows(FILE + ", delimiter: ',', columns: [a]")).containsExactly("a", "1");
  }

  private void assertContentRejected(String text, String... expected) throws IOException {
    writeFile("t.csv", text);
    assertRejected(FILE, expected);
  }
}
