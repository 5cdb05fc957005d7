package io.tieout.coordinator.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.coordinator.persistence.StoredRun;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** The body of a request to undo an earlier run. */
public final class RunUndoSubmission extends JsonBody {
  @Schema(pattern = "^" + StoredRun.ID + "$", description = "The new run's. Random if left out.")
  public @Nullable String id;

  @JsonProperty("dry_run")
  @Schema(description = "Lists the rows that would change as its differences, and writes nothing.")
  public boolean dryRun;

  @Override
  boolean isComplete() {
    return true;
  }
}
