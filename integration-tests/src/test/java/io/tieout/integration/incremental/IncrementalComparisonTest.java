package io.tieout.integration.incremental;

import static io.tieout.integration.incremental.IncrementalFixture.MARIA;
import static io.tieout.integration.incremental.IncrementalFixture.PG;
import static io.tieout.integration.incremental.IncrementalFixture.PG2;
import static io.tieout.integration.incremental.IncrementalFixture.countSlots;
import static io.tieout.integration.incremental.IncrementalFixture.createTable;
import static io.tieout.integration.incremental.IncrementalFixture.getDatabase;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tieout.cli.command.TieoutCommand;
import io.tieout.cli.console.CapturedConsole;
import io.tieout.testbed.TestDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The datasets, keys and rules that an incremental comparison reads by key, and those that it must
 * read in full.
 */
class IncrementalComparisonTest {
  @RegisterExtension final IncrementalFixture job = new IncrementalFixture();

  @Test
  void readsChangedAndOpenKeys() {
    job.setUpComparison("pg", "maria");
    MARIA.execute("update t set v = 9 where id = 50");
    job.assertFull("first run");
    PG.execute(
        "update t set v = 1 where id in (1, 2)",
        "delete from t where id = 3",
        "update t set id = -4 where id = 4");
    MARIA.execute("update t set v = 1 where id = 1", "insert into t values (0, 0)");
    assertThat(job.assertIncremental().path("keys_read").asInt()).isEqualTo(7);
    assertThat(job.assertIncremental().path("keys_read").asInt()).isEqualTo(6);
    assertThat(job.runCommand("run").out).contains("Incremental run: 6 keys read.");
  }

  @Test
  void countsRowsThatEnterOrLeaveFilterAndTolerance() {
    job.setUpComparison("maria", "pg");
    job.setJob(
        "compare",
        "source: {connection: maria, table: t, where: 'v < 50', columns: {id: id, v: 'abs(v) * 2'}},"
            + " target: {connection: pg, table: t, where: 'v < 50', columns: {id: id, v: 'v + v'}}, rules: {v: {tolerance: 2}}");
    PG.execute("update t set v = 1 where id < 6");
    job.assertFull("first run");
    Stream.of(PG, MARIA)
        .forEach(database -> database.execute("update t set v = 99 where id between 20 and 29"));
    MARIA.execute("update t set v = 1 where id in (1, 7)");
    job.assertIncremental();
    Stream.of(PG, MARIA)
        .forEach(
            database ->
                database.execute(
                    "update t set v = 98 where id = 20",
                    "update t set v = 0 where id = 21",
                    "delete from t where id = 22"));
    job.assertIncremental();
  }

  @ParameterizedTest
  @CsvSource({"pg, pg, varchar(9)", "pg, pg2, char(9)", "pg, maria, int"})
  void comparesHeaderWithItems(String source, String target, String keyType) {
    Set<TestDatabase> databases = new HashSet<>(List.of(getDatabase(source), getDatabase(target)));
    Consumer<String> executeOnBoth =
        sql -> databases.forEach(database -> database.execute(sql.split("; ", -1)));
    executeOnBoth.accept(
        String.format(
            "create table header (doc %1$s primary key, org int, total int); create table item (doc %1$s, line int, amount int, primary key (doc, line));"
                + " insert into header values ('1', 1, 5), ('2', 1, 7), ('3', 2, 1); insert into item values ('1', 1, 2), ('1', 2, 3), ('2', 1, 7), ('3', 1, 1)",
            keyType));
    job.setJob(
        "compare",
        String.format(
            "source: {connection: %s, table: header}, keys: [org, doc], target: {connection: %s, table: header,"
                + " join: [{table: item, on: item.doc = header.doc}], columns: {org: header.org, doc: header.doc, total: sum(item.amount)}}",
            source, target));
    job.assertFull("first run");
    executeOnBoth.accept(
        "update item set doc = '2' where line = 2; update header set org = 3 where doc = '3'");
    job.assertIncremental();
    executeOnBoth.accept(
        "delete from item where doc = '3'; insert into header values ('4', 1, 1); insert into item values ('4', 1, 1)");
    assertThat(job.assertIncremental().path("keys_read").asInt()).isEqualTo(4);
  }

