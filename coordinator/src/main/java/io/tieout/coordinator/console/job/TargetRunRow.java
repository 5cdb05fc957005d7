package io.tieout.coordinator.console.job;

import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.execution.UndoService;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.load.TargetRun;
import io.tieout.reports.CellText;
import io.tieout.reports.LabeledValue;
import java.util.List;

/** The view model of a run that a load's target records. */
public final class TargetRunRow {

  public final String changeTime;
  public final String kind;
  public final String job;
  public final boolean undone;

  public final List<LabeledValue> counts;

  /** The id of the run on this server; empty if it ran elsewhere or has expired. */
  public final String serverRunId;

  /** The field that selects it for an undo; empty unless an undo would revert it now. */
  public final String undoQuery;

  TargetRunRow(TargetRun run, RunStore runs) {

    changeTime = run.summary.changeTime;
    kind = run.kind.getLabel().replace('_', ' ');
    job = CellText.formatName(run.job);
    undone = run.isUndone;
    counts =
        List.of(
            new LabeledValue("Inserted", run.summary.inserted),
            new LabeledValue("Updated", run.summary.updated),
            new LabeledValue("Deleted", run.summary.deleted));
    serverRunId =
        runs.find(run.runId.replaceFirst("@\\d+$", ""))
            .filter(stored -> UndoService.getTargetRunId(stored).equals(run.runId))
            .map(StoredRun::getId)
            .orElse("");
    undoQuery = run.undoRefusal == null ? FormFields.encodeField("run", run.runId) : "";
  }
}
