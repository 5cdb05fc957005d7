package io.tieout.coordinator.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** The options of an undo in a request's body. */
public final class UndoSubmission {
  @JsonProperty("run_id")
  @Schema(
      description =
          "The `run_id` of the target's run to revert. If another is the last one, the undo fails. Default: the last one.")
  public @Nullable String runId;
}
