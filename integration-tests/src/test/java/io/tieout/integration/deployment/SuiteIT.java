package io.tieout.integration.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.nullValue;

import io.restassured.response.ValidatableResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SuiteIT {
  private final Deployment deployment = Deployment.SHARED;

  @Test
  void aStoredSuiteReportsNewDifferencesInTheWebhookAndMetrics() {
    String job =
        createSuite(
            "stored_suite",
            "structure: true, accept: [{table: orders, key: {id: 3}, source: {}, reason: 'Test <order>'}]");
    deployment.createJobsRequest().body(Map.of("job", job)).post().then().statusCode(201);
    runStoredSuite("suite-1")
        .body("outcome", equalTo("different"))
        .body("summary.accepted", equalTo(1));
    deployment.pg.execute("update stored_suite_b.orders set amount = 0 where id = 1");
    runStoredSuite("suite-2").body("new_differences", equalTo(1));

    deployment
        .createApiRequest()
        .get("suite-2/differences?table=orders&column=amount")
        .then()
        .body("differences.size()", equalTo(2));
    PackagedService.createWait()
        .untilAsserted(
            () ->
                assertThat(deployment.webhook.getCallsForRun("suite-2"))
                    .singleElement()
                    .extracting(call -> call.body)
                    .asString()
                    .contains(
                        "\"tables_different\":2",
                        "{\"table\":\"orders\",\"outcome\":\"different\",\"differences\":2,\"structure_differences\":1}"));
    assertThat(deployment.coordinator.fetchMetrics())
        .contains("tieout_tables_total{job_name=\"stored_suite\",outcome=\"different\",} 4.0");
    deployment.createJobsRequest().delete("stored_suite").then().statusCode(200);
  }

  @Test
  void aSuiteWithAFailedTablePrintsTheSameOnAServerAsLocally() throws Exception {
    String job = createSuite("failed_suite", "tables: {notes: {source: {where: nope > 0}}}");
    PackagedCommand local = PackagedCommand.run(job, deployment.connections);
    PackagedCommand remote =
        PackagedCommand.run(
            job, Map.of("TIEOUT_TOKEN", Deployment.TOKEN), "--server", deployment.coordinator.url);

    assertThat(remote.awaitExitStatus()).isEqualTo(local.awaitExitStatus()).isEqualTo(2);
    assertThat(remote.readSortedLines()).hasSize(7).isEqualTo(local.readSortedLines());
    assertThat(remote.readStderr())
        .contains("Cannot compare `notes`")
        .isEqualTo(local.readStderr());
    deployment.submitRun("suite-failed", job).statusCode(201);
    deployment
        .awaitRunEnd("suite-failed")
        .body("status", equalTo("FAILED"))
        .body("summary", nullValue())
        .body("failure.message", containsString("`notes`"));
  }

  private String createSuite(String name, String fields) {
    for (String schema : List.of(name + "_a", name + "_b")) {
      deployment.pg.execute(
          "create schema " + schema,
          "set search_path = " + schema,
          "create table customer (id int primary key, name text)",
          "create table orders (id int primary key, amount numeric not null)",
          "create table notes (id int)",
          "insert into customer values (1, 'a')",
          "insert into orders values (1, 10), (2, 20), (3, 30)");
    }
    deployment.pg.execute(
        "set search_path = " + name + "_b",
        "update customer set name = '<b>'",
        "update orders set amount = 21 where id = 2",
        "delete from orders where id = 3",
        "alter table orders alter amount drop not null",
        "create table extra (id int)");
    return String.format(
        "{name: %1$s, suite: {source: {connection: pg, schema: %1$s_a}, target: {connection: pg, schema: %1$s_b}, %2$s}}",
        name, fields);
  }

  private ValidatableResponse runStoredSuite(String id) {
    deployment
        .createJobsRequest()
        .body(Map.of("id", id))
        .post("stored_suite/runs")
        .then()
        .statusCode(201);
    return deployment.awaitRunEnd(id);
  }
}
