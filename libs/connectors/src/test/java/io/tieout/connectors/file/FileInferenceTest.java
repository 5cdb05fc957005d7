package io.tieout.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.core.job.FileOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inference yields every data row, or rejects the file and names the option to set. */
class FileInferenceTest extends DirectoryFixture {
  private static final String FILE = "table: t.csv";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Account;XX00\n",
        "Statement\n",
        "Sales, May\n",
        "From:;May\nTo:;June\n",
        "sep=;\n"
      })
  void decimalCommasBelowATitleAreNotDelimiters(String title) throws IOException {
    writeFile("t.csv", title + "ref;amount;name\nA;100;Ann\nB;1,50;Bob\nC;2,50;Cy\n");
    assertThat(readRows(FILE))
        .containsExactly("ref|amount|name", "A|100|Ann", "B|1,50|Bob", "C|2,50|Cy");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name\nBob\nSmith, John\nDoe, Jane\n",
        "name\nBob\n\nSmith, John\nDoe, Jane\n",
        "tags\nred\nred;blue\ngreen;blue\n",
        "id,name\n1,Ann\n\nref,name,amount\nA,Bob,5\n",
        "code,name\nA,Smith,John\nB,Doe,Jane\n",
        ",value\nA,x\nB,y\n",
        "Sales, May\nid,amount\n1,5\n2,6\n",
        "Sales\nid;2021;2022\nA;1;2\n",
        "name\nalice\n\nname,city\nx,y\n",
        "name\nAnn Lee\nBob Ray\n\nid,amount\n1,2\n"
      })
  void rejectsAmbiguousTitleLines(String text) throws IOException {
    writeFile("t.csv", text);
    assertRejected(FILE, "t.csv", "`header_line");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"1,Ann\n2,Bob\n", "A001,Ann\nA002,Bob\n", "Ann,2022-01-31T10:00:00Z\nBob,\n"})
  void rejectsDataLikeHeaderWithoutExplicitOption(String text) throws IOException {
    writeFile("t.csv", text);
    assertRejected(FILE, "line 1", "`header_line: 1`", "`column_names`");
    assertThat(readRows(FILE + ", header_line: 1")).hasSize(2);
    assertThat(readRows(FILE + ", column_names: [a, b]"))
        .containsExactly(("a,b\n" + text.replace(",\n", ",null\n")).replace(',', '|').split("\n"));
  }

  @Test
  void rejectsAmbiguousQuotingWithoutQuoteOption() throws IOException {
    writeFile("t.csv", "id\tname\n1\t\"open\n2\tplain\n3\tsize 5\"\n");
    assertRejected(FILE, "line 2", "line 4", "`quote: none`");
    assertThat(readRows(FILE + ", quote: none"))
        .containsExactly("id|name", "1|\"open", "2|plain", "3|size 5\"");
    assertThat(readRows(FILE + ", quote: '\"'"))
        .containsExactly("id|name", "1|open\n2\tplain\n3\tsize 5");
  }

  @Test
  void aMultilineCellIsAcceptedWhereTheFileNeedsQuoting() throws IOException {
    writeFile("t.csv", "id,note\n1,\"a\nb,c\"\n2,\"d,e\"\n");
    assertThat(readRows(FILE)).containsExactly("id|note", "1|a\nb,c", "2|d,e");
    writeFile("t.csv", "id,note\n1,'it''s, here'\n");
    assertThat(readRows(FILE + ", quote: \"'\"")).containsExactly("id|note", "1|it's, here");
  }

  @Test
  void rejectsTruncatedLastLine() throws IOException {
    writeFile("t.csv", "id,name,amount\n1,a,10\n2,ca");
    assertRejected(FILE, "t.csv", "line 3", "truncated");
    writeFile("t.csv", "id,name,amount\n1,a,10\n2,ca\r");
    assertThat(readRows(FILE)).endsWith("2|ca|null");
    writeFile("t.csv", "id,name,amount\n1,a\n2,ca,");
    assertThat(readRows(FILE)).endsWith("2|ca|null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"id\n1\n2\n3\n", "id\n1\n", "id\n1\n3\n"})
  void rejectsFileModifiedBetweenScans(String replacement) throws IOException {
    writeFile("t.csv", "id\n1\n2\n");
    Files.setLastModifiedTime(directory.resolve("t.csv"), FileTime.fromMillis(0));
    FileTable table = openTable(directory.resolve("t.csv"), FileOptions.NONE);
    writeFile("t.csv", replacement);
    assertThatThrownBy(() -> readCells(table, 0, table.endAddress))
        .hasMessageContaining("changed during the run");
  }
}
