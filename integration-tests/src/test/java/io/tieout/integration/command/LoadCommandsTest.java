package io.tieout.integration.command;

import static io.tieout.integration.command.Invocation.runTieout;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code run}, {@code history}, {@code plan} and {@code init} on loads. */
class LoadCommandsTest {
  private final TestDatabase database = PostgresServer.getShared().createDatabase();
  private final Map<String, String> environment =
      Map.of(
          "TIEOUT_CONNECTION_DB",
          database.getUrl(),
          "SOURCE_URL",
          database.getUrl(),
          "TARGET_URL",
          database.getUrl());

  @TempDir Path directory;

  @Test
  void initWritesALoadWhoseHistoryCanBeRead() throws IOException {
    database.execute(
        "create table deal (id int primary key, stage text)",
        "insert into deal values (1, 'open'), (2, 'open')");
    String text =
        runTieout("init", "--load", database.getUrl(), "deal", database.getUrl(), "deals")
            .assertExitStatus(0)
            .out;
    assertThat(text).contains("name: FG_BATCH_");
    String job = writeJobFile(text);
    assertThat(runTieout(environment, "plan", job).assertExitStatus(0).out)
        .contains("create table", "unique index");
    runTieout(environment, "run", job, "--as-of", "2022-01-01").assertExitStatus(0);
    database.execute("update deal set stage = 'won' where id = 1", "delete from deal where id = 2");
    assertThat(
            runTieout(environment, "run", job, "--dry-run", "--format", "jsonl")
                .assertExitStatus(0)
                .getDifferences())
        .containsExactlyInAnyOrder("U 1", "D 2");
    runTieout(environment, "run", job, "--as-of", "2022-02-01T01:00+01:00").assertExitStatus(0);

    assertThat(readHistory(job, "--key", "1"))
        .containsExactly("1 open 2022-02-01T00:00:00Z", "1 won null");
    assertThat(readHistory(job, "--as-of", "2022-01-31"))
        .containsExactly("1 open 2022-02-01T00:00:00Z", "2 open 2022-02-01T00:00:00Z");
    assertThat(readHistory(job, "--as-of", "2022-02-01")).containsExactly("1 won null");
    runTieout(environment, "run", job, "--as-of", "last week")
        .assertRejected("--as-of takes a time");
    runTieout(environment, "run", job, "--follow").assertRejected("`changes`");
  }

  @Test
  void rejectsAFarFutureTimeWithoutAllowFuture() throws IOException {
    database.execute("create table s as select 1 id");
    String job =
        writeJobFile(
            "name: n\nload: {source: {connection: db, table: s}, keys: [id], target: {connection: db, table: h}}");
    runTieout(environment, "run", job, "--as-of", "2202-01-11")
        .assertRejected("2202-01-11", "--allow-future");
    runTieout(
            environment,
            "run",
            job,
            "--as-of",
            Instant.ofEpochSecond(Instant.now().getEpochSecond() + 23 * 3600).toString())
        .assertExitStatus(0);
    runTieout(environment, "run", job, "--as-of", "2202-01-11", "--allow-future")
        .assertExitStatus(0);
    database.execute("insert into s values (2)");
    runTieout(environment, "run", job).assertRejected("its last run was at 2202-01-11");

    runTieout(environment, "undo", job).assertExitStatus(0);
    runTieout(environment, "undo", job).assertExitStatus(0);
    runTieout(environment, "run", job).assertExitStatus(0);
  }

  @Test
  void followAppliesEachCommitToTheLog() throws IOException, InterruptedException, SQLException {
    database.execute(
        "create table log (n int primary key, op text, id int)",
        "insert into log values (0, 'I', 0), (1, 'I', 1)");
    String job =
        writeJobFile(
            "name: n\nload: {source: {connection: db, table: log}, keys: [id], changes: {type: op, order: n},"
                + " target: {connection: db, table: mirror, writer: upsert}}");
    Thread follower = new Thread(() -> runTieout(environment, "run", job, "--follow"));
    follower.start();
    try {
      await()
          .ignoreExceptions()
          .atMost(Duration.ofMinutes(1))
          .until(() -> database.countRows("mirror") == 2);
      database.execute("insert into log values (3, 'I', 3), (4, 'I', 4), (5, 'X', 1)");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> database.countRows("mirror where id > 1") == 2);
      database.execute("insert into log values (2, 'I', 2)");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> database.countRows("mirror where id = 2") == 1);
      assertThat(database.countRows("mirror")).isEqualTo(4);
    } finally {
      follower.interrupt();
      follower.join();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "writer: scd3 | Did you mean `scd2`?",
        "truncate: true | `truncate` requires the writer `upsert` or `insert`",
        "history: {table: log} | requires the writer `upsert` or `update`",
        "max_deletes: half | a percentage such as 10%",
        "open_end: never | a date such as 9999-12-31",
        "writer: upsert, truncate: true, deletes: ignore | needs a full snapshot"
      })
  void targetErrorIncludesLine(String fields, String message) throws IOException {
    String job =
        "name: n\nload:\n  source: {connection: db, table: s}\n  target: {connection: db, table: t, "
            + fields
            + "}";
    runTieout(environment, "run", writeJobFile(job)).assertRejected("job.yaml:4: ", message);
  }

  private List<String> readHistory(String job, String option, String value) {
    return runTieout(environment, "history", job, option, value, "--format", "jsonl")
        .assertExitStatus(0)
        .getLines()
        .stream()
        .map(
            row ->
                row.get("id").asText()
                    + " "
                    + row.get("stage").asText()
                    + " "
                    + row.get("valid_to").asText())
        .collect(toList());
  }

  private String writeJobFile(String job) throws IOException {
    return Files.writeString(directory.resolve("job.yaml"), job).toString();
  }
}
