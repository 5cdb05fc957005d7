package io.tieout.integration.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.notNullValue;
import static org.hamcrest.Matchers.nullValue;

import io.restassured.response.ValidatableResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The versions, names and baselines of stored jobs. */
class StoredJobIT {
  private final Deployment deployment = Deployment.SHARED;

  @Test
  void marksChangedDifferencesAgainstRunWithSameVariables() {
    String job =
        deployment
            .createSmallJob("baseline")
            .replace("table: baseline}", "table: baseline, where: 'id <> :skip'}");
    post("", Map.of("job", job, "variables", Map.of("skip", "0"))).statusCode(201);
    runJob("baseline", "baseline-1", Map.of()).body("previous_run", nullValue());
    runJob("baseline", "baseline-other", Map.of("skip", "7")).body("previous_run", nullValue());
    runJob("baseline", "baseline-2", Map.of())
        .body("previous_run", equalTo("baseline-1"))
        .body("new_differences", equalTo(0));

    deployment.pg.execute(
        "update baseline_copy set v = 1000000 where id = 7",
        "insert into baseline_copy values (9, 18)");
    runJob("baseline", "baseline-3", Map.of()).body("new_differences", equalTo(2));

    // As in a run of release 0.1, whose identities omit the values.
    deployment.state.execute("update run set variables_hash = null where id = 'baseline-3'");
    deployment.pg.execute("insert into baseline_copy values (9, 18)");
    runJob("baseline", "baseline-4", Map.of())
        .body("previous_run", equalTo("baseline-3"))
        .body("new_differences", equalTo(1));
  }

  @Test
  void pausesRenamesAndRejectsStaleVersion() {
    String job = deployment.createSmallJob("versioned");
    post("", Map.of("job", job, "schedule", "0 0 1 1 *", "version", 0))
        .statusCode(201)
        .body("version", equalTo(1));
    post("", Map.of("job", job, "version", 0)).statusCode(409);
    post("versioned/pause", Map.of())
        .body("paused", equalTo(true))
        .body("next_run_at", nullValue());
    post("", Map.of("job", job, "schedule", "0 0 2 1 *", "version", 1))
        .statusCode(200)
        .body("next_run_at", nullValue());
    post("", Map.of("job", job, "version", 1))
        .statusCode(409)
        .body("message", containsString("has version 2"));
    runJob("versioned", "versioned-1", Map.of());
    post("", Map.of("job", job.replace("name: versioned", "name: occupied")));

    post("versioned/rename", Map.of("name", "occupied")).statusCode(409);
    post("versioned/rename", Map.of("name", "a: b")).statusCode(400);
    post("versioned/rename", Map.of("name", "renamed"))
        .statusCode(200)
        .body("job", containsString("name: renamed"))
        .body("last_run", equalTo("versioned-1"))
        .body("paused", equalTo(true));

    deployment.createJobsRequest().get("versioned").then().statusCode(404);
    post("renamed/resume", Map.of()).body("next_run_at", notNullValue());
    runJob("renamed", "versioned-2", Map.of()).body("previous_run", equalTo("versioned-1"));
    List.of("renamed", "occupied").forEach(name -> deployment.createJobsRequest().delete(name));
  }

  @Test
  void servesEveryFormatOfRunWithAirflowId() {
    String id = "scheduled__2022-06-30T00:00:00+00:00";
    deployment.submitRun(id, deployment.createSmallJob("formats")).statusCode(201);
    deployment.awaitRunEnd(id).body("id", equalTo(id));

    Map.of(
            "table",
            "DIFFERENT",
            "html",
            "<mark>",
            "csv",
            "U,target",
            "jsonl",
            "\"summary\"",
            "junit",
            "<failure",
            "sql",
            "commit;")
        .forEach(
            (format, expected) ->
                assertThat(
                        deployment
                            .createApiRequest()
                            .urlEncodingEnabled(false)
                            .get(id + "/report/" + format)
                            .then()
                            .statusCode(200)
                            .extract()
                            .asString())
                    .contains(expected));
    deployment.createApiRequest().get(id + "/report/pdf").then().statusCode(404);
  }

  private ValidatableResponse post(String path, Map<String, ?> body) {
    return deployment.createJobsRequest().body(body).post(path).then();
  }

  private ValidatableResponse runJob(String job, String id, Map<String, String> variables) {
    post(job + "/runs", Map.of("id", id, "variables", variables)).statusCode(201);
    return deployment.awaitRunEnd(id);
  }
}
