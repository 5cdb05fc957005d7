package io.tieout.coordinator.notification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.coordinator.persistence.StoredJson;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.engine.dispatch.Interrupts;
import io.tieout.messaging.Environment;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The operator's notification endpoint. A job cannot configure one. */
final class Webhook {
  private static final String VARIABLE = "TIEOUT_WEBHOOK_URL";
  private static final String SIGNATURE = "HmacSHA256";
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final HttpRequest.Builder request;
  private final Optional<String> secret;

  private Webhook(String url, Optional<String> secret) {
    this.secret = secret;
    try {
      URI uri = URI.create(url);
      if (uri.getUserInfo() != null) {
        throw new UserErrorException(
            VARIABLE + " must not contain a user or password: use TIEOUT_WEBHOOK_SECRET.");
      }
      request =
          HttpRequest.newBuilder(uri).timeout(TIMEOUT).header("Content-Type", "application/json");
    } catch (IllegalArgumentException e) {
      // Its message quotes the URL, whose path is often a secret.
      throw new UserErrorException(VARIABLE + " must have the form https://host/path.");
    }
  }

  static Optional<Webhook> fromEnvironment() {
    return Environment.findVariable(VARIABLE)
        .map(url -> new Webhook(url, Environment.findVariable("TIEOUT_WEBHOOK_SECRET")));
  }

  /** Returns an error description, or empty on success. */
  Optional<String> send(StoredRun run) {
    byte[] body = StoredJson.write(buildBody(run)).getBytes(UTF_8);
    HttpRequest.Builder post = request.copy().POST(HttpRequest.BodyPublishers.ofByteArray(body));
    secret.ifPresent(key -> post.header("X-Tieout-Signature", "sha256=" + sign(key, body)));
    try {
      int status =
          http.sendAsync(post.build(), HttpResponse.BodyHandlers.discarding())
              .get(TIMEOUT.toSeconds(), TimeUnit.SECONDS)
              .statusCode();
      return status / 100 == 2 ? Optional.empty() : Optional.of("HTTP status " + status);
    } catch (ExecutionException | TimeoutException e) {
      return Optional.of(requireNonNullElse(e.getCause(), e).getClass().getSimpleName());
    } catch (InterruptedException e) {
      throw Interrupts.toCancellation();
    }
  }

  /** Includes no row data, which a failure's message and drill-down groups can contain. */
  private static ObjectNode buildBody(StoredRun run) {
    String outcome = requireNonNull(run.getOutcome()).getLabel();
    // Chat services interpret markup in `text`, so it includes only a plain name.
    String name = run.getName().matches(StoredRun.JOB_NAME) ? " of " + run.getName() : "";
    String suffix = run.getOutcome() == RunOutcome.FAILED ? " failed." : " found differences.";
    ObjectNode body =
        JsonNodeFactory.instance
            .objectNode()
            .put("text", "Tieout: run " + run.getId() + name + suffix)
            .put("id", run.getId())
            .put("name", run.getName())
            .put("outcome", outcome)
            .put("started_by", run.getStartedBy())
            .put("ended_at", String.valueOf(run.getEndTime()));
    JsonNode summary = run.getSummaryJson();
    if (summary != null) {
      ObjectNode counts = body.putObject("counts");
      summary
          .fields()
          .forEachRemaining(
              field -> {
                if (field.getValue().isIntegralNumber()) {
                  counts.set(field.getKey(), field.getValue());
                }
              });
    }
    Optional.ofNullable(run.parseSummary())
        .flatMap(RunSummary::findSuite)
        .ifPresent(suite -> addTables(body.putArray("tables"), suite));
    return body;
  }

  /** The tables that differ or failed, with no values and no error messages. */
  private static void addTables(ArrayNode tables, SuiteSummary suite) {
    suite.getSortedTables().stream()
        .filter(table -> !table.isMatch())
        .forEach(
            table ->
                tables
                    .addObject()
                    .put("table", table.name)
                    .put("outcome", table.outcome.getId())
                    .put("differences", table.countListed())
                    .put("structure_differences", table.structure.size()));
  }

  private static String sign(String key, byte[] body) {
    try {
      Mac mac = Mac.getInstance(SIGNATURE);
      mac.init(new SecretKeySpec(key.getBytes(UTF_8), SIGNATURE));
      return String.format("%064x", new BigInteger(1, mac.doFinal(body)));
    } catch (GeneralSecurityException e) {
      throw new AssertionError("Every JVM supports " + SIGNATURE, e);
    }
  }
}
