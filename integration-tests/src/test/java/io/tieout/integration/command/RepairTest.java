package io.tieout.integration.command;

import static io.tieout.integration.command.SuiteFixture.buildSuite;
import static io.tieout.integration.command.SuiteFixture.createDatabase;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepairTest {
  @TempDir Path directory;

  private SuiteFixture createFixture(String engine) {
    return new SuiteFixture(directory, createDatabase("postgresql"), createDatabase(engine));
  }

  static String buildComparison(String fields) {
    return "name: t\ncompare: {source: {connection: a, table: t}, target: {connection: b, table: t}, "
        + fields
        + "}\n";
  }

  private static void createRows(SuiteFixture fixture) {
    fixture.executeOnBothSides("create table t (id int primary key, v varchar(9))");
    fixture.source.execute("insert into t values (1, 'same'), (2, 'new'), (3, 'added')");
    fixture.target.execute("insert into t values (1, 'same'), (2, 'old'), (4, 'extra')");
  }

  @Test
  void previewWritesNothingAndOnlyLimitsOperations() throws Exception {
    SuiteFixture fixture = createFixture("postgresql");
    createRows(fixture);
    String job = buildComparison("");

    assertThat(fixture.runCommand("repair", job).assertExitStatus(1).out)
        .contains("to insert", "--apply changes 3 rows");
    assertThat(fixture.dumpTarget("t")).containsExactly("t 1 same", "t 2 old", "t 4 extra");
    assertThat(
            fixture
                .applyRepair(job, "--only", "inserts", "--format", "jsonl")
                .assertExitStatus(1)
                .getDifferences())
        .containsExactlyInAnyOrder("U 2", "D 4");
    assertThat(fixture.applyRepair(job, "--only", "upserts", "--format", "jsonl").getDifferences())
        .containsExactly("D 4");
    assertThat(
            fixture
                .applyRepair(job, "--format", "jsonl")
                .assertExitStatus(0)
                .parseSummary()
                .counts
                .identical)
        .isEqualTo(3);
    assertThat(fixture.applyRepair(job).assertExitStatus(0).out).contains("nothing to repair");
    assertThat(fixture.getReverseScript()).doesNotExist();
    assertThat(fixture.target.countRows("pg_tables where tablename like 'tieout%'")).isZero();
  }

  @Test
  void leavesAcceptedDifferences() throws Exception {
    SuiteFixture fixture = createFixture("mariadb");
    createRows(fixture);
    String job =
        buildComparison(
            "accept: [{key: {id: 2}, source: {v: new}, target: {v: old}, reason: known}]");

    fixture.applyRepair(job).assertExitStatus(0);

    assertThat(fixture.dumpTarget("t")).containsExactly("t 1 same", "t 2 old", "t 3 added");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void appliesMapAndKeepsValuesThatRulesEquate(String engine) throws Exception {
    SuiteFixture fixture = createFixture(engine);
    fixture.executeOnBothSides(
        "create table t (region int, id int, state varchar(9), name varchar(9), primary key (region, id))");
    fixture.source.execute("insert into t values (1, 1, 'A', ' x'), (1, 2, 'C', ' y')");
    fixture.target.execute("insert into t values (1, 1, 'closed', 'x')");

    fixture
        .applyRepair(
            buildComparison(
                "drill_down: [region], rules: {state: {map: {A: active, C: closed}}, name: {trim: true}}"))
        .assertExitStatus(0);

    assertThat(fixture.dumpTarget("t")).containsExactly("t 1 1 active x", "t 1 2 closed  y");
    assertThat(fixture.applyReverseScript()).isEmpty();
    assertThat(fixture.dumpTarget("t")).containsExactly("t 1 1 closed x");
  }

  @Test
  void countsRepairedRowThatRemainsWithinTolerance() throws Exception {
    SuiteFixture fixture = createFixture("postgresql");
    fixture.executeOnBothSides("create table t (id int primary key, v text, amount int)");
    fixture.source.execute("insert into t values (1, 'same', 10), (2, 'new', 20)");
    fixture.target.execute("insert into t values (1, 'same', 11), (2, 'old', 21)");

    Invocation repair =
        fixture.applyRepair(
            buildComparison("rules: {amount: {tolerance: 1}}"), "--format", "jsonl");

    assertThat(
            SuiteFixture.getSummary(repair.assertExitStatus(0))
                .required("within_tolerance")
                .asInt())
        .isEqualTo(2);
  }

  @Test
  void advancesSequenceAndRestoresEveryType() throws Exception {
    SuiteFixture fixture = createFixture("postgresql");
    fixture.executeOnBothSides(
        "create type mood as enum ('sad', 'ok')",
        "create domain positive as int not null check (value > 0)",
        "create table t (id smallserial primary key, m mood, p positive, j json, jb jsonb, a int[], b bytea, f real, c char(3), bits bit(3),"
            + " cash money, at timestamptz, span interval, flag boolean, u uuid, pt point, name text collate \"C\")");
    String first =
        "'sad', 1, '{\"a\": 1}', '[1]', '{1}', 'a', 0.1, 'a', '101', 1.5, '2022-01-01', '1 month', true, md5('a')::uuid, '(1,2)', E'$$\\n:a'";
    String second =
        "'ok', 2, '{\"b\": 2}', '[2]', '{2,null}', 'b', 'NaN', 'bc', '010', 2, 'infinity', '30 days', false, md5('b')::uuid, '(3,4)', '?'";
    fixture.source.execute(
        "insert into t values (1, " + first + "), (2, " + second + "), (7, " + first + ")");
    fixture.target.execute(
        "insert into t values (1, " + second + "), (2, " + first + "), (3, " + first + ")");
    List<String> original = fixture.dumpTarget("t");

    for (String fields : List.of("", "exclude: [m, j, a, b, f, c, bits, cash, at, span, u, pt]")) {
      fixture.applyRepair(buildComparison(fields)).assertExitStatus(0);
      assertThat(fixture.applyReverseScript()).isEmpty();
      assertThat(fixture.dumpTarget("t")).isEqualTo(original);
    }
    assertThat(fixture.target.countRows("t_id_seq where last_value = 7")).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void restoresExcludedValuesOfDuplicateRows(String engine) throws Exception {
    SuiteFixture fixture = createFixture(engine);
    fixture.executeOnBothSides("create table t (v int, note varchar(9))");
    fixture.source.execute("insert into t values (1, 'x'), (2, null), (2, null)");
    fixture.target.execute("insert into t values (1, 'a'), (1, 'b'), (1, 'c'), (null, 'd')");
    List<String> original = fixture.dumpTarget("t");

    fixture.applyRepair(buildComparison("exclude: [note]")).assertExitStatus(0);

    assertThat(fixture.applyReverseScript()).isEmpty();
    assertThat(fixture.dumpTarget("t")).isEqualTo(original);
  }

  @Test
  void touchesOnlyRowsInsideFilter() throws Exception {
    SuiteFixture fixture = createFixture("postgresql");
    createRows(fixture);
    String filtered = buildComparison("").replace("table: t}", "table: t, where: id < 4}");

    fixture.applyRepair(filtered).assertExitStatus(0);
    fixture
        .applyRepair(filtered.replace("b, table: t, where: id < 4", "b, table: t"))
        .assertRejected("only the source has a `where`");
    for (String source :
        List.of(
            "query: select * from t WHERE id < 4",
            "query: select * from t order by id limit 3",
            "table: t, row_security: true")) {
      fixture
          .applyRepair(buildComparison("keys: [id]").replace("a, table: t", "a, " + source))
          .assertRejected("or another filter");
    }

    assertThat(fixture.dumpTarget("t"))
        .containsExactly("t 1 same", "t 2 new", "t 3 added", "t 4 extra");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void repairsManyRowsInSeveralChunks(String engine) throws Exception {
    SuiteFixture fixture = createFixture(engine);
    fixture.executeOnBothSides("create table t (id int primary key, v varchar(200))");
    fixture.source.execute(
        "insert into t select n, repeat('a', 200) from generate_series(1, 2000) n");
    fixture.target.execute(
        "insert into t select seq + 1000, repeat('b', 200) from "
            + (engine.equals("mariadb") ? "seq_1_to_1500" : "generate_series(1, 1500) seq"));
    List<String> original = fixture.dumpTarget("t");

    fixture
        .applyRepair(buildComparison(""))
        .assertRejected("delete 500 of the 1500 rows", "--max-deletes 500");
    fixture
        .applyRepair(buildComparison(""), "--max-deletes", "499")
        .assertRejected("more than --max-deletes 499");
    fixture.applyRepair(buildComparison(""), "--max-deletes", "50%").assertExitStatus(0);

    assertThat(fixture.applyReverseScript()).isEmpty();
    assertThat(fixture.dumpTarget("t")).isEqualTo(original);
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void ordersCycleOfNotNullKeysByReferencedRows(String engine) throws Exception {
    SuiteFixture fixture = createFixture(engine);
    fixture.executeOnBothSides(
        "create table store (id int primary key, manager int not null)",
        "create table staff (id int primary key, store int not null)");
    fixture.source.execute(
        "insert into store values (1, 2)", "insert into staff values (2, 1), (3, 1)");
    fixture.target.execute(
        "insert into store values (1, 1)",
        "insert into staff values (1, 1), (3, 1)",
        "alter table store add foreign key (manager) references staff (id)",
        "alter table staff add foreign key (store) references store (id)",
        "create table tieout_repair_0123456789ab_1 (chunk_number int)");

    fixture.applyRepair(buildSuite("")).assertExitStatus(0);

    assertThat(fixture.applyReverseScript()).isEmpty();
    assertThat(fixture.dumpTarget("store", "staff"))
        .containsExactly("staff 1 1", "staff 3 1", "store 1 1");
    assertThatThrownBy(() -> fixture.dumpTarget("tieout_repair_0123456789ab_1"))
        .isInstanceOf(SQLException.class);
  }

  @Test
  void repairsFromFile() throws Exception {
    SuiteFixture fixture = createFixture("postgresql");
    Files.writeString(
        directory.resolve("t.csv"), "id;amount;day\n1;1,5;30.06.2022\n2;;01.07.2022\n");
    fixture.target.execute(
        "create table t (id int primary key, amount numeric(5,2), day date)",
        "insert into t values (1, 2, '2022-06-29')");

    fixture
        .applyRepair(
            "connections: {files: 'file://"
                + directory
                + "'}\n"
                + buildComparison("keys: [id]").replace("a, table: t", "files, table: t.csv"))
        .assertExitStatus(0);

    assertThat(fixture.dumpTarget("t"))
        .containsExactly("t 1 1.50 2022-06-30", "t 2 null 2022-07-01");
  }
}
