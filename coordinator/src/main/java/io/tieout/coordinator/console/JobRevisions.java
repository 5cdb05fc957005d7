package io.tieout.coordinator.console;

import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.RequestRejectedException;

/**
 * Identifies the state of a stored job that a page shows, so that its form cannot act on another.
 */
public final class JobRevisions {
  private JobRevisions() {}

  /** Unlike a version, it differs between a deleted job and another of the same name. */
  public static String getRevision(StoredJob job) {
    return job.getVersion() + "-" + job.getSaveTime().toEpochMilli();
  }

  /** Throws unless the field {@code revision} of {@code form} is that of {@code job}. */
  public static void requireRevision(StoredJob job, FormFields form) {
    if (!form.getText("revision").equals(getRevision(job))) {
      throw RequestRejectedException.ofConflict(
          "The job has been saved by "
              + job.getSavedBy()
              + " since this page was loaded. Reload the page.");
    }
  }
}
