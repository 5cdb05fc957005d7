package io.tieout.coordinator.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.coordinator.incremental.IncrementalOverview;
import io.tieout.coordinator.job.Schedule;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.coordinator.persistence.StoredRequest;
import java.time.Instant;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(name = "Job")
public final class JobView {
  public final String name;

  @Schema(description = "The job file's text, without its comments.")
  public final String job;

  public final Map<String, String> variables;
  public final @Nullable String schedule;

  @JsonProperty("time_zone")
  public final @Nullable String timeZone;

  public final boolean follow;

  @Schema(description = "A paused job runs only on request.")
  public final boolean paused;

  @Schema(description = "Send it back when saving, to detect a newer version.")
  public final long version;

  @JsonProperty("next_run_at")
  public final @Nullable Instant nextRunAt;

  @JsonProperty("saved_by")
  public final String savedBy;

  @JsonProperty("saved_at")
  public final Instant savedAt;

  @JsonProperty("last_run")
  public final @Nullable String lastRun;

  @JsonProperty("last_outcome")
  public final @Nullable RunOutcome lastOutcome;

  @JsonProperty("last_ended_at")
  public final @Nullable Instant lastEndedAt;

  @JsonProperty("last_success_at")
  public final @Nullable Instant lastSuccessAt;

  @Schema(description = "Null unless the job has `incremental`, and has run since its last reset.")
  public final @Nullable IncrementalView incremental;

  JobView(StoredJob stored, @Nullable IncrementalOverview overview) {
    incremental = overview == null ? null : new IncrementalView(overview);
    StoredRequest request = stored.parseRequest();
    Schedule cronSchedule = stored.parseSchedule();
    name = stored.getName();
    job = request.job;
    variables = request.variables;
    schedule = cronSchedule == null ? null : cronSchedule.cron;
    timeZone = cronSchedule == null ? null : cronSchedule.zone.getId();
    follow = stored.isFollowing();
    paused = stored.isPaused();
    version = stored.getVersion();
    nextRunAt = cronSchedule == null ? null : stored.getDueTime();
    savedBy = stored.getSavedBy();
    savedAt = stored.getSaveTime();
    lastRun = stored.getLastRun();
    lastOutcome = stored.getLastOutcome();
    lastEndedAt = stored.getLastEndTime();
    lastSuccessAt = stored.getLastSuccessTime();
  }
}
