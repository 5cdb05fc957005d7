package io.tieout.integration.pipeline;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.core.cell.InferredSetting;
import io.tieout.engine.EngineConfig;
import io.tieout.protocol.Message;
import io.tieout.protocol.Reply;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files large enough that their formats are sampled and their records indexed. */
class SinglePassFileTest {
  private static final int ROW_COUNT = 60_000;

  /** In no sampled range. */
  private static final int UNSAMPLED_ID = 59_000;

  private static final EngineConfig TWO_PARTS = PipelineFixture.createConfig(ROW_COUNT / 2, 64);
  private static final String FILE_AGAINST_TABLE =
      "source: {connection: files, table: large.csv}, target: {connection: pg, table: large}, keys: [id]";
  private static final String NOTE = "a note that makes the file larger than two megabytes";

  @BeforeAll
  static void createTable() {
    PipelineFixture.createTable(
        "pg",
        "large",
        "id int primary key, amount numeric, day date, note text",
        "select seq, seq % 100, date '2022-01-01', '"
            + NOTE
            + "' from generate_series(1, "
            + ROW_COUNT
            + ") seq");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\n\n"})
  void theIndexFindsRecordsWithQuotesAndAnyTerminator(String terminator) {
    Set<Integer> changed = Set.of(1, 29_999, ROW_COUNT);
    IntFunction<String> row = id -> id + ",\"two" + terminator + "\"\"lines\"\", " + NOTE + "\",";
    FileFixture.writeFile(
        "a.csv", "\ufeffid,note,v" + terminator + joinRows(id -> row.apply(id) + "x", terminator));
    FileFixture.writeFile(
        "b.csv",
        "id,note,v"
            + terminator
            + joinRows(id -> row.apply(id) + (changed.contains(id) ? "y" : "x"), terminator));

    PipelineFixture.Result result =
        PipelineFixture.runComparison(
            "source: {connection: files, table: a.csv}, target: {connection: files, table: b.csv}, keys: [id]",
            TWO_PARTS);

    assertThat(result.getKeys()).containsExactlyInAnyOrder("U [1]", "U [29999]", "U [60000]");
    assertThat(result.summary.counts.identical).isEqualTo(ROW_COUNT - 3);
  }

  @Test
  void theFilesOfAGlobShareAnIndex() {
    String header = "id,amount,day,note\n";
    for (int part = 0; part < 3; part++) {
      int remainder = part;
      FileFixture.writeFile(
          "part-" + part + ".csv",
          header
              + joinRows(
                  id -> id % 3 != remainder ? "" : formatRow(id, id < 4 ? "-1" : null, null),
                  "\n"));
    }

    PipelineFixture.Result result =
        PipelineFixture.runComparison(
            FILE_AGAINST_TABLE.replace("large.csv", "'part-*.csv'"), TWO_PARTS);

    assertThat(result.getKeys()).containsExactlyInAnyOrder("U [1]", "U [2]", "U [3]");
  }

  @Test
  void formatsThatHoldNeedNoSecondAttempt() {
    writeFileWith("7", null);
    List<Message> messages = new CopyOnWriteArrayList<>();

    PipelineFixture.Result result =
        PipelineFixture.runComparison(
            FILE_AGAINST_TABLE, TWO_PARTS, PipelineFixture.observeMessages(messages::add));

    assertThat(result.getKeys()).containsExactly("U [" + UNSAMPLED_ID + "]");
    assertThat(messages).noneMatch(message -> message instanceof Reply.Failed);
  }

  @Test
  void aCellOutsideTheSampleDecidesTheFormat() {
    writeFileWith("\"0,0\"", null);

    PipelineFixture.Result result = PipelineFixture.runComparison(FILE_AGAINST_TABLE, TWO_PARTS);

    assertThat(result.summary.counts.identical).isEqualTo(ROW_COUNT);
    assertThat(InferredSetting.formatSentences(result.summary.inferred))
        .singleElement()
        .asString()
        .contains("formats.amount decimal_comma");
  }

  @Test
  void anAmbiguousCellOutsideTheSampleIsRefusedByLine() {
    writeFileWith(null, "02/03/2022");

    assertThatThrownBy(() -> PipelineFixture.runComparison(FILE_AGAINST_TABLE, TWO_PARTS))
        .hasMessageContainingAll("`day`", "ambiguous", "line " + (UNSAMPLED_ID + 1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"0 | ''", "\"0,5\" | U [2022-01-01]", "0.0 | ''"})
  void aSumHasTheFormatOfAllCells(String cell, String expectedKeys) {
    writeFileWith(cell, null);
    String totals = ", columns: {day: day, amount: sum(amount)}}";

    PipelineFixture.Result result =
        PipelineFixture.runComparison(
            FILE_AGAINST_TABLE.replace("}", totals).replace("[id]", "[day]"), TWO_PARTS);

    assertThat(String.join("", result.getKeys())).isEqualTo(expectedKeys);
  }

  /** Replaces cells of the row {@link #UNSAMPLED_ID}, unless they are null. */
  private static void writeFileWith(String amount, String day) {
    FileFixture.writeFile(
        "large.csv",
        "id,amount,day,note\n"
            + joinRows(
                id -> id == UNSAMPLED_ID ? formatRow(id, amount, day) : formatRow(id, null, null),
                "\n"));
  }

  private static String formatRow(int id, String amount, String day) {
    return String.join(
        ",",
        String.valueOf(id),
        Objects.toString(amount, String.valueOf(id % 100)),
        Objects.toString(day, "2022-01-01"),
        NOTE);
  }

  /** The last row has no terminator. */
  private static String joinRows(IntFunction<String> row, String terminator) {
    return IntStream.rangeClosed(1, ROW_COUNT).mapToObj(row).collect(joining(terminator));
  }
}
