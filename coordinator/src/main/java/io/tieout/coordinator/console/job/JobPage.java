package io.tieout.coordinator.console.job;

import io.tieout.coordinator.console.ConsoleTimes;
import io.tieout.coordinator.console.JobRevisions;
import io.tieout.coordinator.console.flow.JobDiagram;
import io.tieout.coordinator.console.flow.VariableFields;
import io.tieout.coordinator.incremental.IncrementalOverview;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.core.error.Failure;
import io.tieout.core.error.TieoutException;
import io.tieout.core.job.Job;
import io.tieout.core.job.Target;
import io.tieout.reports.LabeledValue;
import io.tieout.reports.jobfile.AcceptEntries;
import java.util.List;
import java.util.UUID;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The view model of a stored job's page. */
public final class JobPage {
  public final JobListItem job;
  public final String revision;
  public final String saved;
  public final String text;

  /** Null if the job does not parse, in which case it can still be paused, edited and deleted. */
  public final @Nullable JobDiagram flow;

  /** Why it does not parse. */
  public final @Nullable Failure failure;

  public final List<LabeledValue> variables;
  public final int acceptEntryCount;
  public final boolean incremental;
  public final boolean canBackfill;

  /** The id of the run that the form starts, which makes resubmission idempotent. */
  public final String runId = UUID.randomUUID().toString();

  JobPage(StoredJob stored, RunStore runs, @Nullable IncrementalOverview overview) {
    Job parsed = null;
    Failure parseFailure = null;
    try {
      parsed = stored.parseRequest().parse();
    } catch (TieoutException e) {
      parseFailure = e.toFailure();
    }
    job = new JobListItem(stored, runs, overview);
    saved = ConsoleTimes.formatTime(stored.getSaveTime()) + " by " + stored.getSavedBy();
    revision = JobRevisions.getRevision(stored);
    text = stored.parseRequest().job;
    failure = parseFailure;
    canBackfill =
        parsed != null
            && parsed
                .findLoad()
                .filter(load -> load.changes == null && load.target.writer == Target.Writer.SCD2)
                .isPresent();
    incremental = parsed != null && parsed.incremental != null;
    flow = parsed == null ? null : new JobDiagram(parsed, null);
    variables = parsed == null ? List.of() : VariableFields.formatVariables(parsed);
    acceptEntryCount = parsed == null ? 0 : AcceptEntries.listEntries(parsed).size();
  }
}
