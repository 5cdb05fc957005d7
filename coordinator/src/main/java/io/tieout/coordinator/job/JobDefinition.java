package io.tieout.coordinator.job;

import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Job;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A validated job and its schedule. */
public final class JobDefinition {
  public final String name;
  public final StoredRequest request;
  public final @Nullable Schedule schedule;

  /** Whether the job polls its sources for changes. */
  public final boolean follow;

  /**
   * Without {@code cron} or {@code follow}, the job runs only on request. Throws a {@link
   * UserErrorException} if an argument is invalid.
   */
  public JobDefinition(
      String text,
      Map<String, String> variables,
      @Nullable String cron,
      @Nullable String timeZone,
      boolean follow) {
    this.request = StoredRequest.createValidated(text, variables, null, false, false);
    Job job = request.parse();
    this.name = job.name;
    this.schedule = cron == null ? null : new Schedule(cron, timeZone);
    this.follow = follow;
    requireValidName(name);
    if (cron == null && timeZone != null) {
      throw new UserErrorException("`time_zone` requires `schedule`.");
    }
    if (follow && (cron != null || !job.canFollow())) {
      throw new UserErrorException(
          "`follow` requires `incremental: true` or a `load` with `changes`, and no `schedule`.");
    }
  }

  static void requireValidName(String name) {
    if (!name.matches(StoredRun.JOB_NAME)) {
      throw new UserErrorException(
          "A stored job's `name` must be a letter or digit, then up to 99 letters, digits, dots, dashes and underscores, not `"
              + name
              + "`.");
    }
  }
}
