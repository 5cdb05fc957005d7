package io.tieout.integration.deployment;

import static io.tieout.integration.deployment.PackagedService.createWait;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.restassured.RestAssured;
import io.tieout.integration.command.Invocation;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import io.tieout.testbed.TestHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ServeIT {
  private final TestDatabase pg = PostgresServer.getShared().createDatabase();
  private final Path data = TestHost.createDirectory("serve").resolve("my data");
  private final String port = String.valueOf(TestHost.findFreePort());
  private final Map<String, String> environment = Map.of("TIEOUT_DATA", data.toString());
  private PackagedCommand server;

  @AfterEach
  void stopServer() throws Exception {
    List<ProcessHandle> children = server.process.children().collect(toList());
    server.process.destroy();
    server.awaitExitStatus();
    createWait().until(() -> children.stream().noneMatch(ProcessHandle::isAlive));
    assertThat(server.readOutput() + server.readStderr())
        .doesNotContain(TestDatabase.PASSWORD, "\tat ");
  }

  @Test
  void jobsRunsAndFollowedLogPersistAfterServerKill() throws Exception {
    pg.execute(
        "create table a as select id, id v from generate_series(1, 10) id",
        "create table b as select * from a where id < 10",
        "create table log as select 1 seq, 'I' op, 1 id, 'first' v");
    String compare = JobTexts.writeJobFile(JobTexts.buildComparison("erp", "a", "erp", "b"));
    String follow =
        JobTexts.writeJobFile(
            JobTexts.buildLoad("erp", "log", "erp", "h") + "\n  changes: {type: op, order: seq}");
    startServer();

    assertThat(
            runTieout("jobs", "submit", compare, "--schedule", "0 3 29 2 *")
                .assertExitStatus(0)
                .out)
        .contains("-02-29 03:00:00 UTC");
    runTieout("jobs", "submit", follow, "--follow").assertExitStatus(0);
    assertThat(runTieout("jobs", "run", "a").assertExitStatus(1).out).contains("DIFFERENT");
    String id = runTieout("runs", "submit", compare).assertExitStatus(0).out.strip();
    String result = runTieout("runs", "show", id, "--format", "jsonl").assertExitStatus(1).out;
    runTieout("runs", "cancel", id).assertRejected("had already ended: different");
    createWait().until(() -> runTieout("jobs").out.contains("loaded"));
    assertThat(RestAssured.get("http://127.0.0.1:" + port + "/q/metrics").asString())
        .containsPattern("tieout_rows_read_total\\{connection=\"erp\",} [1-9]")
        .containsPattern("tieout_bytes_read_total\\{connection=\"erp\",} [1-9]")
        .contains("tieout_task_seconds_count{connection=\"erp\",type=\"Apply\"");

    PackagedCommand second = new PackagedCommand("", environment, "serve", "--port", port);
    assertThat(second.awaitExitStatus()).isEqualTo(2);
    assertThat(second.readStderr()).contains("Another `tieout serve`");
    assertStateIsPrivateAndDurable();

    ProcessHandle child =
        server
            .process
            .children()
            .filter(element -> element.info().command().orElse("").endsWith("java"))
            .findFirst()
            .orElseThrow();
    server.process.destroyForcibly().waitFor();
    createWait().until(() -> child.info().command().isEmpty());
    runTieout("runs").assertRejected("start `tieout serve`");
    startServer();
    pg.execute("insert into log values (2, 'U', 1, 'second')");

    assertThat(runTieout("runs", "show", id, "--format", "jsonl").assertExitStatus(1).out)
        .isEqualTo(result)
        .contains("\"id\":\"10\"");
    assertThat(runTieout("jobs", "show", "a").assertExitStatus(0).out)
        .contains("table: b", "# Runs: 0 3 29 2 * UTC");
    createWait().until(() -> pg.countRows("h") == 2);
    assertThat(
            runTieout("runs", "--job", "log", "--format", "jsonl").assertExitStatus(0).out.lines())
        .hasSize(2)
        .allMatch(run -> run.contains("\"started_by\":\"schedule\""));
    runTieout("jobs", "delete", "a").assertExitStatus(0);
    runTieout("jobs", "show", "a").assertRejected("There is no stored job a.");
  }

  private void assertStateIsPrivateAndDurable() throws Exception {
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data.resolve("token"))))
        .isEqualTo("rw-------");
    String state =
        "jdbc:postgresql://localhost:"
            + Files.readAllLines(data.resolve("state/postmaster.pid")).get(3)
            + "/postgres";
    assertThatThrownBy(() -> DriverManager.getConnection(state, "postgres", "guess"))
        .hasMessageContaining("password");
    try (Connection connection =
            DriverManager.getConnection(
                state, "postgres", Files.readString(data.resolve("state-password")).strip());
        ResultSet settings =
            connection
                .createStatement()
                .executeQuery(
                    "select current_setting('fsync') || current_setting('synchronous_commit')")) {
      settings.next();
      assertThat(settings.getString(1)).isEqualTo("onon");
    }
  }

  private void startServer() throws Exception {
    server =
        new PackagedCommand(
            "",
            Map.of(
                "TIEOUT_DATA", data.toString(),
                "TIEOUT_CONNECTION_ERP_FILE", JobTexts.writeJobFile(pg.getUrl()),
                "JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1"),
            "serve",
            "--port",
            port);
    createWait().until(() -> server.readOutput().contains("Serving") || !server.process.isAlive());
    assertThat(server.readOutput())
        .as(server.readStderr())
        .contains("Serving http://127.0.0.1:" + port);
  }

  private Invocation runTieout(String... arguments) {
    return Invocation.runTieout(environment, arguments);
  }
}
