package io.tieout.integration.deployment;

import static io.tieout.integration.deployment.PackagedService.createWait;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.not;
import static org.hamcrest.Matchers.nullValue;

import io.restassured.response.ValidatableResponse;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobsIT {
  private final Deployment deployment = Deployment.SHARED;

  @Test
  void aStoredJobRunsOnRequestWithOtherVariables() {
    String job =
        deployment
            .createSmallJob("stored")
            .replace("table: stored}", "table: stored, where: 'id <> :skip'}");
    saveJob(Map.of("job", job + " # postgresql://me:old@db", "variables", Map.of("skip", "0")))
        .statusCode(201)
        .body("saved_by", equalTo("token"))
        .body("job", not(containsString("old@db")))
        .body("next_run_at", nullValue());

    deployment
        .createJobsRequest()
        .body(Map.of("id", "stored-1", "variables", Map.of("skip", "8")))
        .post("stored/runs")
        .then()
        .statusCode(201);

    deployment
        .awaitRunEnd("stored-1")
        .body("job", equalTo("stored"))
        .body("summary.only_in_target", equalTo(1));
    deployment
        .createJobsRequest()
        .get("stored")
        .then()
        .body("last_outcome", equalTo("different"))
        .body("variables.skip", equalTo("0"));
    deployment.createJobsRequest().delete("stored").then().statusCode(200);
    deployment.createJobsRequest().post("stored/runs").then().statusCode(404);
    deployment
        .createApiRequest()
        .get("?job=stored")
        .then()
        .body("id", equalTo(List.of("stored-1")));
  }

  @ParameterizedTest
  @CsvSource({
    "schedule, every day, five fields",
    "schedule, 61 * * * *, minute must be from 0 to 59",
    "schedule, 0 0 30 2 *, matches no future time",
    "time_zone, Europe/Berlin, requires `schedule`",
    "follow, true, `changes`"
  })
  void rejectsInvalidStoredJob(String field, String value, String message) {
    saveJob(Map.of("job", JobTexts.buildComparison("pg", "refused", "pg", "b"), field, value))
        .statusCode(400)
        .body("message", containsString(message));

    deployment.createJobsRequest().get("refused").then().statusCode(404);
  }

  @Test
  void webhookReceivesDifferingAndFailedRunsWithoutRowData() throws Exception {
    String job = deployment.createSmallJob("hooked");
    deployment.submitRun("hooked-same", job.replace("hooked_copy", "hooked"));
    deployment.awaitRunEnd("hooked-same");
    deployment.submitRun("hooked-differs", job);
    deployment.submitRun(WebhookListener.REJECTED_ONCE, job.replace("hooked_copy", "absent"));

    createWait()
        .until(() -> deployment.webhook.getCallsForRun(WebhookListener.REJECTED_ONCE).size() == 1);
    deployment.state.execute(
        "update run set notify_at = now() where notify_at is not null and id = '"
            + WebhookListener.REJECTED_ONCE
            + "'");
    createWait()
        .until(
            () ->
                deployment.state.countRows(
                        "run where name = 'hooked' and (ended_at is null or notify_at is not null)")
                    == 0);

    assertThat(deployment.webhook.getCallsForRun("hooked-same")).isEmpty();
    assertThat(deployment.webhook.getCallsForRun(WebhookListener.REJECTED_ONCE))
        .hasSize(2)
        .allSatisfy(
            call ->
                assertThat(call.body).contains("\"outcome\":\"failed\"").doesNotContain("absent"));
    assertThat(deployment.webhook.getCallsForRun("hooked-differs")).hasSize(1);
    WebhookListener.Call call = deployment.webhook.getCallsForRun("hooked-differs").get(0);
    assertThat(call.body).contains("\"outcome\":\"different\"", "\"different\":1");
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(WebhookListener.SECRET.getBytes(UTF_8), "HmacSHA256"));
    assertThat(new BigInteger(call.signature.replace("sha256=", ""), 16))
        .isEqualTo(new BigInteger(1, mac.doFinal(call.body.getBytes(UTF_8))));
  }

  @Test
  void oldRunsExpireWithTheirDifferences() throws Exception {
    String job = deployment.createSmallJob("aged");
    for (int days : List.of(89, 91)) {
      deployment.submitRun("aged-" + days, job);
      deployment.awaitRunEnd("aged-" + days);
      deployment.state.execute(
          "update run set ended_at = now() - interval '"
              + days
              + " days' where id = 'aged-"
              + days
              + "'");
    }

    createWait().until(() -> deployment.createApiRequest().get("aged-91").statusCode() == 404);

    assertThat(deployment.state.countRows("difference_batch where run_id = 'aged-91'")).isZero();
    deployment
        .createApiRequest()
        .get("aged-89/differences")
        .then()
        .body("differences.size()", equalTo(1));
  }

  private ValidatableResponse saveJob(Map<String, ?> body) {
    return deployment.createJobsRequest().body(body).post().then();
  }
}
