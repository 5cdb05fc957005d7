package io.tieout.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text as databases, ERP systems and data-frame libraries write it. */
class ExportFormsTest extends DirectoryFixture {
  private static final String FILE = "table: t.csv";

  @ParameterizedTest
  @ValueSource(
      strings = {
        // SAP, with a title and a second page.
        "01.02.2022   Stock list   1\n-----------\n|id|name|n  |\n|---------|\n| 1|\"An |  7|\n-----------\n|id|name|n  |\n-----------\n| 2|    |---|\n-----------\n",
        // mysql
        "+----+------+-----+\n| id | name | n   |\n+----+------+-----+\n|  1 | \"An  | 7   |\n|  2 |      | --- |\n+----+------+-----+\n2 rows in set (0.00 sec)",
        // psql
        " id | name |  n\n----+------+-----\n  1 | \"An  | 7\n  2 |      | ---\n(2 rows)\n\n",
        // Markdown
        "| id | name | n |\r\n|---:|:---|---|\r\n| 1 | \"An | 7 |\r\n| 2 | | --- |\r\n"
      })
  void readsAFramedList(String text) throws IOException {
    writeFile("t.csv", text);

    assertThat(readRows(FILE)).containsExactly("id|name|n", "1|\"An|7", "2|null|---");
  }

