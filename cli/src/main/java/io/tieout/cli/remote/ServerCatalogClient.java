package io.tieout.cli.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.repair.RepairResult;
import io.tieout.core.repair.TableChanges;
import io.tieout.engine.dispatch.Interrupts;
import io.tieout.reports.Report;
import io.tieout.reports.ReportContext;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A server's stored jobs and runs, in the JSON of its API. */
public final class ServerCatalogClient {
  private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(10);

  private final ApiClient server;

  public ServerCatalogClient(ApiClient server) {
    this.server = server;
  }

  public JsonNode listJobs() {
    return callWithRetry(() -> server.get("jobs"));
  }

  public JsonNode getJob(String name) {
    return callWithRetry(() -> server.get("jobs/" + ApiClient.encode(name)));
  }

  public JsonNode saveJob(
      String job,
      Map<String, String> variables,
      @Nullable String schedule,
      @Nullable String timeZone,
      boolean follow,
      @Nullable Long expectedVersion) {
    ObjectNode body =
        toJobBody(job, variables)
            .put("schedule", schedule)
            .put("time_zone", timeZone)
            .put("follow", follow)
            .put("version", expectedVersion);
    return callWithRetry(() -> server.post("jobs", body));
  }

  public JsonNode setJobPaused(String name, boolean paused) {
    String path = "jobs/" + ApiClient.encode(name) + (paused ? "/pause" : "/resume");
    return callWithRetry(() -> server.post(path, ApiClient.JSON.createObjectNode()));
  }

  public JsonNode renameJob(String name, String newName) {
    return callWithRetry(
        () ->
            server.post(
                "jobs/" + ApiClient.encode(name) + "/rename",
                ApiClient.JSON.createObjectNode().put("name", newName)));
  }

  public JsonNode deleteJob(String name) {
    return callWithRetry(() -> server.delete("jobs/" + ApiClient.encode(name)));
  }

  /**
   * Polls an incremental job. A poll that times out, as during a long recheck, counts as a change.
   */
  public boolean needsRun(String job, Map<String, String> variables) {
    ObjectNode body = toJobBody(job, variables);
    return callWithRetry(
        () -> {
          try {
            return server.post("incremental/poll", body).path("needs_run").asBoolean();
          } catch (SocketTimeoutException e) {
            return true;
          }
        });
  }

  /** Returns a sentence on each thing that was dropped. */
  public List<String> resetJob(String job, Map<String, String> variables) {
    List<String> sentences = new ArrayList<>();
    callWithRetry(() -> server.post("incremental/reset", toJobBody(job, variables)))
        .path("dropped")
        .forEach(sentence -> sentences.add(sentence.asText()));
    return sentences;
  }

  private static ObjectNode toJobBody(String job, Map<String, String> variables) {
    ObjectNode body = ApiClient.JSON.createObjectNode().put("job", job);
    variables.forEach(body.putObject("variables")::put);
    return body;
  }

  /** Newest first, filtered by {@code job} unless it is null. */
  public JsonNode listRuns(@Nullable String job, int limit) {
    String filter = job == null ? "" : "&job=" + ApiClient.encode(job);
    return callWithRetry(() -> server.get("runs?limit=" + limit + filter));
  }

  public JsonNode cancelRun(String id) {
    return callWithRetry(() -> server.cancelRun(id));
  }

  /** Empty until the repair has planned its changes. */
  public Optional<RepairResult> findRepairResult(String id) {
    JsonNode repair =
        callWithRetry(() -> server.get("runs/" + ApiClient.encode(id))).path("repair");
    if (!repair.has("status")) {
      return Optional.empty();
    }
    List<TableChanges> tables = new ArrayList<>();
    for (JsonNode table : repair.path("tables")) {
      tables.add(
          new TableChanges(
              table.path("table").textValue(),
              table.path("target").asText(),
              table.path("inserted").asLong(),
              table.path("updated").asLong(),
              table.path("deleted").asLong(),
              table.path("skipped").asLong()));
    }
    List<String> violations = new ArrayList<>();
    repair.path("violations").forEach(violation -> violations.add(violation.asText()));
    RepairResult.Status status =
        RepairResult.Status.valueOf(repair.path("status").asText().toUpperCase(Locale.ROOT));
    return Optional.of(
        new RepairResult(status, tables, repair.path("digest").asText(), violations, null));
  }

  /** Copies a repair's reverse script to {@code out}, a segment at a time. */
  public void downloadReverseScript(String id, OutputStream out) {
    for (int number = 0; ; number++) {
      String path = "runs/" + ApiClient.encode(id) + "/reverse.sql?segment=" + number;
      byte[] lines = callWithRetry(() -> server.getLines(path, "application/octet-stream"));
      if (lines.length == 0) {
        return;
      }
      Report.write(out, lines);
    }
  }

  public ReportContext getRunContext(String id) {
    JsonNode request = callWithRetry(() -> server.get("runs/" + ApiClient.encode(id) + "/request"));
    return new ReportContext(
        parse(request, Map.of()), Instant.parse(request.path("submitted_at").asText()), id);
  }

  /** For a run of a stored job that is about to start. */
  public ReportContext getJobContext(String name, Map<String, String> overrides, String runId) {
    return new ReportContext(parse(getJob(name), overrides), Instant.now(), runId);
  }

  private static Job parse(JsonNode stored, Map<String, String> overrides) {
    Map<String, String> variables = new HashMap<>();
    stored
        .path("variables")
        .fields()
        .forEachRemaining(entry -> variables.put(entry.getKey(), entry.getValue().asText()));
    variables.putAll(overrides);
    return JobFile.parse(stored.path("job").asText(), variables).getJob();
  }

  private <T> T callWithRetry(ApiClient.HttpCall<T> call) {
    try {
      return server.callWithRetry(RETRY_TIMEOUT, call);
    } catch (InterruptedException e) {
      throw Interrupts.toCancellation();
    }
  }
}
