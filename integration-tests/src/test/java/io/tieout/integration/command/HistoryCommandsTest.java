package io.tieout.integration.command;

import static io.tieout.integration.command.Invocation.runTieout;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code history}, {@code undo} and {@code adopt} on the command line. */
class HistoryCommandsTest {
  private static final String JOB =
      "{name: orders, load: {source: {connection: db, table: orders}, keys: [id], event_time: updated_at, target: {connection: db, table: snapshot}}}";

  @TempDir Path directory;
  private TestDatabase database;

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void adoptedDbtSnapshotKeepsItsColumnsFilled(String engine) throws Exception {
    createDatabase(engine);
    String time = engine.equals("postgresql") ? "timestamp" : "datetime";
    database.execute(
        String.format(
            "create table snapshot (id int, status varchar(9), updated_at %1$s, dbt_scd_id varchar(32) unique, dbt_updated_at %1$s, dbt_valid_from %1$s, dbt_valid_to %1$s)",
            time),
        "insert into snapshot values (1, 'new', '2022-01-01', 'a', '2022-01-01', '2022-01-01', '2022-01-03'), (1, 'paid', '2022-01-03', 'b', '2022-01-03', '2022-01-03', null),"
            + " (2, 'new', '2022-01-01', 'c', '2022-01-01', '2022-01-01', '2022-01-04'), (3, 'new', '2022-01-02', 'd', '2022-01-02', '2022-01-02', null),"
            + " (3, 'twin', '2022-01-02', 'e', '2022-01-02', '2022-01-02', null)",
        "insert into orders values (1, 'sent', '2022-01-06'), (2, 'back', '2022-01-07'), (3, 'new', '2022-01-02')");
    run("run").assertRejected("tieout adopt");
    run("adopt").assertRejected("where id = 3, more than one version is current");
    database.execute("delete from snapshot where status = 'twin'");
    assertThat(run("adopt", "--dry-run").assertExitStatus(0).out)
        .contains("key_hash", "would adopt 4 versions");
    assertThat(run("adopt").assertExitStatus(0).out).contains("ADOPTED: 4 versions");
    run("adopt").assertRejected("already keeps its history");
    run("undo").assertRejected("took over the table");

    assertThat(run("run", "--as-of", "2022-01-10", "--format", "jsonl").assertExitStatus(0).out)
        .contains("\"inserted\":1,\"updated\":1,\"deleted\":0,\"unchanged\":1");
    database.execute("update orders set status = 'paid' where id = 3");
    runJob(JOB.replace("event_time: updated_at", "track: [status]"), "run", "--as-of", "2022-01-12")
        .assertExitStatus(0);
    assertThat(
            database.queryRows(
                "select id, status, change_type, extract(day from dbt_valid_from), extract(day from dbt_valid_to) from snapshot"
                    + " where dbt_scd_id is not null and dbt_updated_at = dbt_valid_from order by id, dbt_valid_from"))
        .containsExactly(
            "1 new I 1 3",
            "1 paid U 3 6",
            "1 sent U 6 null",
            "2 new I 1 4",
            "2 back I 7 null",
            "3 new I 2 12",
            "3 paid U 12 null");
    assertThat(run("history", "--check").assertExitStatus(0).out)
        .contains("no problem in 7 versions");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgresql", "mariadb"})
  void historyListsChangesAndRunsAndFindsHandEdits(String engine) throws Exception {
    createDatabase(engine);
    database.execute(
        "insert into orders values (1, 'new', '2022-01-01'), (2, 'new', '2022-01-01'), (3, 'new', '2022-01-01'), (5, 'new', '2022-01-01')");
    run("run", "--as-of", "2022-01-02").assertExitStatus(0);
    database.execute(
        "update orders set status = 'paid', updated_at = '2022-01-03' where id = 1",
        "update orders set id = 4, updated_at = '2022-01-04' where id = 2");
    run("run", "--as-of", "2022-01-05").assertExitStatus(0);

    assertThat(
            run("history", "--from", "2022-01-01", "--to", "2022-01-05", "--format", "jsonl")
                .assertExitStatus(0)
                .getLines())
        .extracting(
            line ->
                line.get("change_time").asText().substring(8, 10)
                    + " "
                    + line.get("change_type").asText()
                    + " "
                    + line.get("id").asText()
                    + " "
                    + line.get("status").asText())
        .containsExactly("03 B 1 new", "03 U 1 paid", "04 I 4 new", "05 D 2 new");
    assertThat(run("history", "--runs", "--format", "jsonl").getLines())
        .extracting(line -> line.get("state").asText())
        .containsExactly("can be undone", "applied");
    assertThat(run("undo", "--dry-run").assertExitStatus(0).out)
        .contains("paid", "would change 4 rows");
    run("run", "--backfill").assertRejected("--as-of");

    database.execute(
        "update snapshot set valid_to = '2022-01-09' where id = 3",
        "update snapshot set status = 'edit' where id = 4",
        "update snapshot set valid_to = '2022-01-04' where id = 1 and status = 'new'",
        "update snapshot set id = 6 where id = 5");
    assertThat(run("history", "--check", "--format", "jsonl").assertExitStatus(1).getLines())
        .extracting(line -> line.get("id").asText() + " " + line.get("problem").asText())
        .containsExactlyInAnyOrder(
            "1 overlaps an earlier version",
            "3 current, but has an end",
            "4 wrong row hash",
            "6 wrong key hash");
  }

  private void createDatabase(String engine) {
    boolean isPostgres = engine.equals("postgresql");
    database =
        isPostgres
            ? PostgresServer.getShared().createDatabase()
            : MariaDbServer.getShared().createDatabase();
    database.execute(
        "create table orders (id int primary key, status varchar(9), updated_at "
            + (isPostgres ? "timestamp" : "datetime")
            + ")");
  }

  private Invocation run(String command, String... options) throws IOException {
    return runJob(JOB, command, options);
  }

  private Invocation runJob(String job, String command, String... options) throws IOException {
    Path file = Files.writeString(directory.resolve("job.yaml"), job);
    return runTieout(
        Map.of("TIEOUT_CONNECTION_DB", database.getUrl()),
        Stream.concat(Stream.of(command, file.toString()), Stream.of(options))
            .toArray(String[]::new));
  }
}
