package io.tieout.core.load;

import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Job;
import io.tieout.core.job.Load;
import io.tieout.core.job.Target;
import org.checkerframework.checker.nullness.qual.Nullable;

/** What a run of a load job does. The coordinator's state stores these names. */
public enum LoadMode {
  LOAD,
  /** Loads a snapshot that may be older than the target's last run. */
  BACKFILL,
  /** Reverts the target's last run. */
  UNDO;

  /**
   * A backfill or an undo is never incremental, and its recorded run makes the next load a full
   * one.
   */
  public boolean isIncremental(Job job) {
    return this == LOAD && job.incremental != null;
  }

  /** Rejects a job or an {@code asOf} that this mode cannot be used with. */
  public void validate(Job job, @Nullable String asOf) {
    if (this == LOAD) {
      return;
    }
    Load load =
        job.findLoad()
            .orElseThrow(
                () ->
                    new UserErrorException(
                        (this == UNDO ? "An undo" : "--backfill") + " requires a `load` job."));
    if (this == UNDO && asOf != null) {
      throw new UserErrorException(
          "An undo takes no --as-of (`as_of` in the API): it reverts the last run.");
    }
    if (this == BACKFILL && asOf == null) {
      throw new UserErrorException(
          "--backfill requires --as-of (`as_of` in the API): the time of the snapshot.");
    }
    if (this == BACKFILL && load.changes != null) {
      throw new UserErrorException(
          "--backfill is for a snapshot, but this job has `changes`. With `event_time`, a log's late rows are spliced in by every run.");
    }
    if (this == BACKFILL && load.target.writer != Target.Writer.SCD2) {
      throw new UserErrorException(
          "--backfill requires the writer `scd2`, not `"
              + load.target.writer.getConfigName()
              + "`.");
    }
  }
}
