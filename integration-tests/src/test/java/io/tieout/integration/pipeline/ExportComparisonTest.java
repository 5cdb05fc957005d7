package io.tieout.integration.pipeline;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.core.cell.InferredSetting;
import io.tieout.engine.EngineConfig;
import io.tieout.protocol.DivisionTask;
import io.tieout.protocol.Message;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files as other programs export them, against a table or each other, in many small parts. */
class ExportComparisonTest {
  private static final EngineConfig SMALL_PARTS = PipelineFixture.createConfig(20, 2);
  private static final String TABLE_AGAINST_FILE =
      "source: {connection: pg, table: exported}, target: {connection: files, table: export.tsv}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int           | 6,718       | 6718",
        "numeric(9)    | 1.234       | 1234",
        "numeric(9, 2) | ($1,234.50) | -1234.5",
        "bytea         | \\x00ff     | decode('00ff', 'hex')",
        "text          | \\N         | concat(chr(92), 'N')",
        "text          | \\N         | null::text",
        "date          | 19.01.22    | date '2022-01-19'",
        "date          | 31-Dec-99   | date '1999-12-31'"
      })
  void readsACellAsItsExporterMeantIt(String type, String cell, String value) {
    createExport(type, cell, value);

    assertThat(
            PipelineFixture.runComparison(TABLE_AGAINST_FILE, SMALL_PARTS).summary.counts.identical)
        .isEqualTo(1);
  }

  @Test
  void aThousandsSeparatorStaysAmbiguousFacingADecimal() {
    createExport("numeric(9, 3)", "6,718", "6718");

    assertThatThrownBy(() -> PipelineFixture.runComparison(TABLE_AGAINST_FILE, SMALL_PARTS))
        .hasMessageContainingAll("`v`", "ambiguous", "line 2");
  }

  @Test
  void aLoadNeedsTheCenturyOfATwoDigitYear() {
    LoadFixture.dropTargets();
    PipelineFixture.createTable("pg", "h", "id int primary key, v date", "");
    FileFixture.writeFile("export.tsv", "id\tv\n1\t19.01.22\n");
    String load =
        "source: {connection: files, table: export.tsv%s}, keys: [id], target: {connection: pg, table: h, writer: upsert}";

    assertThatThrownBy(() -> LoadFixture.load(String.format(load, ""), 1))
        .hasMessageContainingAll("`v`", "century");
    LoadFixture.load(String.format(load, ", formats: {v: {format: day_first, century: 1900}}"), 1);

    assertThat(PipelineFixture.queryRows("pg", "select v from h")).containsExactly("1922-01-19");
  }

  @Test
  void withAToleranceTheCellsOfTwoFilesAreNumbers() {
    FileFixture.writeFile("a.csv", "id,x\n1,1.00\n2,2.5\n3,7\n");
    FileFixture.writeFile("b.csv", "id;x\n1;1,004\n2;2,50\n3;8\n");

    PipelineFixture.Result result =
        PipelineFixture.runComparison(
            "source: {connection: files, table: a.csv}, target: {connection: files, table: b.csv}, keys: [id], rules: {x: {tolerance: 0.01}}",
            SMALL_PARTS);

    assertThat(result.getKeys()).containsExactly("U [3]");
    assertThat(InferredSetting.formatSentences(result.summary.inferred))
        .containsExactly(
            "Inferred for `a.csv`: encoding utf-8, delimiter comma, header_line 1.",
            "Inferred for `b.csv`: encoding utf-8, delimiter semicolon, header_line 1, formats.x decimal_comma.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "columns: [id, g, v]                    | keys: [id]                                      | U [777]",
        "columns: [id, g, v]                    | keys: [g, id], drill_down: [g]                  | U [0, 777]",
        "columns: [id, g, v]                    | keys: [g, id], drill_down: [g], totals_only: true | U [0, 777]",
        "columns: {g: g, v: sum(v), n: count(*)} | keys: [g]                                       | U [0]",
        "columns: {id: id, v: avg(v)}            | keys: [id]                                      | U [777]"
      })
  void aFileThatIsReadInPartsGivesTheSameResult(String columns, String fields, String expected) {
    PipelineFixture.createTable(
        "pg",
        "exported",
        "id int primary key, g int, v numeric(9, 2)",
        "select seq, seq % 7, seq / 4.0 from generate_series(1, 2000) seq");
    FileFixture.writeFile(
        "export.tsv",
        IntStream.rangeClosed(1, 2000)
            .mapToObj(
                id -> id + "\t" + id % 7 + "\t" + (id == 777 ? 0 : id / 4.0) + "\t\"two\nlines\"\n")
            .collect(joining("", "\"id\"\tg\tv\tnote\n", "")));
    List<Message> messages = new CopyOnWriteArrayList<>();

    PipelineFixture.Result result =
        PipelineFixture.runComparison(
            TABLE_AGAINST_FILE.replace("}", ", " + columns + "}") + ", " + fields,
            SMALL_PARTS,
            PipelineFixture.observeMessages(messages::add));

    assertThat(result.getKeys()).containsExactly(expected);
    assertThat(messages).anyMatch(message -> message instanceof DivisionTask.ListDivisions);
  }

  private static void createExport(String type, String cell, String value) {
    FileFixture.writeFile("export.tsv", "id\tv\n1\t" + cell + "\n");
    PipelineFixture.createTable(
        "pg", "exported", "id int primary key, v " + type, "select 1, " + value);
  }
}
