package io.tieout.integration.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import io.restassured.response.ValidatableResponse;
import io.tieout.testbed.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a submitted job cannot do, even on connections whose database users could. */
class ConfinementIT {
  private static final Deployment DEPLOYMENT = Deployment.SHARED;
  private static final String PRIVATE = "a-private-value";
  private static final Path OUTSIDE = TestHost.createDirectory("outside");
  private static final AtomicInteger RUNS = new AtomicInteger();

  @BeforeAll
  static void createProtectedObjects() throws IOException {
    DEPLOYMENT.pg.execute(
        "create table kept as select 1 id",
        "create sequence counter",
        "create function wipe() returns int language sql as 'delete from kept returning id'");
    DEPLOYMENT.maria.execute(
        "create table kept select 1 id",
        "create table kept_plainly engine = myisam select 1 id",
        "create sequence counter",
        "create function wipe() returns int deterministic begin delete from kept; return 1; end",
        "create function wipe_plainly() returns int deterministic begin delete from kept_plainly; return 1; end");
    Files.writeString(DEPLOYMENT.files.resolve("kept.csv"), "id\n1\n");
    Files.writeString(OUTSIDE.resolve("private.csv"), "id\n" + PRIVATE + "\n");
  }

  @AfterEach
  void assertNothingWrittenOrLeaked() throws Exception {
    assertThat(DEPLOYMENT.pg.countRows("kept")).isEqualTo(1);
    assertThat(DEPLOYMENT.pg.countRows("counter where is_called")).isZero();
    assertThat(DEPLOYMENT.pg.countRows("pg_largeobject_metadata")).isZero();
    assertThat(DEPLOYMENT.maria.countRows("kept, kept_plainly")).isEqualTo(1);
    assertThat(DEPLOYMENT.maria.countRows("counter where next_not_cached_value = 1")).isEqualTo(1);
    assertThat(OUTSIDE.toFile().list()).containsExactly("private.csv");
    for (PackagedService service : DEPLOYMENT.services) {
      assertThat(service.process.readOutput() + service.fetchMetrics()).doesNotContain(PRIVATE);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "pg | query: select wipe() id | read-only",
        "pg | query: select nextval('counter') id | read-only",
        "pg | query: with gone as (delete from kept returning id) select id from gone | data-modifying",
        "pg | query: select set_config('transaction_read_only', 'off', true) id | read-write",
        "pg | query: select 1 id; commit; delete from kept | single query",
        "maria | query: select wipe() id | READ ONLY",
        "maria | query: select wipe_plainly() id | READ ONLY",
        "maria | query: select nextval(counter) id | READ ONLY",
        "maria | query: select 1 id into outfile 'OUTSIDE/written' | syntax",
        "files | query: select file_read('OUTSIDE/private.csv', null) id | rights",
        "files | query: select * from csvread('OUTSIDE/private.csv') | rights",
        "files | query: select csvwrite('OUTSIDE/written', 'select 1') id | rights",
        "files | table: OUTSIDE/private.csv | private.csv",
        "files | table: ../NEIGHBOUR/private.csv | private.csv"
      })
  void aSourceCannotWriteOrLeaveItsConnection(String connection, String dataset, String refusal) {
    String source =
        dataset
            .replace("OUTSIDE", OUTSIDE.toString())
            .replace("NEIGHBOUR", OUTSIDE.getFileName().toString());

    run(buildComparisonJob(connection, source))
        .body("status", equalTo("FAILED"))
        .body("failure.message", containsString(refusal));
  }

  /** PostgreSQL lets a read-only transaction make these, so it matters that none is committed. */
  @Test
  void aLargeObjectIsRolledBack() {
    run(buildComparisonJob("pg", "query: select sign(lo_from_bytea(0, 'x')::int) id"))
        .body("outcome", equalTo("identical"));
  }

  @Test
  void theServersEnvironmentIsNotExpanded() {
    run(buildComparisonJob(
            "pg", "query: select length('${TIEOUT_TOKEN}${TIEOUT_BROKER_URL}') - 34 id"))
        .body("outcome", equalTo("identical"));
  }

  @Test
  void targetNameIsNotInterpretedAsSql() throws SQLException {
    run(JobTexts.buildLoad("pg", "kept", "pg", "'\"x (); drop table kept; --\"'"))
        .body("summary.inserted", equalTo(1));

    assertThat(DEPLOYMENT.pg.countRows("\"x (); drop table kept; --\"")).isEqualTo(1);
  }

  @Test
  void aTargetsFilterCannotWrite() {
    run(JobTexts.buildLoad("pg", "kept", "pg", "filtered"));

    run(JobTexts.buildLoad("pg", "kept", "pg", "filtered, where: 'wipe() is not null or id > 0'"))
        .body("failure.message", containsString("read-only"));
  }

  @Test
  void rejectsLoadsTableAsTarget() {
    for (String target :
        List.of("tieout_loads", "other, writer: upsert, history: {table: tieout_loads}")) {
      run(JobTexts.buildLoad("pg", "kept", "pg", target))
          .body("failure.message", containsString("Tieout's own"));
    }
  }

  @Test
  void rowsAppearInResponseButNotInLogsOrMetrics() {
    DEPLOYMENT.pg.execute(
        "create table twice as select '" + PRIVATE + "'::text id from generate_series(1, 2)");

    run(JobTexts.buildLoad("pg", "twice", "pg", "never"))
        .body("failure.message", containsString(PRIVATE));
    run(buildComparisonJob("pg", "query: select id::int from twice"))
        .body("failure.message", containsString(PRIVATE));
    run(JobTexts.buildComparison("pg", "twice", "pg", "kept"))
        .body("outcome", equalTo("different"));
  }

  private static String buildComparisonJob(String connection, String source) {
    return String.join(
        "\n",
        "name: confined",
        "compare:",
        "  source:",
        "    connection: " + connection,
        "    " + source,
        "  target: {connection: pg, table: kept}",
        "  keys: [id]");
  }

  private static ValidatableResponse run(String job) {
    String id = "confined-" + RUNS.incrementAndGet();
    DEPLOYMENT.submitRun(id, job).statusCode(201);
    return DEPLOYMENT.awaitRunEnd(id);
  }
}
