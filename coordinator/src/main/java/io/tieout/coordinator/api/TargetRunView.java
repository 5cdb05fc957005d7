package io.tieout.coordinator.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.load.TargetRun;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(name = "TargetRun")
public final class TargetRunView {
  @Schema(description = "Its position among the target's runs, from 1.")
  public final long number;

  @JsonProperty("run_id")
  @Schema(
      description =
          "For a run on a server: its `id`, `@`, and its submission time in epoch milliseconds.")
  public final String runId;

  public final String job;

  @Schema(enumeration = {"snapshot", "backfill", "change_log", "adoption", "undo"})
  public final String kind;

  @JsonProperty("change_time")
  @Schema(description = "For an undo, that of the run that it reverted.")
  public final String changeTime;

  public final long inserted;
  public final long updated;
  public final long deleted;
  public final long unchanged;
  public final boolean undone;

  @JsonProperty("can_undo")
  @Schema(description = "Whether an undo would revert this run now. True for at most one run.")
  public final boolean canUndo;

  @JsonProperty("undo_refusal")
  @Schema(description = "Why it would not.")
  public final @Nullable String undoRefusal;

  public TargetRunView(TargetRun run) {
    number = run.number;
    runId = run.runId;
    job = run.job;
    kind = run.kind.getLabel();
    changeTime = run.summary.changeTime;
    inserted = run.summary.inserted;
    updated = run.summary.updated;
    deleted = run.summary.deleted;
    unchanged = run.summary.unchanged;
    undone = run.isUndone;
    canUndo = run.undoRefusal == null;
    undoRefusal = run.undoRefusal;
  }
}
