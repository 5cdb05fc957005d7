package io.tieout.connectors.file;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.tieout.core.job.FileOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesTest extends DirectoryFixture {
  private static final String FILE = "table: t.jsonl";

  @Test
  void numbersAreExactAndAMissingMemberIsNull() throws IOException {
    writeFile(
        "t.jsonl",
        "\ufeff{\"id\":1,\"n\":0.10000000000000000001,\"s\":\"\"}\r\n\n{\"n\":123456789012345678901234567890,\"id\":2,\"late\":true,\"s\":null}");

    List<String> expected =
        List.of(
            "id|n|s|late",
            "1|0.10000000000000000001||null",
            "2|123456789012345678901234567890|null|true");
    assertThat(readRows(FILE)).isEqualTo(expected);
    assertThat(readRows(FILE + ", where: n > 0.1")).isEqualTo(expected);
    assertThat(readRows(FILE + ", columns: {n: sum(n)}"))
        .containsExactly("n", "123456789012345678901234567890.10000000000000000001");
  }

  @Test
  void aNestedValueKeepsItsDigits() throws IOException {
    writeFile("t.jsonl", "{\"v\": {\"a\": [0.10000000000000000001, null]}}\n{\"v\": \"text\"}\n");

    assertThat(readRows(FILE))
        .containsExactly("v", "{\"a\":[0.10000000000000000001,null]}", "\"text\"");
  }

  @Test
  void theFilesOfAGlobMayHaveDifferentMembers() throws IOException {
    writeFile("a.jsonl", "{\"id\":1,\"v\":null}\n");
    writeFile("b.jsonl", "{\"id\":2.5,\"v\":7,\"w\":\"x\"}\n");
    writeFile("c.jsonl", "");

    assertThat(readRows("table: '*.jsonl'")).containsExactly("id|v|w", "1|null|null", "2.5|7|x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"id\": 2 | is not valid JSON",
        "[1] | is not a JSON object",
        "{\"id\": 2, \"id\": 3} | a member twice",
        "{id: 2} | is not valid JSON"
      })
  void anInvalidLineIsNamed(String line, String reason) throws IOException {
    writeFile("t.jsonl", "{\"id\": 1}\n" + line);

    assertRejected(FILE, "t.jsonl", "line 2", reason);
  }

  @Test
  void anUnpairedSurrogateIsRefused() throws IOException {
    writeFile(
        "t.jsonl", "{\"pair\":\"\\ud83d\\ude00\",\"half\":\"\\ud83d\",\"list\":[\"\\ude00\"]}");

    assertThat(readRows(FILE + ", columns: [pair]")).containsExactly("pair", "😀");
    assertRejected(FILE + ", columns: [half]", "`half`", "unpaired surrogate");
    assertRejected(FILE + ", columns: [list]", "`list`", "unpaired surrogate");
  }

  @Test
  void aFileWithoutExtensionIsDetected() throws IOException {
    writeFile("part-0", "{\"id\":1,\"v\":\"a\"}\n");

    assertThat(readRows("table: part-0")).containsExactly("id|v", "1|a");
  }

  @Test
  void aColumnOfSeveralScalarTypesIsText() throws IOException {
    writeFile("t.jsonl", "{\"v\":1.50}\n{\"v\":true}\n{\"v\":\"x\"}\n");

    assertThat(readRows(FILE)).containsExactly("v", "1.5", "true", "x");
    assertThat(readRows(FILE + ", where: v = 'true'")).containsExactly("v", "true");
  }

  @Test
  void deepNestingIsRefused() throws IOException {
    writeFile("t.jsonl", "{\"v\":" + "[".repeat(100_000));

    assertRejected(FILE, "200 levels");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void randomObjectsReadBackInParts(int seed) throws IOException {
    Random random = new Random(seed);
    ObjectMapper json = new ObjectMapper();
    // Even seeds spread each object over several lines.
    ObjectWriter writer = seed % 2 == 0 ? json.writerWithDefaultPrettyPrinter() : json.writer();
    List<List<String>> expected = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (int id = 0; id < 50; id++) {
      String name =
          random
              .ints(random.nextInt(5), 0, 6)
              .mapToObj(index -> "a\"\n{é\\".substring(index, index + 1))
              .collect(joining());
      text.append(
              writer.writeValueAsString(json.createObjectNode().put("id", id).put("name", name)))
          .append('\n');
      expected.add(List.of(String.valueOf(id), name));
    }
    writeFile("t.jsonl", text.toString());
    FileTable table = openTable(directory.resolve("t.jsonl"), FileOptions.NONE);
    int partBytes = 1 + random.nextInt(70);

    List<List<String>> rows = new ArrayList<>();
    for (long start = 0; start < table.endAddress; start += partBytes) {
      rows.addAll(readCells(table, start, start + partBytes));
    }

    assertThat(rows).isEqualTo(expected);
  }
}
