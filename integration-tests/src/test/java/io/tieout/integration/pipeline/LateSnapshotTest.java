package io.tieout.integration.pipeline;

import static io.tieout.integration.pipeline.HistoryFixture.backfill;
import static io.tieout.integration.pipeline.HistoryFixture.execute;
import static io.tieout.integration.pipeline.LoadFixture.buildFields;
import static io.tieout.integration.pipeline.LoadFixture.readVersions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.core.load.LoadMode;
import io.tieout.core.result.LoadSummary;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backfills whose event times do not lie between the previous snapshot's time and their own. */
class LateSnapshotTest {
  private static final List<Integer> DAYS = List.of(2, 10, 20);

  /** For each key, its value and event day in the snapshots of {@link #DAYS}; a dash is absence. */
  private static final List<String> KEYS =
      List.of(
          // The second snapshot misses a change that has an earlier event time.
          "a1 a1 b8",
          "a1 c5 b8",
          "- - a8",
          "a1 - b8",
          "a1 c8 b8",
          "a1 a1 b10",
          "a1 a1 b2",
          // An event time is after its snapshot's time.
          "a1 b11 b11",
          "- a11 a11",
          "a1 b11 c11",
          "a3 - -",
          "a3 b6 b6",
          "a1 c5 b21",
          "a3 - b21",
          "a3 - a3",
          // An event time decreases.
          "a2 b1 b1",
          "a2 b1 c8");

  @BeforeEach
  void dropTargets() {
    LoadFixture.dropTargets();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria"})
  void lateSnapshotGivesTheInOrderHistory(String engine) {
    String fields = buildEventTimeFields(engine);
    loadSnapshots(fields, KEYS, 0, 1, 2);
    List<String> expected = readVersions(engine, "id, v");
    assertThat(expected).contains("0 a 1 8 I", "0 b 8 - U", "7 b 11 - U");

    LoadFixture.dropTargets(engine);
    loadSnapshots(fields, KEYS, 0, 2);
    List<String> beforeBackfill = HistoryFixture.readTable(engine, "h");
    loadSnapshots(fields, KEYS, 1);
    assertThat(readVersions(engine, "id, v")).isEqualTo(expected);
    assertThat(backfill(fields, 10)).as("a repeated backfill").isEqualTo("0 0 0");

    HistoryFixture.undo(fields);
    HistoryFixture.undo(fields);
    assertThat(HistoryFixture.readTable(engine, "h")).isEqualTo(beforeBackfill);
  }

  @Test
  void correctedSnapshotReplacesVersionsFromTheirEventTimes() {
    String fields = buildEventTimeFields("pg");
    loadSnapshots(
        fields, List.of("a1 x8 d15", "a1 x8 d15", "a1 x11 d15", "a1 x5 d15", "- x8 d15"), 0, 1, 2);
    loadSnapshots(
        fields, List.of("a1 b8 d15", "a1 a1 d15", "a1 b11 d15", "a1 b8 d15", "- - d15"), 1);
    assertThat(readVersions("pg", "id, v"))
        .containsExactly(
            "0 a 1 8 I",
            "0 b 8 15 U",
            "0 d 15 - U",
            "1 a 1 15 I",
            "1 d 15 - U",
            "2 a 1 11 I",
            "2 b 11 15 U",
            "2 d 15 - U",
            "3 a 1 8 I",
            "3 b 8 15 U",
            "3 d 15 - U",
            "4 d 15 - I");
  }

  @Test
  void adoptedPeriodIsReportedAsAssumedAndRefusalsNameTheirOperation() {
    String fields = buildEventTimeFields("pg");
    execute(
        "pg",
        "create table h (id int, v varchar(9), changed date, valid_from timestamp, valid_to timestamp)",
        "insert into h values (0, 'a', '2022-01-01', '2022-01-01', null), (1, 'a', '2022-01-01', '2022-01-01', null),"
            + " (1, 'x', '2022-01-01', '2022-01-01', '2022-01-05'), (2, 'a', '2022-01-20', '2022-01-20', null)");
    createSnapshot(List.of("b2", "a1"), 0);
    HistoryFixture.withHistory(
        fields, history -> history.adoptTable(LoadFixture.createOptionsAsOf(30)));
    assertThatThrownBy(() -> backfill(fields, 3))
        .hasMessageContainingAll("overlapping versions at 2022-01-03", "id = 1");

    execute("pg", "delete from h where v = 'x'");
    LoadSummary summary =
        HistoryFixture.run(
            fields, LoadFixture.createOptionsAsOf(3).withMode(LoadMode.BACKFILL, null));
    assertThat(summary.notes).singleElement().asString().contains("2022-01-20", "assumed");

    execute("pg", "alter table h add check (v <> 'a' or valid_to is not null) not valid");
    assertThatThrownBy(() -> HistoryFixture.undo(fields))
        .hasMessageContaining("Cannot undo the last run of `h`");
  }

  @Test
  void correctedSnapshotRestoresTheStartThatItsFirstLoadMoved() {
    String fields = buildEventTimeFields("pg");
    loadSnapshots(fields, List.of("- a5 a15", "- a5 a15"), 2, 1);
    loadSnapshots(fields, List.of("- - a15", "- b5 a15"), 1);
    assertThat(readVersions("pg", "id, v"))
        .containsExactly("0 a 15 - I", "1 a 15 - U", "1 b 5 15 I");
  }

  private static String buildEventTimeFields(String engine) {
    return buildFields("pg", engine, "") + ", event_time: changed";
  }

  private static void loadSnapshots(String fields, List<String> keys, int... indexes) {
    for (int index : indexes) {
      createSnapshot(keys, index);
      backfill(fields, DAYS.get(index));
    }
  }

  private static void createSnapshot(List<String> keys, int index) {
    List<String> rows = new ArrayList<>();
    for (int id = 0; id < keys.size(); id++) {
      String state = keys.get(id).split(" ", -1)[index];
      if (!state.equals("-")) {
        rows.add(
            String.format("(%s, '%s', '2022-01-%s')", id, state.charAt(0), state.substring(1)));
      }
    }
    LoadFixture.createSnapshot("pg", "id int, v varchar(9), changed date", String.join(", ", rows));
  }
}
