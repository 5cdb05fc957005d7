package io.tieout.integration.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.integration.command.Invocation;
import java.sql.Connection;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fault suite's scenarios of a coordinator that stops late in a comparison. */
class ResumeIT {
  private static final int ROWS = 320_000;
  private static final int LOCK = 4242;

  private final Deployment deployment = Deployment.SHARED;

  /** Reading the source's row {@code 7/8 * ROWS} blocks while an advisory lock is held. */
  @ParameterizedTest
  @CsvSource({"by_integer, n, true", "by_uuid, md5(n::text)::uuid, false"})
  @Timeout(value = 3, unit = TimeUnit.MINUTES)
  void aLateKillRereadsUnder15PercentOfTheRows(String table, String key, boolean hasKeyRanges)
      throws Exception {
    deployment.pg.execute(
        String.format(
            "create table %s as select %s id, n, 0 v from generate_series(1, %s) n",
            table, key, ROWS),
        String.format(
            "create table %1$s_copy as select id, n, (n %% 100000 = 1)::int v from %1$s", table),
        String.format(
            "alter table %1$s add primary key (id); alter table %1$s_copy add primary key (id); analyze %1$s, %1$s_copy",
            table));
    String job =
        String.format(
            "name: resumed%ncompare:%n  source: {connection: pg, table: %1$s, where: \"n <> %2$s or pg_advisory_xact_lock_shared(%3$s) is not null\"}%n"
                + "  target: {connection: pg, table: %1$s_copy}%n",
            table, ROWS * 7 / 8, LOCK);
    double start = countRowsRead();
    Invocation expected = FaultScenario.runOnServer(job).assertExitStatus(1);
    double uninterruptedRows = countRowsRead() - start;

    CompletableFuture<Invocation> resumed;
    try (Connection blocker = deployment.pg.connect();
        Statement statement = blocker.createStatement()) {
      statement.execute("select pg_advisory_lock(" + LOCK + ")");
      resumed = CompletableFuture.supplyAsync(() -> FaultScenario.runOnServer(job));
      PackagedService.createWait()
          .until(
              () ->
                  deployment.pg.countRows("pg_locks where not granted and locktype = 'advisory'")
                      > 0);
      if (hasKeyRanges) {
        String id = deployment.createApiRequest().get().path("[0].id");
        PackagedService.createWait()
            .until(
                () ->
                    deployment
                            .createApiRequest()
                            .get(id + "/partial.jsonl?attempt=1")
                            .asString()
                            .lines()
                            .count()
                        >= 3);
      }
      deployment.coordinator.process.kill();
    }
    deployment.coordinator.start();
    deployment.state.execute("update run set lease_until = now() where status = 'RUNNING'");
    Invocation result = resumed.get().assertExitStatus(1);

    assertThat(result.getLines())
        .hasSize(5)
        .containsExactlyInAnyOrderElementsOf(expected.getLines());
    assertThat(countRowsRead() - start - 2 * uninterruptedRows).isLessThan(0.15 * 2 * ROWS);
    PackagedService.createWait()
        .until(
            () ->
                deployment.state.countRows(
                        "checkpoint_segment where run_id in (select id from run where name = 'resumed')")
                    == 0);
  }

  @Test
  void aGracefulStopIsNotAFailedAttempt() throws Exception {
    String job = deployment.createSmallJob("restarted");
    try (Connection lock = deployment.lockTable("restarted")) {
      deployment.submitRun("restarted", job).statusCode(201);
      PackagedService.createWait().until(() -> deployment.countBlockedQueries() > 0);
      deployment.coordinator.process.terminate();
      // With four crashes before it, one more failed attempt would fail the run.
      deployment.state.execute("update run set attempt = attempt + 4 where id = 'restarted'");
    }
    deployment.coordinator.start();
    deployment.awaitAllReady();

    assertThat(deployment.awaitRunEnd("restarted").extract().<String>path("status"))
        .isEqualTo("FINISHED");
  }

  private double countRowsRead() {
    return deployment.extractor.sumMetric("tieout_rows_read_total");
  }
}
