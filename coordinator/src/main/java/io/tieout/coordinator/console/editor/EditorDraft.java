package io.tieout.coordinator.console.editor;

import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.console.JobRevisions;
import io.tieout.coordinator.job.Schedule;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.reports.LabeledValue;
import java.util.List;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The initial values of the editor's form. */
public final class EditorDraft {
  /** The stored job's name; empty for a new job. */
  public final String name;

  /** The stored job's {@link JobRevisions#getRevision revision}; empty if there is no such job. */
  public final String revision;

  public final String text;
  public final List<LabeledValue> variables;
  public final String schedule;
  public final String timeZone;
  public final boolean follow;

  private EditorDraft(
      String name, String text, Map<String, String> variables, @Nullable StoredJob job) {
    Schedule cronSchedule = job == null ? null : job.parseSchedule();
    this.name = name;
    this.text = text;
    this.variables = FormFields.toLabeledValues(variables);
    revision = job == null ? "" : JobRevisions.getRevision(job);
    schedule = cronSchedule == null ? "" : cronSchedule.cron;
    timeZone = cronSchedule == null ? "" : cronSchedule.zone.getId();
    follow = job != null && job.isFollowing();
  }

  static EditorDraft ofStoredJob(StoredJob job) {
    return new EditorDraft(
        job.getName(), job.parseRequest().job, job.parseRequest().variables, job);
  }

  /** The browser may still have a draft of a job that has been deleted or renamed. */
  static EditorDraft ofMissingJob(String name) {
    return new EditorDraft(name, "", Map.of(), null);
  }

  static EditorDraft ofNewJob(String text, Map<String, String> variables) {
    return new EditorDraft("", text, variables, null);
  }
}
