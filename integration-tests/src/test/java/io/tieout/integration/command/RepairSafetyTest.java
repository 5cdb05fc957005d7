package io.tieout.integration.command;

import static io.tieout.integration.command.RepairTest.buildComparison;
import static io.tieout.integration.command.SuiteFixture.buildSuite;
import static io.tieout.integration.command.SuiteFixture.createDatabase;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A repair that cannot make exactly its changes leaves every table as it was. */
class RepairSafetyTest {
  @TempDir Path directory;

  /**
   * The repair inserts into {@code first_table}, and updates, inserts and deletes a row of {@code
   * t}.
   */
  private SuiteFixture createFixture(String engine) {
    SuiteFixture fixture =
        new SuiteFixture(directory, createDatabase("postgresql"), createDatabase(engine));
    fixture.executeOnBothSides(
        "create table first_table (id int primary key)",
        "create table t (id int primary key, v varchar(9))");
    fixture.source.execute(
        "insert into first_table values (1)",
        "insert into t values (1, 'same'), (2, 'new'), (3, 'added')");
    fixture.target.execute("insert into t values (1, 'same'), (2, 'old'), (4, 'extra')");
    return fixture;
  }

  private static void assertRolledBack(SuiteFixture fixture, String... messageParts)
      throws Exception {
    List<String> original = fixture.dumpTarget("first_table", "t");
    Invocation repair = fixture.applyRepair(buildSuite("include: [first_table, t]"));
    repair.assertRejected(messageParts);
    assertThat(repair.err).contains("Nothing was changed");
    assertThat(fixture.dumpTarget("first_table", "t")).isEqualTo(original);
    assertThat(fixture.getReverseScript()).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void neverWritesInternalTables(String engine) throws Exception {
    SuiteFixture fixture = createFixture(engine);
    String applied = "tieout_applied_0123456789ab";
    fixture.executeOnBothSides(
        "create table tieout_loads (id int primary key)",
        "create table " + applied + " (id int primary key)");
    fixture.source.execute(
        "insert into tieout_loads values (1)", "insert into " + applied + " values (1)");
    fixture.target.execute("create table tieout_logs_0123456789ab (id int)");

    for (String fields : List.of("include: [t, tieout_loads]", "tables: {" + applied + ": {}}")) {
      fixture.runSuite(fields, "jsonl").assertExitStatus(1);
      fixture.applyRepair(buildSuite(fields)).assertRejected("one of Tieout's own tables");
    }
    fixture.applyRepair(buildSuite("include: ['*']")).assertExitStatus(0);

    assertThat(fixture.dumpTarget("tieout_loads", applied)).isEmpty();
  }

  @Test
  void rejectsReinsertThatResetsExcludedColumn() throws Exception {
    SuiteFixture fixture =
        new SuiteFixture(directory, createDatabase("postgresql"), createDatabase("postgresql"));
    fixture.source.execute(
        "create table t (id int, v text)", "insert into t values (1, 'same'), (2, 'new')");
    fixture.target.execute(
        "create table t (id int primary key, v text, note text)",
        "insert into t values (1, 'same', 'a'), (2, 'old', 'b')");
    String job = buildComparison("exclude: [note]");

    fixture.applyRepair(job).assertRejected("lose its values of \"note\"", "primary key, [id]");
    fixture.runCommand("run", job, "--format", "sql").assertRejected("lose its values");
    fixture.applyRepair(buildComparison("exclude: [note], keys: [id]")).assertExitStatus(0);

    assertThat(fixture.dumpTarget("t")).containsExactly("t 1 same a", "t 2 new b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void rejectsCascadeToOtherTable(String engine) throws Exception {
    SuiteFixture fixture = createFixture(engine);
    fixture.target.execute(
        "create table child (id int, constraint child_fk foreign key (id) references t (id) on delete cascade)",
        "insert into child values (4)");

    assertRolledBack(fixture, "child_fk would change rows");
    assertThat(fixture.target.countRows("child")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void rejectsTriggerThatAltersValue(String engine) throws Exception {
    SuiteFixture fixture = createFixture(engine);
    if (engine.equals("mariadb")) {
      fixture.target.execute(
          "create trigger upper_v before insert on t for each row set new.v = upper(new.v)");
    } else {
      fixture.target.execute(
          "create function upper_v() returns trigger language plpgsql as 'begin new.v = upper(new.v); return new; end'",
          "create trigger upper_v before insert on t for each row execute function upper_v()");
    }

    assertRolledBack(fixture, "upper_v");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void rejectsConstraintViolation(String engine) throws Exception {
    SuiteFixture fixture = createFixture(engine);
    fixture.target.execute("alter table t add constraint not_added check (v <> 'added')");

    assertRolledBack(fixture, "not_added");
  }

  @Test
  void reportsRowsThatTriggerChangedInOtherTable() throws Exception {
    SuiteFixture fixture = createFixture("mariadb");
    fixture.executeOnBothSides("create table audit (id int primary key)");
    fixture.target.execute(
        "create trigger log_t after insert on t for each row insert into audit values (new.id)");

    assertThat(
            fixture
                .applyRepair(buildSuite(""), "--format", "jsonl")
                .assertExitStatus(1)
                .getDifferences())
        .containsExactly("audit D 3");
  }

  /**
   * The comparison cannot see the other session's update, which commits while the repair waits for
   * its lock.
   */
  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void keepsConcurrentUpdate(String engine) throws Exception {
    SuiteFixture fixture = createFixture(engine);
    try (Connection other = fixture.target.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("update t set v = 'theirs' where id = 2");
      CompletableFuture<Invocation> repair = startBlockedRepair(fixture, engine);
      other.commit();

      repair.get().assertRejected("changed since it was compared", "Nothing was changed");
    }
    assertThat(fixture.dumpTarget("t")).containsExactly("t 1 same", "t 2 theirs", "t 4 extra");
  }

  @Test
  void retriesAfterSessionIsTerminatedInMidTransaction() throws Exception {
    SuiteFixture fixture = createFixture("postgresql");
    try (Connection other = fixture.target.connect();
        Statement statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute("select from t where id = 2 for update");
      CompletableFuture<Invocation> repair = startBlockedRepair(fixture, "postgresql");
      assertThat(fixture.getReverseScript()).isNotEmptyFile();
      fixture.target.execute(
          "select pg_terminate_backend(pid) from " + selectLockWaits("postgresql"));
      assertThat(fixture.dumpTarget("t")).containsExactly("t 1 same", "t 2 old", "t 4 extra");
      other.commit();

      repair.get().assertExitStatus(0);
    }
  }

  @Test
  void reverseScriptKeepsLaterChange() throws Exception {
    SuiteFixture fixture = createFixture("mariadb");
    fixture.applyRepair(buildComparison("")).assertExitStatus(0);
    fixture.target.execute("update t set v = 'later' where id = 2");

    assertThat(fixture.applyReverseScript()).isNotEmpty();
    assertThat(fixture.dumpTarget("t")).containsExactly("t 1 same", "t 2 later", "t 3 added");
    fixture
        .runCommand(
            "repair",
            buildComparison(""),
            "--apply",
            "--reverse-script",
            fixture.getReverseScript().toString())
        .assertRejected("exists");
  }

  private static CompletableFuture<Invocation> startBlockedRepair(
      SuiteFixture fixture, String engine) {
    CompletableFuture<Invocation> repair =
        CompletableFuture.supplyAsync(
            () -> {
              try {
                return fixture.applyRepair(buildComparison(""));
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    await()
        .atMost(Duration.ofSeconds(60))
        .until(() -> repair.isDone() || fixture.target.countRows(selectLockWaits(engine)) > 0);
    return repair;
  }

  private static String selectLockWaits(String engine) {
    return engine.equals("mariadb")
        ? "information_schema.processlist where db = database() and info like 'update %`t` set%'"
        : "pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
  }
}
