package io.tieout.coordinator.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tieout.coordinator.job.JobDefinition;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

public final class JobSubmission extends JsonBody {
  @Schema(
      required = true,
      description = "The job file's text, with no `connections`. Its `name` names it.")
  public @Nullable String job;

  @Schema(description = "A cron expression of five fields.", example = "30 2 * * MON-FRI")
  public @Nullable String schedule;

  @JsonProperty("time_zone")
  @Schema(description = "The schedule's. Default: UTC.", example = "Europe/Berlin")
  public @Nullable String timeZone;

  @Schema(
      description = "Runs an `incremental` job or a change log whenever its sources have changed.")
  public boolean follow;

  @Schema(
      description =
          "The version that this replaces, or 0 for none. If it is not the stored one, the status is 409.")
  public @Nullable Long version;

  static JobSubmission read(ObjectMapper json, String text) {
    return read(
        json,
        text,
        JobSubmission.class,
        "the job file's text as `job`, and optionally `schedule`, `time_zone`, `follow`, `version`");
  }

  JobDefinition toDefinition() {
    return new JobDefinition(requireNonNull(job), resolveVariables(), schedule, timeZone, follow);
  }

  @Override
  boolean isComplete() {
    return job != null;
  }
}
