package io.tieout.coordinator.persistence;

import io.tieout.core.repair.RepairResult;
import java.time.Instant;
import javax.persistence.Column;
import javax.persistence.EnumType;
import javax.persistence.Enumerated;
import javax.persistence.Id;
import javax.persistence.MappedSuperclass;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.hibernate.annotations.Formula;

/** The columns of a run that lists display. */
@MappedSuperclass
public abstract class RunOverview {
  /**
   * An SQL expression that is 0 unless the run is an undo. JSON escapes the quotes in a job's text.
   */
  static final String UNDO_POSITION = "strpos(request, '\"loadMode\":\"UNDO\"')";

  @Id private String id;

  @Column(insertable = false, updatable = false)
  private long number;

  private String name;
  private @Nullable String job;

  @Column(name = "started_by")
  private String startedBy;

  @Enumerated(EnumType.STRING)
  private @Nullable RunOutcome outcome;

  @Enumerated(EnumType.STRING)
  private RunStatus status;

  @Formula("date_part('epoch', submitted_at)")
  private double submittedAt;

  @Formula("date_part('epoch', ended_at)")
  private @Nullable Double endedAt;

  private @Nullable Long found;
  private @Nullable String repair;

  /**
   * Not 0 for a finished undo. The condition keeps a list from reading the long requests of
   * comparisons.
   */
  @Formula("case when outcome in ('LOADED', 'PREVIEWED') then " + UNDO_POSITION + " else 0 end")
  private int undoPosition;

  @SuppressWarnings("NullAway.Init") // Hibernate fills it.
  protected RunOverview() {}

  RunOverview(String id, String name, @Nullable String job, String startedBy) {
    this.id = id;
    this.name = name;
    this.job = job;
    this.startedBy = startedBy;
    this.status = RunStatus.QUEUED;
  }

  public String getId() {
    return id;
  }

  long getNumber() {
    return number;
  }

  public String getName() {
    return name;
  }

  public @Nullable String getJob() {
    return job;
  }

  public String getStartedBy() {
    return startedBy;
  }

  /** Null until it has ended. */
  public @Nullable RunOutcome getOutcome() {
    return outcome;
  }

  public RunStatus getStatus() {
    return status;
  }

  public Instant getSubmitTime() {
    return EpochSeconds.toInstant(submittedAt);
  }

  public @Nullable Instant getEndTime() {
    return EpochSeconds.toInstantOrNull(endedAt);
  }

  /** The number of its differences, or of a load's changes; null unless it has finished. */
  public @Nullable Long getFindingCount() {
    return found;
  }

  /** Null unless the run is a repair that has planned its changes. */
  public @Nullable RepairResult parseRepairResult() {
    return repair == null ? null : StoredJson.readFields(repair, RepairResult.class);
  }

  public boolean isFinishedUndo() {
    return undoPosition > 0;
  }
}