  @Test
  void aRowOfDashesInAFramedListIsData() throws IOException {
    writeFile("t.csv", "|a  |b  |\n---------\n|1  |2  |\n|---|---|\n");

    assertThat(readRows(FILE)).containsExactly("a|b", "1|2", "---|---");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-8"})
  void aByteOrderMarkGivesTheEncoding(String encoding) throws IOException {
    Files.write(directory.resolve("t.csv"), "\ufeffid\tname\r\n1\tZoë\r\n".getBytes(encoding));

    assertThat(readRows(FILE)).containsExactly("id|name", "1|Zoë");
    assertThat(readRows(FILE + ", encoding: windows-1252")).containsExactly("id|name", "1|Zoë");
  }

  @Test
  void aCompressedFileIsNamedAsSuch() throws IOException {
    Files.write(directory.resolve("t.csv"), new byte[] {0x1f, (byte) 0x8b, 8, 0});
    writeFile("t.zip", "PK\3\4");

    assertRejected(FILE, "gzip", "`.gz`");
    assertRejected("table: t.zip", "ZIP archive");
  }

  @Test
  void aGlobNeverOmitsALinkThatItMatches() throws IOException {
    Files.createDirectory(directory.resolve("may"));
    writeFile("may/a.csv", "id\n1\n");
    Path outside = Files.writeString(parentDirectory.resolve("outside.csv"), "id\n2\n");
    Files.createSymbolicLink(directory.resolve("may/b.csv"), outside);
    Files.createSymbolicLink(directory.resolve("latest"), directory.resolve("may"));

    assertRejected("table: may", "may/b.csv", "symbolic link");
    assertRejected("table: 'may/*.csv'", "may/b.csv", "symbolic link");
    assertRejected("table: '*/a.csv'", "latest/", "symbolic link");
    assertThat(readRows("table: 'm*/a.csv'")).containsExactly("id", "1");
    assertThat(readRows("table: 'latest/a*.csv'")).containsExactly("id", "1");
  }

  @Test
  void nullMarkersAreNull() throws IOException {
    writeFile("t.csv", "id,v\n1,\\N\n2,NaN\n3,\\No\n4,5\n");

    assertThat(readRows(FILE + ", null_values: [NaN]"))
        .containsExactly("id|v", "1|null", "2|null", "3|\\No", "4|5");
  }

  @Test
  void unnamedAndRepeatedColumnsAreNamedByPosition() throws IOException {
    writeFile("t.csv", ",id,x,X,\n0,1,a,b,\n");

    assertThat(readRows(FILE)).containsExactly("column_1|id|x|column_4", "0|1|a|b");
    assertThat(readRows(FILE + ", columns: [id, column_5]"))
        .containsExactly("id|column_5", "1|null");
  }

  @Test
  void aLateValueUnderNoNameMattersOnlyIfAllColumnsAreRead() throws IOException {
    writeFile("t.csv", "id,name,\n" + "1,a,\n".repeat(60) + "2,b,late\n");

    assertRejected(FILE, "line 62", "column_3");
    assertThat(readRows(FILE + ", columns: [id]")).hasSize(62);
  }

  @Test
  void aGlobMatchesColumnsByName() throws IOException {
    Files.createDirectories(directory.resolve("may/late"));
    writeFile("may/part-0.csv", "id,name\n1,a\n");
    writeFile("may/late/part-1.csv", "Name;ID\nb;2\n");
    writeFile("may/.part-2.csv", "id,name\n3,c\n");

    assertThat(readRows("table: 'may/*.csv'")).containsExactly("id|name", "1|a");
    assertThat(readRows("table: 'may/**/*.csv', where: id > 0"))
        .containsExactlyInAnyOrder("Name|ID", "a|1", "b|2");
  }

  @Test
  void aPartitionDirectoryAddsAColumn() throws IOException {
    Files.createDirectories(directory.resolve("sales/year=2021"));
    Files.createDirectories(directory.resolve("sales/year=__HIVE_DEFAULT_PARTITION__"));
    writeFile("sales/year=2021/part-0.csv", "id,name,\n1,\"a\"\"\",\n2\n3,c,\n");
    writeFile("sales/year=__HIVE_DEFAULT_PARTITION__/part-0.csv", "id,name\n4,d\n");

    assertThat(readRows("table: sales"))
        .containsExactly("id|name|year", "1|a\"|2021", "2|null|2021", "3|c|2021", "4|d|null");
    assertThat(readRows("table: sales, where: '\"year\" > 2020', columns: [id]"))
        .containsExactly("id", "1", "2", "3");
  }

  @Test
  void aGlobWhoseFilesHaveOtherColumnsIsRefused() throws IOException {
    writeFile("a.csv", "id,name\n1,a\n");
    writeFile("b.csv", "id,title\n2,b\n");

    assertRejected("table: '*.csv'", "b.csv", "`title`", "a.csv");
    assertRejected("table: '../*.csv'", "no such file");
    assertRejected("table: 'c*.csv'", "no such file");
  }

  @Test
  void aVariableNamesTheFile() throws IOException {
    writeFile("day_5.csv", "id\n1\n");

    assertThat(readRows("table: 'day_:least.csv'")).containsExactly("id", "1");
    assertThatThrownBy(() -> createQuery("table: ':day'")).hasMessageContaining("--var day=VALUE");
  }

  @Test
  void oneCurrencySignIsSkippedButTwoAreNot() throws IOException {
    writeFile("t.csv", "id;euros;mixed\n1;1.234,50 €;$1\n2;-0,50 €;€2\n");

    assertThat(readRows(FILE + ", columns: {total: sum(euros)}")).containsExactly("total", "1234");
    assertRejected(FILE + ", columns: {total: sum(mixed)}", "is not a number");
  }

  @Test
  void aTwoDigitYearIsInTheStatedCentury() throws IOException {
    writeFile("t.csv", "id;day\n1;31.01.49\n2;13.02.50\n");
    String extremes = FILE + ", columns: {first: min(day), last: max(day)}";

    assertThat(readRows(extremes)).containsExactly("first|last", "1950-02-13|2049-01-31");
    assertThat(readRows(extremes + ", formats: {day: {format: day_first, century: 1900}}"))
        .containsExactly("first|last", "1949-01-31|1950-02-13");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{g: g, n: count(*), k: count(v), total: sum(v), mean: avg(v), low: min(v), last: max(day), name: max(g)}",
        "{n: count(*), total: sum(v), mean: avg(v)}"
      })
  void streamedAggregatesEqualThoseOfSql(String columns) throws IOException {
    writeFile(
        "t.csv",
        "g;v;day\nb;1.000,5;31.01.2022\n;2;01.02.2022\nb;;\nB;-0,25;2022-03-01\né;;\nb;3;13.01.2022\n");

    assertThat(readRows(FILE + ", columns: " + columns))
        .containsExactlyInAnyOrderElementsOf(
            readRows(FILE + ", where: 1 = 1, columns: " + columns));
  }

  @Test
  void aTotalOfNoRowsIsOneRow() throws IOException {
    writeFile("t.csv", "g,v\n");

    assertThat(readRows(FILE + ", columns: {n: count(*), last: max(g)}"))
        .containsExactly("n|last", "0|null");
  }
}
