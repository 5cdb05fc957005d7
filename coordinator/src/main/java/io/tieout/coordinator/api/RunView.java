package io.tieout.coordinator.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.coordinator.persistence.RunStatus;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.error.Failure;
import io.tieout.core.repair.RepairResult;
import java.time.Instant;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(name = "Run")
public final class RunView {
  public final String id;
  public final String name;

  @Schema(description = "The stored job that it is a run of, if any.")
  public final @Nullable String job;

  public final RunStatus status;

  @Schema(description = "Once it has ended.")
  public final @Nullable RunOutcome outcome;

  @JsonProperty("started_by")
  public final String startedBy;

  @JsonProperty("submitted_at")
  public final Instant submittedAt;

  @JsonProperty("ended_at")
  public final @Nullable Instant endedAt;

  @Schema(
      description =
          "How often the run has been claimed; more than once if a coordinator crashed or was stopped.")
  public final int attempt;

  @Schema(implementation = Object.class, description = "The names of the keys and columns.")
  public final @Nullable JsonNode header;

  @Schema(implementation = Object.class, description = "Rows and partitions, done and expected.")
  public final @Nullable JsonNode progress;

  @Schema(implementation = Object.class, description = "As in the JSON Lines; once finished.")
  public final @Nullable JsonNode summary;

  @Schema(
      implementation = Object.class,
      description =
          "The result of each table of a suite, even if some failed. A list of runs omits it.")
  public final @Nullable JsonNode suite;

  public final @Nullable Failure failure;

  @JsonProperty("previous_run")
  @Schema(description = "The run of the same stored job that is its baseline, if any.")
  public final @Nullable String previousRun;

  @JsonProperty("new_differences")
  @Schema(description = "How many differences are new or have changed since that run.")
  public final @Nullable Long newDifferences;

  @Schema(description = "The changes of a repair, once it has planned them.")
  public final @Nullable RepairView repair;

  RunView(StoredRun run) {
    this(run, run.getSuiteJson());
  }

  RunView(StoredRun run, @Nullable JsonNode suite) {
    this.suite = suite;
    RepairResult repairResult = run.parseRepairResult();
    repair = repairResult == null ? null : new RepairView(run.getId(), repairResult);
    id = run.getId();
    name = run.getName();
    job = run.getJob();
    status = run.getStatus();
    outcome = run.getOutcome();
    startedBy = run.getStartedBy();
    submittedAt = run.getSubmitTime();
    endedAt = run.getEndTime();
    attempt = run.getAttempt();
    header = run.getHeaderJson();
    progress = run.getProgressJson();
    summary = run.getSummaryJson();
    failure = run.parseFailure();
    previousRun = run.getPreviousRun();
    newDifferences = run.getNewDifferences();
  }
}
