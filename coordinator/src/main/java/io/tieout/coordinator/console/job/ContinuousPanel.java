package io.tieout.coordinator.console.job;

import io.tieout.coordinator.console.ConsoleTimes;
import io.tieout.coordinator.incremental.IncrementalOverview;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.reports.NumberFormatter;
import java.time.Duration;
import java.time.Instant;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The view model of how current a followed or incremental job is. */
public final class ContinuousPanel {
  /** A followed job polls every second, so a result of this age is late. */
  private static final Duration MAX_AGE = Duration.ofMinutes(1);

  public final String state;
  public final String style;

  /** Empty until a run has succeeded. */
  public final String verifiedUpTo;

  /** Whether an incremental run has finished, so that the fields below have values. */
  public final boolean incremental;

  public final String openDifferences;
  public final String retainedWal;
  public final String maxWal;
  public final long walPercentage;

  private ContinuousPanel(StoredJob job, @Nullable IncrementalOverview overview) {
    Instant verified = overview != null ? overview.verifiedUpTo : job.getLastSuccessTime();
    boolean isCurrent = verified != null && verified.isAfter(Instant.now().minus(MAX_AGE));
    state = describeState(job, verified != null, isCurrent);
    style =
        state.equals("current")
            ? "good"
            : state.equals("failing") || state.equals("behind") ? "warn" : "neutral";
    verifiedUpTo = ConsoleTimes.formatTime(verified);
    incremental = overview != null && verified != null;
    openDifferences = overview == null ? "" : NumberFormatter.formatCount(overview.openDifferences);
    retainedWal = overview == null ? "" : NumberFormatter.formatBytes(overview.retainedWalBytes);
    maxWal = overview == null ? "" : NumberFormatter.formatBytes(overview.maxWalBytes);
    walPercentage =
        overview == null
            ? 0
            : (long) (100.0 * overview.retainedWalBytes / Math.max(1, overview.maxWalBytes));
  }

  /** Null for a job that is not followed and has no incremental state. */
  static @Nullable ContinuousPanel create(StoredJob job, @Nullable IncrementalOverview overview) {
    return job.isFollowing() || overview != null ? new ContinuousPanel(job, overview) : null;
  }

  private static String describeState(StoredJob job, boolean isVerified, boolean isCurrent) {
    if (job.isPaused()) {
      return "paused";
    }
    if (job.getLastOutcome() == RunOutcome.FAILED) {
      return "failing";
    }
    if (!job.isFollowing()) {
      return "incremental";
    }
    return isCurrent ? "current" : isVerified ? "behind" : "starting";
  }
}
