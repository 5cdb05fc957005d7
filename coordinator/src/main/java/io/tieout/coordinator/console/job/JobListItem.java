package io.tieout.coordinator.console.job;

import io.tieout.coordinator.console.ConsoleTimes;
import io.tieout.coordinator.console.run.RunListItem;
import io.tieout.coordinator.incremental.IncrementalOverview;
import io.tieout.coordinator.job.Schedule;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.ListedRun;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.coordinator.persistence.RunStore;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A stored job, with its last result and the trend of its runs. */
public final class JobListItem {
  static final int MAX_RUNS = 20;

  private static final int BAR_STEP = 8;
  private static final int HEIGHT = 28;
  private static final int MIN_HEIGHT = 3;

  public static final class Bar {
    public final RunListItem run;
    public final int x;
    public final long y;
    public final long height;

    Bar(RunListItem run, int index, long maxCount) {
      this.run = run;
      this.x = index * BAR_STEP;
      this.height = MIN_HEIGHT + (HEIGHT - MIN_HEIGHT) * run.count / Math.max(1, maxCount);
      this.y = HEIGHT - height;
    }
  }

  public final String name;
  public final String schedule;
  public final String next;
  public final boolean paused;

  /** Whether it has a schedule or follows a log. */
  public final boolean scheduled;
  /** Newest first. */
  public final List<RunListItem> runs;
  /** The last run that was neither dry nor cancelled; null if there is none among {@link #runs}. */
  public final @Nullable RunListItem last;

  /**
   * The newest applied undo, if it follows {@link #last}. An undo does not replace a job's last
   * run.
   */
  public final @Nullable RunListItem undo;

  /** The newest run that has not ended, if any. */
  public final @Nullable RunListItem active;

  /** Oldest first. */
  public final List<Bar> trend = new ArrayList<>();
  /** The text to show if {@link #last} is null. */
  public final String lastOutcomeText;

  public final @Nullable ContinuousPanel continuous;

  /** {@code overview} is null unless the job has an incremental state. */
  JobListItem(StoredJob job, RunStore store, @Nullable IncrementalOverview overview) {
    continuous = ContinuousPanel.create(job, overview);
    Schedule cronSchedule = job.parseSchedule();
    RunOutcome lastOutcome = job.getLastOutcome();
    name = job.getName();
    paused = job.isPaused();
    scheduled = cronSchedule != null || job.isFollowing();
    schedule =
        (paused ? "Paused · " : "")
            + (cronSchedule != null
                ? cronSchedule.cron + " (" + cronSchedule.zone + ")"
                : job.isFollowing() ? "Continuous" : "On request");
    next =
        cronSchedule == null || paused
            ? ""
            : ConsoleTimes.formatScheduledTime(job.getDueTime(), cronSchedule.zone);
    runs = RunListItem.of(store.listNewest(ListedRun.class, name, null, MAX_RUNS));
    last = runs.stream().filter(run -> run.id.equals(job.getLastRun())).findFirst().orElse(null);
    undo =
        runs.stream()
            .takeWhile(run -> !run.id.equals(job.getLastRun()))
            .filter(run -> run.appliedUndo)
            .findFirst()
            .orElse(null);
    active = runs.stream().filter(run -> !run.ended).findFirst().orElse(null);
    lastOutcomeText =
        lastOutcome == null
            ? "Never run"
            : "Last "
                + lastOutcome.getLabel()
                + ", "
                + ConsoleTimes.formatTime(job.getLastEndTime());
    long maxCount = runs.stream().mapToLong(run -> run.count).max().orElse(0);
    for (int index = 0; index < runs.size(); index++) {
      trend.add(new Bar(runs.get(runs.size() - 1 - index), index, maxCount));
    }
  }
}
