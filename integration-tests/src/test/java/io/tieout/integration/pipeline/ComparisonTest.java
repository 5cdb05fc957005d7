package io.tieout.integration.pipeline;

import static io.tieout.integration.pipeline.PipelineFixture.buildSequenceSql;
import static io.tieout.integration.pipeline.PipelineFixture.createTable;
import static io.tieout.integration.pipeline.PipelineFixture.runComparison;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.cli.local.LocalEngine;
import io.tieout.connectors.ConnectionRegistry;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.ComparisonJob;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.plan.Side;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Counts;
import io.tieout.core.task.ScanSpec;
import io.tieout.engine.EngineConfig;
import io.tieout.protocol.Message;
import io.tieout.protocol.ScanResultChunk;
import io.tieout.protocol.Task;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The semantics of job fields, and a run's load on its databases and broker. */
class ComparisonTest {
  private static final EngineConfig DEFAULTS = EngineConfig.forSingleProcess();
  private static final String PG_TO_MARIA = buildDatasets("pg", "maria");

  @ParameterizedTest
  @CsvSource({
    "pg, pg, seq",
    "pg, maria, seq",
    "pg, pg, 'md5(concat(seq))'",
    "maria, pg, 'md5(concat(seq))'"
  })
  void transfersOnlyFingerprintsAndRowsOfDifferingBuckets(
      String source, String target, String key) {
    String columns =
        "k "
            + (key.equals("seq") ? "bigint" : "varchar(32)")
            + " primary key, n int, filler varchar(200)";
    createTable(
        source,
        "s",
        columns,
        "select " + key + ", seq, repeat('x', 200) from " + buildSequenceSql(source, 40_000));
    createTable(
        target,
        "t",
        columns,
        "select " + key + ", seq, repeat('x', 200) from " + buildSequenceSql(target, 40_000),
        "update t set n = 0 where n = 12345");
    LongAdder bytes = new LongAdder();

    PipelineFixture.Result result =
        runComparison(
            buildDatasets(source, target),
            PipelineFixture.createConfig(10_000, 1024),
            PipelineFixture.observeMessages(
                message ->
                    bytes.add(
                        message instanceof ScanResultChunk
                            ? ((ScanResultChunk) message).chunk.bytes.length
                            : 0)));

    assertThat(result.summary.counts)
        .usingRecursiveComparison()
        .isEqualTo(new Counts(39_999, 1, 0, 0));
    assertThat(bytes.sum()).isLessThan(40_000 * 200 / 100);
  }

  @Test
  void aTableWithNoIndexIsScannedTwiceHoweverSmallThePartitions() {
    createTable(
        "pg", "s", "k int, v int", "select seq, seq from " + buildSequenceSql("pg", 20_000));
    createTable(
        "maria",
        "t",
        "k int, v int",
        "select seq, seq % 19999 from " + buildSequenceSql("maria", 20_000));
    List<ScanSpec> scans = new CopyOnWriteArrayList<>();

    PipelineFixture.Result result =
        runComparison(
            PG_TO_MARIA + ", keys: [k]",
            PipelineFixture.createConfig(10, 1024),
            PipelineFixture.observeMessages(
                message -> {
                  if (message instanceof Task.Extract) {
                    scans.add(((Task.Extract) message).scan);
                  }
                }));

    assertThat(result.getKeys()).containsExactly("U [19999]", "U [20000]");
    assertThat(scans).filteredOn(scan -> scan.side == Side.TARGET).hasSize(2);
    // Each pass reads PostgreSQL in one range of pages for each of two to four sessions.
    assertThat(scans)
        .filteredOn(scan -> scan.side == Side.SOURCE)
        .hasSizeBetween(4, 8)
        .allMatch(scan -> scan.filter.isPhysical());
  }

  @Test
  void rowsOfOneKeyMayExceedMemoryLimit() {
    createTable(
        "pg",
        "s",
        "k int, v text",
        "select 1, repeat('x', 300) || seq from " + buildSequenceSql("pg", 60_000));
    createTable(
        "pg",
        "t",
        "k int, v text",
        "select 1, repeat('x', 300) || seq + 2000 from " + buildSequenceSql("pg", 58_001));

    assertThat(runComparison(buildDatasets("pg", "pg") + ", keys: [k]", DEFAULTS).summary.counts)
        .usingRecursiveComparison()
        .isEqualTo(new Counts(58_000, 0, 2000, 1));
  }

