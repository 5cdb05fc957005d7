package io.tieout.coordinator.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.error.UserErrorException;
import java.util.UUID;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** The body of a request for a run of a stored job. */
public class RunOptions extends JsonBody {
  static final String FIELDS =
      "optionally `id`, `as_of`, `allow_future`, `dry_run`, `backfill`, `undo`";

  @Schema(
      pattern = "^" + StoredRun.ID + "$",
      description = "Sending the same id again starts no second run. Random if left out.")
  public @Nullable String id;

  @JsonProperty("as_of")
  @Schema(description = "A load's change time, in ISO 8601. Default: when the run is submitted.")
  public @Nullable String asOf;

  @JsonProperty("allow_future")
  @Schema(description = "Accepts an `as_of` more than a day ahead of the clock.")
  public boolean allowFuture;

  @JsonProperty("dry_run")
  @Schema(description = "Lists a load's changes as its differences, and writes nothing.")
  public boolean dryRun;

  @Schema(description = "Splices in a snapshot whose `as_of` is before the target's last run.")
  public boolean backfill;

  @Schema(description = "Makes the run revert the last run of a load's target.")
  public @Nullable UndoSubmission undo;

  @Override
  boolean isComplete() {
    return true;
  }

  String resolveId() {
    return id == null ? UUID.randomUUID().toString() : id;
  }

  StoredRequest applyMode(StoredRequest request) {
    if (undo != null && backfill) {
      throw new UserErrorException("`undo` cannot be combined with `backfill`.");
    }
    return undo != null
        ? request.withUndo(undo.runId, dryRun)
        : backfill ? request.withBackfill() : request;
  }
}
