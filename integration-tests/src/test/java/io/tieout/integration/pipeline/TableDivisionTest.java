package io.tieout.integration.pipeline;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.LoadJob;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.partition.Buckets;
import io.tieout.core.plan.Side;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.PlanExplanation;
import io.tieout.engine.EngineConfig;
import io.tieout.protocol.MessageSender;
import io.tieout.protocol.Task;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which division each kind of table gets, and how it resumes. */
class TableDivisionTest {
  private static final int ROWS = 2000;
  private static final EngineConfig CONFIG = PipelineFixture.createConfig(100, 4);
  private static final String CHANGED = "v in (7, 1000, 1990)";

  private enum Division {
    KEY_RANGES,
    ALIGNED_ADDRESSES,
    ADDRESS_SLICES,
    KEY_SLICES,
    NONE
  }

  private final List<Task.Extract> scans = new CopyOnWriteArrayList<>();
  private final InMemoryCheckpointStore store = new InMemoryCheckpointStore();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pg    | uuid primary key              | pg    | uuid primary key                                | ALIGNED_ADDRESSES | ALIGNED_ADDRESSES",
        "pg    | char(36) primary key          | pg    | text collate \"C\" primary key                  | ALIGNED_ADDRESSES | ALIGNED_ADDRESSES",
        "pg    | uuid                          | pg    | uuid                                            | ADDRESS_SLICES    | ADDRESS_SLICES",
        "pg    | uuid primary key              | maria | uuid primary key                                | ADDRESS_SLICES    | KEY_SLICES",
        "maria | varchar(36) primary key       | maria | varchar(36) primary key                         | KEY_RANGES        | KEY_RANGES",
        "maria | char(36) ascii primary key    | maria | varchar(36) collate utf8mb4_bin primary key     | KEY_SLICES        | KEY_SLICES",
        "maria | varchar(36)                   | pg    | text                                            | NONE              | ADDRESS_SLICES"
      })
  void dividesEachKindOfKey(
      String sourceEngine,
      String sourceType,
      String targetEngine,
      String targetType,
      Division source,
      Division target) {
    createTable(sourceEngine, "s", sourceType);
    createTable(targetEngine, "t", targetType, "update t set v = -v where " + CHANGED);

    PipelineFixture.Result result =
        runAttempt(buildJob(sourceEngine, targetEngine), Integer.MAX_VALUE).orElseThrow();

    assertThreeUpdates(result);
    assertThat(findDivision(Side.SOURCE)).isEqualTo(source);
    assertThat(findDivision(Side.TARGET)).isEqualTo(target);
  }

  @Test
  void dividesDatesAlikeAcrossEngines() {
    PipelineFixture.createTable(
        "pg",
        "s",
        "id date primary key, v int",
        "select date '2000-01-01' + seq, seq from " + PipelineFixture.buildSequenceSql("pg", ROWS));
    PipelineFixture.createTable(
        "maria",
        "t",
        "id date primary key, v int",
        "select date '2000-01-01' + interval seq day, seq from "
            + PipelineFixture.buildSequenceSql("maria", ROWS),
        "update t set v = -v where " + CHANGED);

    assertThreeUpdates(runAttempt(buildJob("pg", "maria"), Integer.MAX_VALUE).orElseThrow());
    assertThat(findDivision(Side.SOURCE)).isEqualTo(Division.KEY_RANGES);
  }

  @Test
  void dividesJoinedTablesByTheirTextKey() {
    String numbers = " from " + PipelineFixture.buildSequenceSql("pg", 60_000);
    PipelineFixture.createTable(
        "pg",
        "s",
        "id char(6) primary key, v int",
        "select lpad(seq::text, 6, '0'), seq" + numbers);
    PipelineFixture.createTable(
        "pg",
        "t",
        "id char(6), n int, v int, primary key (id, n)",
        "select id, 1, v from s",
        "update t set v = -v where " + CHANGED);
    String job =
        "source: {connection: pg, table: s}, keys: [id], target: {connection: pg, table: s,"
            + " join: [{table: t, on: t.id = s.id}], columns: {id: s.id, v: sum(t.v)}}";
    EngineConfig config = PipelineFixture.createConfig(10_000, 100);

    PlanExplanation plan = explainJob(job, config);

    assertThat(plan.partitions)
        .hasSize(6)
        .startsWith("id below 010001", "id from 010001 below 020001");
    assertThat(plan.target.firstSql).contains("\"t\".\"id\" < '010001'", "\"s\".\"id\" < '010001'");
    assertThat(PipelineFixture.runComparison(job, config).getKeys())
        .containsExactly("U [000007]", "U [001000]", "U [001990]");
  }

  @Test
  void aSliceReadsOnlyItsOwnPages() {
    createTable("pg", "s", "uuid");
    createTable("pg", "t", "uuid");

    PlanExplanation plan = explainJob(buildJob("pg", "pg"), CONFIG);

    assertThat(PipelineFixture.queryRows("pg", "explain " + plan.source.firstSql))
        .anyMatch(line -> line.contains("Tid Range Scan"))
        .noneMatch(line -> line.contains("Seq Scan"));
  }

  @ParameterizedTest
  @CsvSource({
    "pg, uuid primary key, ''",
    "pg, uuid, ''",
    "maria, varchar(36) primary key, ''",
    "pg, uuid, ', drill_down: [id]'"
  })
  void aResumedRunRepeatsFewScans(String engine, String type, String options) {
    createTable(engine, "s", type);
    createTable(engine, "t", type, "update t set v = -v where " + CHANGED);
    String job = buildJob(engine, engine) + options;
    InMemoryCheckpointStore uninterrupted = new InMemoryCheckpointStore();
    uninterrupted.runAttempt(job, CONFIG, Integer.MAX_VALUE, observeScans());
    int scanCount = scans.size();
    scans.clear();

    assertThat(runAttempt(job, uninterrupted.getCheckpointCount() * 7 / 8)).isEmpty();
    assertThreeUpdates(runAttempt(job, Integer.MAX_VALUE).orElseThrow());

    assertThat(scans.size()).isLessThan(scanCount * 115 / 100);
  }

  /** The row is in an unread slice at the crash, and in a finished one afterwards. */
  @ParameterizedTest
  @ValueSource(strings = {"update s set v = v where v = 2000", "cluster s using s_descending"})
  void findsARowThatMovedToAFinishedSlice(String move) {
    createTable(
        "pg",
        "s",
        "uuid",
        "create index s_descending on s (v desc)",
        "alter table s set (fillfactor = 100)",
        "vacuum full s",
        "delete from s where v < 50");
    createTable("pg", "t", "uuid", "delete from t where v < 50 or v = 2000");
    assertThat(runAttempt(buildJob("pg", "pg"), 40)).isEmpty();
    // Only the first page has free space, once the last is full.
    PipelineFixture.getDatabase("pg")
        .execute(
            "vacuum s",
            "alter table s add filler text",
            "update s set filler = repeat('x', 1900) where v = 2000",
            move);

    PipelineFixture.Result result =
        runAttempt(buildJob("pg", "pg"), Integer.MAX_VALUE).orElseThrow();

    assertThat(result.differences)
        .singleElement()
        .asString()
        .startsWith("I ")
        .endsWith("[2000] null");
    assertThat(result.summary.counts.getSourceRows()).isEqualTo(ROWS - 49);
  }

  @Test
  void rowsDeletedFromBothSidesDuringARestartAreNoDifference() {
    createTable("pg", "s", "uuid");
    createTable("pg", "t", "uuid", "update t set v = -v where " + CHANGED);
    InMemoryCheckpointStore uninterrupted = new InMemoryCheckpointStore();
    uninterrupted.runAttempt(
        buildJob("pg", "pg"), CONFIG, Integer.MAX_VALUE, UnaryOperator.identity());
    assertThat(runAttempt(buildJob("pg", "pg"), uninterrupted.getCheckpointCount() * 3 / 4))
        .isEmpty();
    PipelineFixture.getDatabase("pg").execute("delete from s; delete from t");

    assertThat(runAttempt(buildJob("pg", "pg"), Integer.MAX_VALUE).orElseThrow().differences)
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria"})
  void loadsASlicedSource(String targetEngine) {
    createTable("pg", "s", "char(36)");
    PipelineFixture.getDatabase(targetEngine).execute("drop table if exists sliced_mirror");
    LoadJob job =
        PipelineFixture.parseLoad(
            "source: {connection: pg, table: s}, keys: [id], target: {connection: "
                + targetEngine
                + ", table: sliced_mirror, writer: upsert}");

    assertThat(runLoad(job).inserted).isEqualTo(ROWS);
    PipelineFixture.getDatabase(targetEngine)
        .execute(
            targetEngine.equals("pg") ? "analyze sliced_mirror" : "analyze table sliced_mirror");
    PipelineFixture.getDatabase("pg")
        .execute("update s set v = -v where " + CHANGED, "delete from s where v = 5");
    LoadSummary second = runLoad(job);

    assertThat(List.of(second.inserted, second.updated, second.deleted))
        .containsExactly(0L, 3L, 1L);
    assertThat(PipelineFixture.queryRows(targetEngine, "select id, v from sliced_mirror"))
        .isEqualTo(PipelineFixture.queryRows("pg", "select id, v from s"));
    assertThat(scans).anyMatch(task -> task.scan.filter.isPhysical());
    PipelineFixture.getDatabase("pg").execute("insert into s select * from s where v = 6");
    assertThatThrownBy(() -> runLoad(job)).isInstanceOf(UserErrorException.class);
  }

  private LoadSummary runLoad(LoadJob job) {
    LoadOptions options =
        new LoadOptions(UUID.randomUUID().toString(), Instant.now(), false, false);
    return PipelineFixture.runWithEngine(
        CONFIG, observeScans(), engine -> engine.load(job, options, new PipelineFixture.Result()));
  }

  private static void createTable(String engine, String name, String keyType, String... more) {
    // The same version 4 UUID on both engines.
    String key =
        engine.equals("pg")
            ? "overlay(overlay(md5(seq::text) placing '4' from 13) placing '8' from 17)::uuid"
            : "cast(cast(insert(insert(md5(seq), 13, 1, '4'), 17, 1, '8') as uuid) as char)";
    List<String> statements = new ArrayList<>();
    if (engine.equals("pg")) {
      statements.add("alter table " + name + " set (fillfactor = 10)");
    }
    statements.add(
        "insert into "
            + name
            + " select "
            + key
            + ", seq from "
            + PipelineFixture.buildSequenceSql(engine, ROWS));
    statements.addAll(List.of(more));
    PipelineFixture.createTable(
        engine, name, "id " + keyType + ", v int", "", statements.toArray(String[]::new));
  }

  private static PlanExplanation explainJob(String job, EngineConfig config) {
    return PipelineFixture.runWithEngine(
            config,
            UnaryOperator.identity(),
            engine -> engine.explain(PipelineFixture.parseComparison(job)))
        .comparisons
        .get(0);
  }

  private static String buildJob(String sourceEngine, String targetEngine) {
    return String.format(
        "source: {connection: %s, table: s}, target: {connection: %s, table: t}, keys: [id]",
        sourceEngine, targetEngine);
  }

  private Optional<PipelineFixture.Result> runAttempt(String job, int maxSaves) {
    return store.runAttempt(job, CONFIG, maxSaves, observeScans());
  }

  private UnaryOperator<MessageSender> observeScans() {
    return PipelineFixture.observeMessages(
        message -> {
          if (message instanceof Task.Extract) {
            scans.add((Task.Extract) message);
          } else if (message instanceof Task.ExtractBatch) {
            ((Task.ExtractBatch) message).transactions.forEach(scans::addAll);
          }
        });
  }

  private Division findDivision(Side side) {
    List<Task.Extract> digests =
        scans.stream()
            .filter(task -> task.scan.side == side && task.spec.buckets != null)
            .collect(toList());
    if (digests.size() < 10) {
      return Division.NONE;
    }
    Task.Extract task = digests.get(5);
    if (task.scan.filter.isPhysical()) {
      return task.spec.buckets.strategy == Buckets.Strategy.VALUE
          ? Division.ALIGNED_ADDRESSES
          : Division.ADDRESS_SLICES;
    }
    return task.comparator.isEmpty() ? Division.KEY_SLICES : Division.KEY_RANGES;
  }

  private static void assertThreeUpdates(PipelineFixture.Result result) {
    assertThat(result.differences).hasSize(3).allMatch(line -> line.startsWith("U "));
    assertThat(result.summary.counts.identical).isEqualTo(ROWS - 3);
  }
}