  /**
   * Each row is changed on one side only, so a key that is decoded wrongly hides its difference.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "numeric(20)|bigint unsigned|18446744073709551615|9223372036854775808",
        "int|mediumint unsigned|16777215|null",
        "numeric(9, 3)|decimal(9, 3)|-1.500|0.001",
        "char(5)|char(5) character set latin1|'é€ '|'b'",
        "text|varchar(300)|'a '|'😀'",
        "bytea|binary(2)|'ab'|'cd'",
        "uuid|uuid|'6ccd780c-baba-1026-9564-5b8c65602400'|'f47ac10b-58cc-4372-a567-0e02b2c3d479'",
        "date|date|'1000-03-01'|'9999-12-31'",
        "timestamp|datetime(6)|'1582-10-10 23:59:59.000001'|'2022-06-30 00:00:00'",
      })
  void decodesKeysOfEachType(String postgresType, String mariaDbType, String first, String second) {
    PG.execute(
        "create table t (n int, k " + postgresType + ", v int)",
        "alter table t replica identity full");
    MARIA.execute(
        "create table t (n int, e enum('a') default 'a', j text default 'j', k "
            + mariaDbType
            + ", v int)");
    Stream.of(PG, MARIA)
        .forEach(
            database ->
                database.execute(
                    "insert into t (n, k, v) values (1, "
                        + first
                        + ", 0), (2, "
                        + second
                        + ", 0), (3, "
                        + first
                        + ", 0), (4, "
                        + second
                        + ", 0)"));
    job.setJob(
        "compare",
        "source: {connection: pg, table: t}, target: {connection: maria, table: t}, keys: [n, k], exclude: [e, j]");
    job.assertFull("first run");
    PG.execute("update t set v = 1 where n <= 2");
    MARIA.execute("update t set v = 1 where n > 2");
    job.assertIncremental();
  }

  @Test
  void tracksKeyWithoutRuleBesideKeyWithRule() {
    Stream.of(PG, PG2)
        .forEach(
            database ->
                database.execute(
                    "create table t (id int, code text, v int, primary key (id, code))",
                    "insert into t values (1, 'a', 0), (1, 'b', 0), (2, 'a', 0)"));
    String sides =
        "source: {connection: pg, table: t}, target: {connection: pg2, table: t}, rules: {code: {ignore_case: true}}";
    job.setJob("compare", sides);
    job.assertFull("first run");
    PG.execute("update t set code = 'A', v = id - 1 where code = 'a'");
    job.assertIncremental();
    job.setJob("compare", sides + ", keys: [code]");
    job.assertFull("No key can be looked up");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "connection: pg, query: select * from t|`query`",
        "connection: pg, table: a_view|view",
        "connection: pg, table: unlogged_table|unlogged",
        "connection: pg, table: t, row_security: true|Row-level security",
        "connection: pg, table: t, where: now() is not null|`now`",
        "connection: pg, table: t, where: 'id in (select id from a_view)'|`select`",
        "connection: pg, table: t, columns: {id: id + 0, v: v}|No key of `t`",
        "connection: pg, table: t, join: {table: t u, on: u.id = t.v + 1}, columns: [t.id, t.v]|each joined table",
      })
  void explainsWhyEveryRunIsFull(String source, String reasonPart) {
    job.setUpComparison("pg", "pg2");
    PG.execute(
        "create view a_view as select * from t",
        "create unlogged table unlogged_table (id int primary key, v int)");
    job.setJob(
        "compare", "source: {" + source + "}, target: {connection: pg2, table: t}, keys: [id]");
    job.assertFull(reasonPart);
    assertThat(job.runCommand("plan").assertExitStatus(0).out).contains("Every run is a full one.");
  }

  @Test
  void runsInFullAfterChangedJobOrManyChangesOrInterval() {
    job.setUpComparison("pg", "pg2");
    job.assertFull("first run");
    PG.execute("insert into t select seq, 0 from generate_series(101, 10200) seq");
    job.assertFull("full pass is cheaper");
    PG.execute("delete from t where id > 100");
    job.options = "{full_every: 1ms}";
    job.assertFull("job or a variable has changed");
    job.assertFull("`full_every`");
  }

  @Test
  void sharesOneSlotAmongTablesOfSuite() throws SQLException {
    for (TestDatabase database : List.of(PG, MARIA)) {
      Stream.of("a", "b", "c").forEach(table -> createTable(database, table, 10));
    }
    job.setJob("suite", "source: {connection: pg}, target: {connection: maria}");
    job.assertFull("first run");
    PG.execute("update a set v = 1 where id = 1");
    MARIA.execute("delete from b where id = 2");
    assertThat(job.assertIncremental().path("keys_read").asInt()).isEqualTo(2);
    MARIA.execute("truncate c");
    job.assertFull("1 of 3 tables were read in full. For `c`");
    job.assertIncremental();
    assertThat(countSlots(PG)).isEqualTo(1);
  }

  @Test
  void pollOfSuitePostponesTableThatIsAlwaysReadInFull() throws IOException {
    job.setUpComparison("pg", "pg2");
    Stream.of(PG, PG2).forEach(database -> database.execute("create table keyless (v int)"));
    job.setJob("suite", "source: {connection: pg}, target: {connection: pg2}");
    job.assertFull("replica identity");
    Stream.of(PG, PG2).forEach(database -> database.execute("delete from t where id = 1"));
    assertThat(job.needsRun()).isFalse();
    PG.execute("delete from t where id = 2");
    assertThat(job.needsRun()).isTrue();
    job.assertFull("1 of 2 tables");
    assertThat(job.needsRun()).isFalse();
    PG.execute("create table added (v int)");
    assertThat(job.needsRun()).isTrue();
  }

  /**
   * The full run divides these tables by addresses or by text ranges, and the state holds hashes of
   * the keys.
   */
  @Test
  void countsRowsOfLargeTableWithTextKey() {
    Stream.of(PG, PG2)
        .forEach(
            database ->
                database.execute(
                    "create table t as select md5(seq::text) id, seq v from generate_series(1, 150000) seq",
                    "alter table t add primary key (id)",
                    "analyze t"));
    job.setJob(
        "compare", "source: {connection: pg, table: t}, target: {connection: pg2, table: t}");
    job.assertFull("first run");
    Stream.of(PG, PG2)
        .forEach(
            database ->
                database.execute(
                    "update t set id = id || 'x' where v % 100 = 0",
                    "delete from t where v % 70 = 0"));
    PG.execute("delete from t where v < 4");
    job.assertIncremental();
  }

  @Test
  void followPrintsOnlyChangedResults() throws Exception {
    job.setUpComparison("pg", "maria");
    job.assertFull("first run");
    CapturedConsole output = CapturedConsole.createRedirected(job.environment);
    Thread follower =
        new Thread(
            () ->
                TieoutCommand.execute(
                    output.console,
                    "run",
                    job.directory.resolve("job.yaml").toString(),
                    "--follow",
                    "--format",
                    "jsonl"));
    follower.start();
    try {
      await().atMost(Duration.ofMinutes(1)).until(() -> output.getOut().contains("summary"));
      MARIA.execute(
          "begin", "update t set v = 1 where id = 5", "update t set v = 0 where id = 5", "commit");
      PG.execute("delete from t where id = 7");
      await().atMost(Duration.ofMinutes(1)).until(() -> output.getOut().lines().count() == 3);
    } finally {
      follower.interrupt();
      follower.join();
    }
    assertThat(output.getOut())
        .contains("\"op\":\"D\",\"key\":{\"id\":\"7\"}", "\"source_rows\":99");
  }
}