  @Test
  void rulesApplyToKeysAlsoInADrillDown() {
    createTable(
        "pg",
        "s",
        "org text, id text, v numeric",
        "values (' north', '01', 1), ('North', '2', 2), ('S', '3', 3.004), ('', '4', 4)");
    createTable(
        "maria",
        "t",
        "org varchar(9), id int, v double",
        "values ('NORTH', 1, 1), ('north ', 2, 9), ('south', 3, 3), (null, 4, 4)");
    String job =
        PG_TO_MARIA
            + ", keys: [org, id], rules: {org: {trim: true, ignore_case: true, empty_is_null: true, map: {S: south}}, v: {tolerance: 0.004}}";

    for (String mode :
        List.of("", ", drill_down: [org]", ", drill_down: [org, id], totals_only: true")) {
      assertThat(runComparison(job + mode, DEFAULTS).differences)
          .as(mode)
          .containsExactly("U [North, 2] [2] [9]");
    }
  }

  @Test
  void totalsAloneMissErrorsThatCancelAndTheDefaultDoesNot() {
    createTable(
        "pg",
        "s",
        "org text, id int, v int",
        "values ('a', 1, 5), ('a', 2, 7), ('a', 9, 0), ('b', 3, 1), ('c', 4, 1)");
    createTable(
        "maria",
        "t",
        "org varchar(9), id int, v int",
        "values ('a', 1, 7), ('a', 2, 5), ('b', 3, 2), ('c', 4, 1)");
    String job = PG_TO_MARIA + ", keys: [org, id], drill_down: [org]";

    PipelineFixture.Result totals = runComparison(job + ", totals_only: true", DEFAULTS);

    assertThat(totals.getKeys()).containsExactly("U [b, 3]");
    assertThat(totals.summary.counts.getSourceRows()).isEqualTo(1);
    assertThat(totals.summary.levels.get(0).groups)
        .extracting(group -> group.key + " " + group.differs + " " + group.source + group.target)
        .containsExactlyInAnyOrder("[a] false [12][12]", "[b] true [1][2]", "[c] false [1][1]");
    assertThat(runComparison(job, DEFAULTS).getKeys())
        .containsExactly("I [a, 9]", "U [a, 1]", "U [a, 2]", "U [b, 3]");
  }

  @ParameterizedTest
  @CsvSource({"pg, pg, false", "pg, maria, false", "pg, pg, true", "maria, pg, true"})
  void thousandsOfDifferingGroupsBecomeTheNextFilter(
      String source, String target, boolean totalsOnly) {
    String columns = "id int primary key, company varchar(9), account int, v int";
    String rows = "select seq, concat('c', seq % 3000), nullif(seq % 2, 0), 1 from ";
    createTable(source, "s", columns, rows + buildSequenceSql(source, 12_000));
    createTable(
        target,
        "t",
        columns,
        rows + buildSequenceSql(target, 12_000),
        "update t set v = 2 where id <= 2500");

    ComparisonSummary summary =
        runComparison(
                buildDatasets(source, target)
                    + ", keys: [company, account, id], drill_down: [company, account], totals_only: "
                    + totalsOnly,
                DEFAULTS)
            .summary;

    assertThat(summary.levels)
        .extracting(level -> level.identical + "/" + level.differing)
        .containsExactly("500/2500", "0/2500");
    assertThat(summary.counts)
        .usingRecursiveComparison()
        .isEqualTo(new Counts(totalsOnly ? 7500 : 9500, 2500, 0, 0));
    assertThat(summary.changedColumns)
        .extracting(count -> count.column + " " + count.rows)
        .containsExactly("v 2500");
  }

  @Test
  void aRecheckReportsOnlyTheKeysThatStillDiffer() {
    createTable("pg", "s", "id int primary key, v int", "values (1, 1), (2, 2), (3, 3), (4, 4)");
    createTable("maria", "t", "id int primary key, v int", "values (1, 0), (2, 0), (4, 4)");
    Consumer<Message> catchUp =
        message -> {
          if (message instanceof Task.Extract
              && ((Task.Extract) message).scan.filter.keys != null) {
            PipelineFixture.getDatabase("maria")
                .execute("replace into t values (1, 1), (3, 3), (4, 0)");
          }
        };

    PipelineFixture.Result result =
        runComparison(
            PG_TO_MARIA + ", recheck: {after: 0s, times: 1}",
            DEFAULTS,
            PipelineFixture.observeMessages(catchUp));

    assertThat(result.getKeys()).containsExactly("U [2]");
    assertThat(result.summary.counts.identical).isEqualTo(3);
  }

