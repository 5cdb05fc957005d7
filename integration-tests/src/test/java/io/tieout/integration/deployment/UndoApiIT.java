package io.tieout.integration.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.contains;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import io.restassured.response.ValidatableResponse;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UndoApiIT {
  private final Deployment deployment = Deployment.SHARED;

  @Test
  void loadIsPreviewedAndUndoneThroughItsRun() throws Exception {
    String job = JobTexts.buildLoad("pg", "undo_source", "maria", "undo_history");
    deployment.pg.execute(
        "create table undo_source (id int primary key, v int)",
        "insert into undo_source values (1, 1)");
    startRun("", Map.of("job", job, "id", "undo-first", "as_of", "2022-01-05"));
    deployment.pg.execute("update undo_source set v = 2");
    startRun("", Map.of("job", job, "id", "undo-late", "as_of", "2022-01-03", "backfill", true))
        .body("summary.inserted", equalTo(1));

    deployment
        .createApiRequest()
        .get("undo-late/target-runs")
        .then()
        .body("kind", contains("backfill", "snapshot"))
        .body("can_undo", contains(true, false));
    startRun("undo-first/undo", Map.of("id", "undo-refused"))
        .body("failure.message", containsString("undo-late"));
    startRun("undo-late/undo", Map.of("id", "undo-preview", "dry_run", true))
        .body("outcome", equalTo("previewed"))
        .body("summary.deleted", equalTo(1));
    assertThat(deployment.maria.countRows("undo_history")).isEqualTo(2);
    startRun("undo-preview/undo", Map.of("id", "undo-applied")).body("summary.undo", equalTo(true));

    assertThat(deployment.maria.queryRows("select v, change_type from undo_history"))
        .containsExactly("1 I");
    deployment
        .createApiRequest()
        .get("undo-late/target-runs")
        .then()
        .body("undone", contains(false, true, false));
    deployment.createApiRequest().body("{}").post("undo-applied/undo").then().statusCode(409);
  }

  private ValidatableResponse startRun(String path, Map<String, Object> body) {
    return deployment.awaitRunEnd(
        deployment
            .createApiRequest()
            .body(body)
            .post(path)
            .then()
            .statusCode(201)
            .extract()
            .path("id"));
  }
}
