package io.tieout.cli.remote;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.UUID;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A request to start a run. Its id makes it idempotent. */
public final class RunRequest {
  public final String id = UUID.randomUUID().toString();
  final String path;
  final ObjectNode body;

  private RunRequest(String path, Map<String, String> variables) {
    this.path = path;
    this.body = ApiClient.JSON.createObjectNode().put("id", id);
    variables.forEach(body.putObject("variables")::put);
  }

  public static RunRequest ofText(String job, Map<String, String> variables) {
    RunRequest request = new RunRequest("runs", variables);
    request.body.put("job", job);
    return request;
  }

  public static RunRequest ofStoredJob(String name, Map<String, String> variables) {
    return new RunRequest("jobs/" + ApiClient.encode(name) + "/runs", variables);
  }

  /** {@code only} and {@code maxDeletes} are the values of the command's options. */
  public RunRequest setRepairOptions(
      boolean apply, @Nullable String only, @Nullable String maxDeletes) {
    body.putObject("repair").put("apply", apply).put("only", only).put("max_deletes", maxDeletes);
    return this;
  }

  /** {@code undoneRunId} is null for whichever run is the target's last. */
  public RunRequest setUndoOptions(@Nullable String undoneRunId, boolean dryRun) {
    body.put("dry_run", dryRun).putObject("undo").put("run_id", undoneRunId);
    return this;
  }

  public RunRequest setBackfill(boolean isBackfill) {
    if (isBackfill) {
      body.put("backfill", true);
    }
    return this;
  }

  public RunRequest setLoadOptions(@Nullable String asOf, boolean dryRun, boolean allowFuture) {
    body.put("as_of", asOf).put("dry_run", dryRun).put("allow_future", allowFuture);
    return this;
  }
}