  @Test
  void sumsOfFloatsMayDifferInTheirLastDigitsAndAveragesRoundToAStoredScale() {
    createTable(
        "pg",
        "s",
        "g int, f float8, n int",
        "values (1, 0.1, 1), (1, 0.2, 1), (1, 0.3, 0), (2, 1, 1)");
    createTable(
        "maria",
        "t",
        "g int, total double, mean decimal(5,2)",
        "values (1, 0.6, 0.67), (2, 1.000001, 1)");

    for (String steps : List.of("", ", steps: [{name: all, where: g > 0}]")) {
      String job =
          "source: {connection: pg, table: s, columns: {g: g, total: sum(f), mean: avg(n)}"
              + steps
              + "}, target: {connection: maria, table: t}";
      assertThat(runComparison(job, DEFAULTS).differences)
          .containsExactly("U [2] [1, 1] [1.000001, 1]");
    }
  }

  @Test
  void matchesNormalizedColumnNamesAndReportsUnmatched() {
    createTable(
        "pg",
        "s",
        "order_id int primary key, net_value int, extra int, note text",
        "values (1, 5, 1, 'x')");
    createTable(
        "maria",
        "t",
        "OrderId int, `Net Value` int, other int, note text",
        "values (1, 5, 1, 'y')");

    ComparisonSummary summary = runComparison(PG_TO_MARIA + ", display: [note]", DEFAULTS).summary;

    assertThat(summary.counts.identical).isEqualTo(1);
    assertThat(summary.columnsOnlyInSource).containsExactly("extra");
    assertThat(summary.columnsOnlyInTarget).containsExactly("other");
    assertThat(summary.isMatch()).isFalse();
    assertThat(
            runComparison(PG_TO_MARIA + ", exclude: [extra, other, note]", DEFAULTS)
                .summary
                .isMatch())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "keys: [nmae] => Did you mean `name`?",
        "keys: [extra] => the target, `t`, has no such column",
        "exclude: [nothing] => Cannot exclude `nothing`",
        "drill_down: [name] => add it to `keys`",
        "keys: [id, name], drill_down: [name], totals_only: true => there are no totals",
        "rules: {id: {tolerance: 1}} => it is a key",
        "rules: {name: {tolerance: 1}} => not a number",
        "exclude: [id, name] => nothing to compare"
      })
  void rejectsJobIncompatibleWithTables(String invalidInput) {
    createTable("pg", "s", "id int primary key, name text, extra int", "");
    createTable("maria", "t", "id int, name text", "");
    String[] fieldsAndMessage = invalidInput.split(" => ", 2);

    assertThatThrownBy(() -> runComparison(PG_TO_MARIA + ", " + fieldsAndMessage[0], DEFAULTS))
        .isInstanceOf(UserErrorException.class)
        .hasMessageContaining(fieldsAndMessage[1]);
  }

  @Test
  void aPlainColumnBesideAnAggregateIsRejectedWithTheFix() {
    createTable("pg", "s", "g int, label text, n int", "");
    String dataset = "{connection: pg, table: s, columns: {g: g, label: label, n: sum(n)}}";

    assertThatThrownBy(
            () ->
                runComparison(
                    "source: " + dataset + ", target: " + dataset + ", keys: [g]", DEFAULTS))
        .hasMessageContainingAll("`label` is neither a key nor an aggregate", "max(label)");
  }

  @Test
  void theSameBytesInAnotherEncodingAreNotTheSameText() {
    String latin = "latin_" + System.nanoTime();
    PipelineFixture.getDatabase("pg")
        .execute("create database " + latin + " encoding 'LATIN1' locale 'C' template template0");
    String url = PipelineFixture.getDatabase("pg").getUrl().replaceFirst("[^/]+$", latin);
    ConnectionRegistry connections =
        ConnectionRegistry.fromEnvironment(Map.of())
            .withConnection("pg", PipelineFixture.getDatabase("pg").getUrl())
            .withConnection("latin", url);
    Job job =
        JobFile.parse(
                "name: x\ncompare: {source: {connection: pg, query: select 'é' v}, target: {connection: latin, query: select 'Ã©' v}}",
                Map.of())
            .getJob();

    try (LocalEngine engine = new LocalEngine(connections)) {
      assertThat(
              engine
                  .getEngine()
                  .compare((ComparisonJob) job, new PipelineFixture.Result())
                  .isMatch())
          .isFalse();
    }
  }

  private static String buildDatasets(String source, String target) {
    return "source: {connection: "
        + source
        + ", table: s}, target: {connection: "
        + target
        + ", table: t}";
  }
}
