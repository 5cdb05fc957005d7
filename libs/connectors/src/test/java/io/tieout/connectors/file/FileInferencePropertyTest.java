package io.tieout.connectors.file;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.FileOptions;
import io.tieout.core.plan.Column;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random tables, written in random styles, are read exactly or rejected. */
class FileInferencePropertyTest {
  private static final int SEED_COUNT = 1000;
  private static final List<String> NAMES = List.of("ref", "amount", "name", "city", "due date");
  private static final List<List<String>> COLUMN_VALUES =
      List.of(
          List.of("1", "20", "300"),
          List.of("100", "1,50", "2,50", "1.234,5"),
          List.of("1,50", "22,75"),
          List.of("Ann", "Bob", ""),
          List.of("Smith, John", "Doe, Jane", "Bob"),
          List.of("red;blue", "a|b", "plain", "size 5\"", "two\nlines"),
          List.of("31.01.2022", "01.02.2022"));

  @TempDir Path directory;

  @Test
  void readsExactRowsOrRejectsFile() throws IOException {
    int acceptedCount = 0;
    for (int seed = 0; seed < SEED_COUNT; seed++) {
      Random random = new Random(seed * 7919L);
      List<List<String>> expected = generateTable(random);
      String text = formatTable(expected, random);
      List<List<String>> actual;
      try {
        actual = readTable(Files.writeString(directory.resolve("t.csv"), text));
      } catch (UserErrorException error) {
        assertThat(error)
            .as("seed %s:%n%s", seed, text)
            .hasMessageFindingMatch("`(delimiter|header_line|column_names|quote)");
        continue;
      }
      assertThat(actual).as("seed %s:%n%s", seed, text).isEqualTo(expected);
      acceptedCount++;
    }
    assertThat(acceptedCount).isGreaterThan(SEED_COUNT * 2 / 3);
  }

  /** The header, then the rows. The first column is never empty. */
  private static List<List<String>> generateTable(Random random) {
    int columnCount = 1 + random.nextInt(NAMES.size());
    List<List<String>> columns =
        new ArrayList<>(List.of(pickOne(List.of(List.of("A", "B"), List.of("7", "8")), random)));
    while (columns.size() < columnCount) {
      columns.add(pickOne(COLUMN_VALUES, random));
    }
    List<List<String>> table = new ArrayList<>(List.of(NAMES.subList(0, columnCount)));
    for (int rowCount = 2 + random.nextInt(8); rowCount > 0; rowCount--) {
      table.add(columns.stream().map(values -> pickOne(values, random)).collect(toList()));
    }
    return table;
  }

  private static String formatTable(List<List<String>> table, Random random) {
    String delimiter = pickOne(DelimitedFormat.DELIMITERS, random).toString();
    boolean quotesEveryCell = random.nextInt(4) == 0;
    boolean isRagged = random.nextInt(3) == 0;
    StringBuilder text = new StringBuilder();
    // A title that is as wide as the table is indistinguishable from a header.
    if (table.get(0).size() > 2 && random.nextBoolean()) {
      text.append(
              pickOne(
                  List.of(
                      "Statement\n",
                      "Sales, May\n",
                      "Account" + delimiter + "XX00\n",
                      "Sales report\n2022-06-30\n"),
                  random))
          .append(random.nextBoolean() ? "\n" : "");
    }
    for (List<String> row : table) {
      String line =
          row.stream()
              .map(
                  cell ->
                      !cell.isEmpty()
                              && (quotesEveryCell
                                  || cell.contains(delimiter)
                                  || cell.contains("\n"))
                          ? '"' + cell.replace("\"", "\"\"") + '"'
                          : cell)
              .collect(joining(delimiter));
      text.append(isRagged ? line.replaceFirst("[" + delimiter + "]+$", "") : line).append('\n');
    }
    return text.toString();
  }

  private static List<List<String>> readTable(Path path) {
    FileTable table = DirectoryFixture.openTable(path, FileOptions.NONE);
    List<List<String>> rows = new ArrayList<>(List.of(Column.getNames(table.columns)));
    rows.addAll(DirectoryFixture.readCells(table, 0, table.endAddress));
    return rows;
  }

  private static <T> T pickOne(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
