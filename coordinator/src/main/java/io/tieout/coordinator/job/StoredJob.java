package io.tieout.coordinator.job;

import io.tieout.coordinator.persistence.EpochSeconds;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.job.JobNameEditor;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import javax.persistence.Column;
import javax.persistence.Entity;
import javax.persistence.EnumType;
import javax.persistence.Enumerated;
import javax.persistence.Id;
import javax.persistence.Table;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.hibernate.annotations.Formula;

/** A snapshot of a row of {@code job}. Only {@link JobStore} updates the table. */
@Entity
@Table(name = "job")
public class StoredJob {
  @Id private String name;
  private String request;
  private @Nullable String cron;

  @Column(name = "time_zone")
  private @Nullable String timeZone;

  private boolean follow;

  @Column(name = "saved_by")
  private String savedBy;

  @Formula("date_part('epoch', saved_at)")
  private double savedAt;

  @Formula("date_part('epoch', due_at)")
  private @Nullable Double dueAt;

  @Formula("date_part('epoch', now())")
  private double readAt;

  private long turn;
  private long version;
  private boolean paused;

  @Column(name = "last_run")
  private @Nullable String lastRun;

  @Column(name = "last_outcome")
  @Enumerated(EnumType.STRING)
  private @Nullable RunOutcome lastOutcome;

  @Formula("date_part('epoch', last_ended_at)")
  private @Nullable Double lastEndedAt;

  @Formula("date_part('epoch', last_success_at)")
  private @Nullable Double lastSuccessAt;

  @Column(name = "last_differences")
  private @Nullable Long lastDifferences;

  protected StoredJob() {}

  public String getName() {
    return name;
  }

  public StoredRequest parseRequest() {
    return StoredRequest.fromJson(request);
  }

  public @Nullable Schedule parseSchedule() {
    return cron == null ? null : new Schedule(cron, timeZone);
  }

  public boolean isFollowing() {
    return follow;
  }

  public boolean isPaused() {
    return paused;
  }

  /** Counts the saves and renames, from 1. */
  public long getVersion() {
    return version;
  }

  /** The same job and schedule under {@code newName}. */
  public JobDefinition toRenamedDefinition(String newName) {
    JobDefinition.requireValidName(newName);
    return toEditedDefinition(JobNameEditor.replaceName(parseRequest().job, newName));
  }

  /** The same variables and schedule with the job file {@code text}. */
  public JobDefinition toEditedDefinition(String text) {
    return new JobDefinition(text, parseRequest().variables, cron, timeZone, follow);
  }

  public String getSavedBy() {
    return savedBy;
  }

  public Instant getSaveTime() {
    return EpochSeconds.toInstant(savedAt);
  }

  /** Null for a job that is paused, or runs only on request. */
  public @Nullable Instant getDueTime() {
    return EpochSeconds.toInstantOrNull(dueAt);
  }

  /** The last ended run, excluding dry and cancelled runs. It may have expired. */
  public @Nullable String getLastRun() {
    return lastRun;
  }

  public @Nullable RunOutcome getLastOutcome() {
    return lastOutcome;
  }

  public @Nullable Instant getLastEndTime() {
    return EpochSeconds.toInstantOrNull(lastEndedAt);
  }

  /** When a run last finished, or a poll last found no pending log rows. */
  public @Nullable Instant getLastSuccessTime() {
    return EpochSeconds.toInstantOrNull(lastSuccessAt);
  }

  /** The difference count of the last finished run. */
  public @Nullable Long getLastDifferences() {
    return lastDifferences;
  }

  /** {@code overrides} replace the job's stored variable values. */
  public StoredRun createRun(
      String id,
      Map<String, String> overrides,
      @Nullable String asOf,
      boolean dryRun,
      boolean allowFuture,
      String startedBy) {
    StoredRequest stored = parseRequest();
    Map<String, String> variables = new HashMap<>(stored.variables);
    variables.putAll(overrides);
    return new StoredRun(
        id,
        StoredRequest.createValidated(stored.job, variables, asOf, dryRun, allowFuture),
        name,
        startedBy);
  }

  /** When the row was read, by the database's clock. */
  Instant getReadTime() {
    return EpochSeconds.toInstant(readAt);
  }

  long getTurn() {
    return turn;
  }
}
