package io.tieout.integration.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasItem;

import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.integration.command.Invocation;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Incremental jobs on the packaged services. */
class IncrementalIT {
  private final Deployment deployment = Deployment.SHARED;

  private void createTables(String table) {
    deployment.pg.execute(
        "create table " + table + " (id int primary key, v int)",
        "insert into " + table + " select seq, 0 from generate_series(1, 20000) seq");
    deployment.maria.execute(
        "create table " + table + " (id int primary key, v int)",
        "insert into " + table + " select seq, 0 from seq_1_to_20000");
  }

  private static JsonNode runJob(String job, int expectedStatus, String expectedMode) {
    List<JsonNode> lines =
        FaultScenario.runOnServer(job).assertExitStatus(expectedStatus).getLines();
    JsonNode summary = lines.get(lines.size() - 1).path("summary");
    assertThat(summary.path("incremental").path("mode").asText())
        .as("%s", summary)
        .isEqualTo(expectedMode);
    return summary;
  }

  private Invocation resetJob(String job) {
    return Invocation.runTieout(
            Map.of("TIEOUT_TOKEN", Deployment.TOKEN),
            "reset",
            JobTexts.writeJobFile(job),
            "--server",
            deployment.coordinator.url)
        .assertExitStatus(0);
  }

  private long countSlots(String job) throws SQLException {
    return deployment.pg.countRows(
        "pg_replication_slots where slot_name like 'tieout_" + job + "_%'");
  }

  @Test
  void comparesChangedKeysAndResets() throws SQLException {
    createTables("inc_changed");
    String job =
        JobTexts.buildComparison("pg", "inc_changed", "maria", "inc_changed")
            + "\n  incremental: true";
    runJob(job, 0, "full");
    deployment.pg.execute(
        "update inc_changed set v = 1 where id in (1, 2)", "delete from inc_changed where id = 3");
    deployment.maria.execute("update inc_changed set v = 1 where id = 1");
    assertThat(runJob(job, 1, "incremental").toString())
        .contains(
            "\"source_rows\":19999,\"target_rows\":20000,\"identical\":19998,\"different\":1",
            "\"keys_read\":3");
    deployment.maria.execute(
        "set binlog_format = statement", "delete from inc_changed where id = 3");
    assertThat(runJob(job, 1, "full").path("only_in_target").asInt()).isZero();
    assertThat(resetJob(job).out)
        .contains("Dropped the replication slot", "Deleted the job's stored state.");
    assertThat(countSlots("inc_changed")).isZero();
  }

  @Test
  void loadsChangedKeys() throws SQLException {
    createTables("inc_loaded");
    String job =
        JobTexts.buildLoad("maria", "inc_loaded", "pg", "inc_history") + "\n  incremental: true";
    runJob(job, 0, "full");
    deployment.maria.execute(
        "update inc_loaded set v = 1 where id = 1",
        "delete from inc_loaded where id = 2",
        "insert into inc_loaded values (0, 0)");
    assertThat(runJob(job, 0, "incremental").toString())
        .contains("\"inserted\":1,\"updated\":1,\"deleted\":1,\"unchanged\":19998");
    assertThat(runJob(job, 0, "incremental").path("unchanged").asInt()).isEqualTo(20000);
    resetJob(job);
    assertThat(countSlots("inc_loaded")).isZero();
  }

  @Test
  void followedJobStoresRunsOnlyForChangedResults() throws SQLException {
    createTables("inc_followed");
    String job =
        JobTexts.buildComparison("pg", "inc_followed", "maria", "inc_followed")
            + "\n  incremental: true";
    deployment
        .createJobsRequest()
        .body(Map.of("job", job, "follow", true))
        .post()
        .then()
        .statusCode(201);
    awaitField("last_outcome", "identical"::equals);
    deployment.pg.execute("update inc_followed set v = 0 where id = 1");
    Instant writeTime = Instant.now();
    awaitField("incremental.verified_up_to", time -> Instant.parse(time).isAfter(writeTime));
    assertThat(deployment.state.countRows("run where job = 'inc_followed'")).isEqualTo(1);

    deployment.maria.execute("update inc_followed set v = 1 where id = 7");
    awaitField("last_outcome", "different"::equals);
    deployment
        .createApiRequest()
        .get("?job=inc_followed")
        .then()
        .body("summary.incremental.mode", equalTo(List.of("incremental", "full")));
    deployment
        .createApiRequest()
        .basePath("/api/incremental")
        .get()
        .then()
        .body("name", hasItem("inc_followed"))
        .body("open_differences", hasItem(1));
    deployment
        .createApiRequest()
        .basePath("/api/incremental")
        .body(Map.of("job", job.replace("incremental: true", "")))
        .post("poll")
        .then()
        .statusCode(400)
        .body("message", containsString("`incremental`"));
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                deployment
                    .coordinator
                    .fetchMetrics()
                    .contains("tieout_job_open_differences{job_name=\"inc_followed\",} 1.0"));

    deployment.createJobsRequest().delete("inc_followed").then().statusCode(200);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                countSlots("inc_followed")
                        + deployment.state.countRows("incremental_state where job = 'inc_followed'")
                    == 0);
  }

  @Test
  void dropsSlotThatExceedsLimitBetweenRuns() throws SQLException {
    createTables("inc_limited");
    String job =
        JobTexts.buildComparison("pg", "inc_limited", "maria", "inc_limited")
            + "\n  incremental: {max_wal: 4MB}";
    runJob(job, 0, "full");
    assertThat(countSlots("inc_limited")).isEqualTo(1);
    deployment.pg.execute("select pg_logical_emit_message(true, 'test', repeat('x', 5000000))");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              deployment.state.execute("update incremental_state set check_at = now()");
              return countSlots("inc_limited") == 0;
            });
    resetJob(job);
  }

  private void awaitField(String path, Predicate<String> condition) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                Optional.<String>ofNullable(
                        deployment.createJobsRequest().get("inc_followed").path(path))
                    .filter(condition)
                    .isPresent());
  }
}
