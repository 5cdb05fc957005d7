package io.tieout.integration.incremental;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tieout.cli.local.FileIncrementalStore;
import io.tieout.cli.local.LocalEngine;
import io.tieout.connectors.ConnectionRegistry;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.integration.command.Invocation;
import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import io.tieout.testbed.TestHost;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs an incremental job from the command line, and checks each result against a full run's. Its
 * connections are {@code pg}, {@code pg2} and {@code maria}, whose databases are emptied after each
 * test.
 */
final class IncrementalFixture implements AfterEachCallback {
  static final TestDatabase PG = PostgresServer.getSharedWithLog().createDatabase();
  static final TestDatabase PG2 = PostgresServer.getSharedWithLog().createDatabase();
  static final TestDatabase MARIA = MariaDbServer.getSharedWithLog().createDatabase();

  final Path directory = TestHost.createDirectory("incremental");
  final Map<String, String> environment =
      new HashMap<>(
          Map.of(
              "TIEOUT_DATA",
              directory.toString(),
              "TIEOUT_CONNECTION_PG",
              PG.getUrl(),
              "TIEOUT_CONNECTION_PG2",
              PG2.getUrl(),
              "TIEOUT_CONNECTION_MARIA",
              MARIA.getUrl()));

  /** The value of the job's {@code incremental}. */
  String options = "true";

  private String section = "";
  private String fields = "";
  private Instant loadTime = Instant.parse("2022-01-01T00:00:00Z");

  static TestDatabase getDatabase(String connection) {
    return Map.of("pg", PG, "pg2", PG2, "maria", MARIA).get(connection);
  }

  /** Creates {@code name (id, v)} with the ids from 1 to {@code rowCount}. */
  static void createTable(TestDatabase database, String name, int rowCount) {
    String numbers =
        database.equals(MARIA)
            ? "seq_1_to_" + rowCount
            : "generate_series(1, " + rowCount + ") seq";
    database.execute(
        "create table " + name + " (id int primary key, v int)",
        "insert into " + name + " select seq, 0 from " + numbers);
  }

  /** {@code newFields} is the inside of the job's {@code newSection}, in YAML's flow style. */
  void setJob(String newSection, String newFields) {
    section = newSection;
    fields = newFields;
  }

  /** Creates the table {@code t} on both connections, and a job that compares them. */
  void setUpComparison(String source, String target) {
    createTable(getDatabase(source), "t", 100);
    createTable(getDatabase(target), "t", 100);
    setJob(
        "compare",
        String.format(
            "source: {connection: %s, table: t}, target: {connection: %s, table: t}",
            source, target));
  }

  Invocation runCommand(String command, String... arguments) {
    return runOnJobFile(command, "job.yaml", fields + ", incremental: " + options, arguments);
  }

  private Invocation runOnJobFile(
      String command, String fileName, String jobFields, String... arguments) {
    try {
      Path job =
          Files.writeString(
              directory.resolve(fileName), "name: test\n" + section + ": {" + jobFields + "}\n");
      return Invocation.runTieout(
          environment,
          Stream.concat(Stream.of(command, job.toString()), Stream.of(arguments))
              .toArray(String[]::new));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Polls the job as {@code --follow} does, with the text of its last command. */
  boolean needsRun() throws IOException {
    Job job = JobFile.parse(Files.readString(directory.resolve("job.yaml")), Map.of()).getJob();
    try (LocalEngine local = new LocalEngine(ConnectionRegistry.fromEnvironment(environment))) {
      return local
          .getEngine()
          .openIncremental(FileIncrementalStore.open(directory.resolve("incremental")))
          .needsRun(job);
    }
  }

  /** Returns the summary's {@code incremental}. */
  JsonNode assertIncremental() {
    JsonNode result = runAndVerify();
    assertThat(result.path("mode").asText()).as("the mode of %s", result).isEqualTo("incremental");
    return result;
  }

  void assertFull(String reasonPart) {
    JsonNode result = runAndVerify();
    assertThat(result.path("mode").asText())
        .as("the mode, expected for: %s", reasonPart)
        .isEqualTo("full");
    assertThat(result.path("reason").asText()).contains(reasonPart);
  }

  /**
   * A load's target must be {@code h}. The full load fills {@code expected_h}, which must end up
   * with the same rows.
   */
  JsonNode runAndVerify() {
    loadTime = loadTime.plus(Duration.ofDays(1));
    String[] arguments =
        section.equals("load")
            ? new String[] {"--format", "jsonl", "--as-of", loadTime.toString()}
            : new String[] {"--format", "jsonl"};
    Invocation actual = runCommand("run", arguments);
    assertThat(actual.status).as(actual.err).isLessThan(2);
    Invocation expected =
        runOnJobFile(
                "run",
                "full.yaml",
                fields.replaceAll("table: h\\b", "table: expected_h"),
                arguments)
            .assertExitStatus(actual.status);
    assertThat(listResultLines(actual)).containsExactlyElementsOf(listResultLines(expected));
    List<JsonNode> lines = actual.getLines();
    return lines.get(lines.size() - 1).path("summary").path("incremental");
  }

  /** Asserts that the targets of both loads have the same {@code columns}. */
  static void assertSameHistory(TestDatabase database, String columns) throws SQLException {
    assertThat(database.queryRows("select " + columns + " from h"))
        .containsExactlyInAnyOrderElementsOf(
            database.queryRows("select " + columns + " from expected_h"));
  }

  private static List<String> listResultLines(Invocation result) {
    List<JsonNode> lines = result.getLines();
    lines.stream()
        .filter(line -> line.has("summary"))
        .forEach(line -> ((ObjectNode) line.get("summary")).remove(List.of("incremental", "ddl")));
    return lines.stream().map(JsonNode::toString).sorted().collect(toList());
  }

  static long countSlots(TestDatabase database) throws SQLException {
    return database.countRows("pg_replication_slots where database = current_database()");
  }

  @Override
  public void afterEach(ExtensionContext context) throws SQLException {
    for (TestDatabase database : List.of(PG, PG2)) {
      database.execute(
          "select pg_drop_replication_slot(slot_name) from pg_replication_slots where database = current_database()",
          "drop schema public cascade",
          "create schema public",
          "grant usage on schema public to public");
      database
          .queryRows("select pubname from pg_publication")
          .forEach(name -> database.execute("drop publication " + name));
    }
    MARIA.execute("drop database " + MARIA.getName(), "create database " + MARIA.getName());
  }
}
