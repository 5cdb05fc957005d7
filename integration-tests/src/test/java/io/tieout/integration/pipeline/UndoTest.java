package io.tieout.integration.pipeline;

import static io.tieout.integration.pipeline.HistoryFixture.execute;
import static io.tieout.integration.pipeline.HistoryFixture.readTable;
import static io.tieout.integration.pipeline.HistoryFixture.undo;
import static io.tieout.integration.pipeline.LoadFixture.buildFields;
import static io.tieout.integration.pipeline.LoadFixture.createSnapshot;
import static io.tieout.integration.pipeline.LoadFixture.load;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.core.load.LoadMode;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.load.TargetRun;
import io.tieout.core.result.LoadSummary;
import io.tieout.engine.EngineConfig;
import io.tieout.protocol.HistoryTask;
import io.tieout.protocol.WriterTask;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class UndoTest {
  private static final String COLUMNS = "id int, v varchar(9), name varchar(9)";
  private static final List<String> SNAPSHOTS =
      List.of(
          "(1, 'a', 'n'), (2, 'b', 'n'), (3, 'c', 'n'), (null, 'd', 'n')",
          "(1, 'A', 'm'), (2, 'b', 'm'), (4, 'e', 'n'), (null, null, 'n')",
          "(1, 'A', 'k'), (3, 'z', 'k'), (4, 'f', 'n')");

  @BeforeEach
  void dropTargets() {
    LoadFixture.dropTargets();
  }

  static Stream<Arguments> listWriters() {
    return PipelineFixture.ENGINES.stream()
        .flatMap(
            engine ->
                Stream.of(
                        "valid_to_column: ended, is_current_column: live, open_end: 9999-12-31",
                        "writer: insert",
                        "writer: upsert, generated_key: {column: surrogate}, history: {table: log}",
                        "writer: upsert, change_type_column: op, change_time_column: changed")
                    .map(writer -> Arguments.of(engine, writer)));
  }

  @ParameterizedTest
  @MethodSource("listWriters")
  void undoRestoresEveryRowThatItsDryRunLists(String engine, String writer) {
    String fields = buildFields("pg", engine, writer) + ", overwrite: [name]";
    Deque<List<String>> states = new ArrayDeque<>(List.of(List.of()));
    for (String rows : SNAPSHOTS) {
      createSnapshot("pg", COLUMNS, rows);
      load(fields, states.size());
      states.push(readWrittenTables(engine, writer));
    }
    for (states.pop(); !states.isEmpty(); ) {
      String listed =
          LoadFixture.formatCounts(
              HistoryFixture.run(fields, HistoryFixture.createUndoOptions(true)));
      assertThat(undo(fields)).isEqualTo(listed);
      assertThat(readWrittenTables(engine, writer)).isEqualTo(states.pop());
    }
    assertThatThrownBy(() -> undo(fields)).hasMessageContaining("has no run that is still applied");
    assertThat(load(fields, 1)).isEqualTo("3 0 0");
    assertThat(LoadFixture.listStagingTables(engine)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria"})
  void undoMakesTheRowsOfAChangeLogPendingAgain(String engine) {
    String fields =
        buildFields("pg", engine, "writer: upsert, max_deletes: 100%")
            + ", changes: {type: kind, order: seq}";
    createSnapshot(
        "pg", "seq int, kind char(1), id int, v varchar(9)", "(1, 'I', 1, 'a'), (3, 'I', 2, 'b')");
    load(fields, 1);
    execute("pg", "insert into s values (2, 'U', 1, 'late'), (4, 'T', null, 'b')");
    assertThat(load(fields, 2)).isEqualTo("0 1 1");
    load(fields, 3);
    load(fields, 4);
    assertThat(undo(fields)).isEqualTo("0 0 0");
    assertThat(undo(fields)).isEqualTo("1 1 0");
    assertThat(readTable(engine, "h")).containsExactly("1 a", "2 b");
    execute("pg", "delete from s where seq = 4");
    assertThat(load(fields, 2)).isEqualTo("0 1 0");
    undo(fields);
    undo(fields);
    assertThat(load(fields, 1)).isEqualTo("2 0 0");
  }

  @Test
  void undoIsRefusedWhereOldValuesWereNotKept() {
    String fields = buildFields("pg", "pg", "writer: upsert, undo_runs: 1");
    for (int day = 1; day <= 3; day++) {
      createSnapshot("pg", "(1, 'v" + day + "')");
      load(fields, day);
    }
    List<TargetRun> runs = HistoryFixture.withHistory(fields, history -> history.listRuns(9));
    assertThat(runs).extracting(run -> run.undoRefusal == null).containsExactly(true, false, false);
    undo(fields);
    assertThatThrownBy(() -> undo(fields)).hasMessageContainingAll("run 2", "undo_runs");
    load(buildFields("pg", "pg", "writer: upsert, truncate: true"), 4);
    assertThatThrownBy(() -> undo(fields)).hasMessageContaining("`truncate`");
    assertThat(readTable("pg", "h")).containsExactly("1 v3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria"})
  void undoChangesNoRowThatTheRunDidNotWrite(String engine) {
    String fields = buildFields("pg", engine, "writer: upsert");
    execute(
        engine,
        "create table h (id int primary key, v varchar(20), parent int, remark varchar(9), foreign key (parent) references h (id))",
        "insert into h values (1, 'a', null, 'x'), (3, 'c', 1, 'z'), (2, 'b', 3, 'y')");
    createSnapshot("pg", "(1, 'A'), (4, 'd')");
    load(fields, 1);
    execute(
        engine,
        "update h set remark = 'edited' where id = 1",
        "create table log (id int, foreign key (id) references h (id) on delete cascade)",
        "insert into log values (4)");
    try {
      assertThatThrownBy(() -> undo(fields)).hasMessageContaining("would also change rows");
    } finally {
      execute(engine, "drop table log");
    }
    assertThat(undo(fields)).isEqualTo("2 1 1");
    assertThat(readTable(engine, "h")).containsExactly("1 a - edited", "2 b 3 y", "3 c 1 z");
  }

  @Test
  void auxiliaryTablesAcceptKeysAloneForNotNullMariaDbColumns() {
    execute(
        "maria",
        "create table h (id int primary key, v enum('a', 'b') not null)",
        "insert into h values (1, 'a'), (2, 'b')");
    String fields = buildFields("pg", "maria", "writer: upsert");
    createSnapshot(
        "pg",
        "seq int, kind char(1), id int, v varchar(9)",
        "(1, 'I', 3, 'a'), (2, 'T', null, 'b')");
    assertThat(load(fields + ", changes: {type: kind, order: seq, log: not_null}", 1))
        .isEqualTo("1 0 1");
    undo(fields);
    assertThat(readTable("maria", "h")).containsExactly("1 a", "2 b");
    createSnapshot("pg", "(1, 'b')");
    assertThat(load(buildFields("pg", "maria", "writer: upsert, truncate: true"), 1))
        .isEqualTo("1 0 1");
  }

  @Test
  void zeroRetentionDeletesTheJournal() {
    String fields = buildFields("pg", "pg", "");
    createSnapshot("pg", "(1, 'a')");
    load(fields, 5);
    HistoryFixture.backfill(fields, 3);
    load(buildFields("pg", "pg", "undo_runs: 0"), 6);
    undo(fields);
    assertThatThrownBy(() -> undo(fields)).hasMessageContaining("no longer kept");
  }

  @Test
  void undoIsRefusedAfterTheRunsRowsWereEdited() {
    String fields = buildFields("pg", "pg", "");
    createSnapshot("pg", "(1, 'a'), (2, 'b')");
    load(fields, 1);
    createSnapshot("pg", "(1, 'A'), (2, 'B')");
    load(fields, 2);
    execute("pg", "delete from h where v = 'B'");
    List<String> before = readTable("pg", "h");
    assertThatThrownBy(() -> undo(fields))
        .hasMessageContaining("Expected 2 of its rows in `h`, but found 1");
    assertThat(readTable("pg", "h")).isEqualTo(before);
  }

  @Test
  void journalFollowsNewColumnsAndAcceptsNotNullDomains() {
    execute(
        "pg",
        "drop domain if exists required_text",
        "create domain required_text as text not null default 'default'",
        "create table h (id int primary key, v varchar(20), extra required_text)",
        "insert into h values (1, 'a', 'kept'), (2, 'b', 'kept')");
    String fields = buildFields("pg", "pg", "writer: upsert");
    createSnapshot("pg", "(1, 'A'), (3, 'c')");
    load(fields, 1);
    execute("pg", "alter table h add column name varchar(9)");
    createSnapshot("pg", COLUMNS, "(1, 'A', 'n'), (3, 'c', 'n')");
    load(fields, 2);
    undo(fields);
    undo(fields);
    assertThat(readTable("pg", "h")).containsExactly("1 a kept -", "2 b kept -");
  }

  @Test
  void repeatedRunIdsAreAppliedOnce() {
    String fields = buildFields("pg", "pg", "");
    createSnapshot("pg", "(1, 'a')");
    load(fields, 1);
    createSnapshot("pg", "(1, 'b')");
    LoadOptions second = LoadFixture.createOptionsAsOf(2);
    HistoryFixture.run(fields, second);
    LoadOptions options = HistoryFixture.createUndoOptions(false);
    assertThatThrownBy(() -> HistoryFixture.run(fields, options.withMode(LoadMode.UNDO, "another")))
        .hasMessageContaining(second.runId);
    HistoryFixture.run(fields, options);
    assertThat(HistoryFixture.run(fields, options).isUndo).isTrue();
    HistoryFixture.run(fields, second);
    assertThat(LoadFixture.readVersions("pg", "v")).containsExactly("a 1 - I");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria"})
  void undoAndLoadExcludeEachOther(String engine) {
    String fields = buildFields("pg", engine, "");
    createSnapshot("pg", "(1, 'a')");
    load(fields, 1);
    createSnapshot("pg", "(1, 'b')");
    assertThatThrownBy(
            () ->
                runWithInterruption(
                    fields, HistoryFixture.createUndoOptions(false), () -> load(fields, 2)))
        .hasMessageContaining("another run was applied meanwhile");
    createSnapshot("pg", "(1, 'a')");
    // The load has staged a change from b to a, and must start again.
    assertThat(
            runWithInterruption(fields, LoadFixture.createOptionsAsOf(3), () -> undo(fields))
                .countChanges())
        .isZero();
    assertThat(LoadFixture.readVersions(engine, "v")).containsExactly("a 1 - I");
  }

  /** Runs {@code other} once, just before the run is first applied. */
  private static LoadSummary runWithInterruption(
      String fields, LoadOptions options, Runnable other) {
    AtomicBoolean hasRun = new AtomicBoolean();
    return LoadFixture.load(
        fields,
        options,
        EngineConfig.forSingleProcess(),
        PipelineFixture.observeMessages(
            message -> {
              if ((message instanceof WriterTask.Apply || message instanceof HistoryTask.ApplyUndo)
                  && !hasRun.getAndSet(true)) {
                other.run();
              }
            }));
  }

  private static List<String> readWrittenTables(String engine, String writer) {
    List<String> rows = new ArrayList<>(readTable(engine, "h"));
    if (writer.contains("history")) {
      rows.addAll(readTable(engine, "log"));
    }
    return rows;
  }
}
