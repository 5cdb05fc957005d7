package io.tieout.connectors.file;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.core.job.FileOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random tables in random dialects, read in parts that end at any byte. */
class SplitPropertyTest extends DirectoryFixture {
  private static final String CHARACTERS = "ab1 ,;|\t\"'\r\n\né§€";

  static IntStream listSeeds() {
    return IntStream.rangeClosed(1, 150);
  }

  @ParameterizedTest
  @MethodSource("listSeeds")
  void thePartsTogetherHoldEachRowOnce(int seed) throws IOException {
    Random random = new Random(seed);
    char delimiter = ",;|\t§".charAt(random.nextInt(5));
    String quote = random.nextInt(4) == 0 ? "'" : "\"";
    String terminator = List.of("\n", "\r\n", "\n", "\r").get(random.nextInt(4));
    String encoding =
        List.of("utf-8", "utf-8", "utf-8", "utf-16", "windows-1252").get(random.nextInt(5));
    boolean quotesAll = random.nextInt(3) == 0;
    int width = 2 + random.nextInt(3);
    List<List<String>> rows =
        createRows(random, width, 3 + random.nextInt(CHARACTERS.length() - 2));
    StringBuilder text =
        new StringBuilder(encoding.equals("utf-8") && random.nextBoolean() ? "\ufeff" : "");
    text.append("A title").append(terminator);
    List<String> header =
        IntStream.range(0, width).mapToObj(column -> "c" + column).collect(toList());
    for (List<String> row : Stream.concat(Stream.of(header), rows.stream()).collect(toList())) {
      text.append(
          row.stream()
              .map(
                  cell ->
                      quotesAll || needsQuotes(cell, delimiter, quote)
                          ? quote + cell.replace(quote, quote + quote) + quote
                          : cell)
              .collect(joining(String.valueOf(delimiter), "", terminator)));
    }
    Path path = Files.write(directory.resolve("t.csv"), text.toString().getBytes(encoding));
    FileOptions options =
        new FileOptions(delimiter, quote, encoding, null, 2, List.of(), List.of(), List.of());
    FileTable table = openTable(path, options);
    long partBytes = 1L + random.nextInt(60);
    List<Long> starts =
        LongStream.iterate(0, start -> start < table.endAddress, start -> start + partBytes)
            .boxed()
            .collect(toList());
    Collections.shuffle(starts, random);

    Map<Long, List<List<String>>> parts = new TreeMap<>();
    starts.forEach(start -> parts.put(start, readCells(table, start, start + partBytes)));

    assertThat(parts.values().stream().flatMap(List::stream)).containsExactlyElementsOf(rows);
  }

  @Test
  void anErrorInALaterPartHasItsLineNumber() throws IOException {
    writeFile("t.csv", "id,v\n" + "1,\"a\nb\"\n".repeat(100) + "2,x,y\n");
    FileTable table = openTable(directory.resolve("t.csv"), FileOptions.NONE);

    assertThatThrownBy(() -> readCells(table, table.endAddress / 2, table.endAddress))
        .hasMessageContaining("line 202 has 3 cells");
  }

  /** The first cell is never blank, since a blank row is skipped. */
  private static List<List<String>> createRows(Random random, int width, int characterCount) {
    List<List<String>> rows = new ArrayList<>();
    for (int row = random.nextInt(40); row > 0; row--) {
      List<String> cells = new ArrayList<>();
      for (int cell = 0; cell < width; cell++) {
        cells.add(
            random
                .ints(random.nextInt(6), 0, characterCount)
                .mapToObj(index -> CHARACTERS.substring(index, index + 1))
                .collect(joining("", "", cell == 0 ? "k" : "")));
      }
      rows.add(cells);
    }
    return rows;
  }

  /** A quote needs them only at the start of a cell. */
  private static boolean needsQuotes(String cell, char delimiter, String quote) {
    return cell.startsWith(quote)
        || cell.chars().anyMatch(c -> c == delimiter || c == '\r' || c == '\n');
  }
}
