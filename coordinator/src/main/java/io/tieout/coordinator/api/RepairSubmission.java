package io.tieout.coordinator.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.coordinator.persistence.RequestRejectedException;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.repair.RepairOptions;
import io.tieout.core.repair.RepairResult;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** The options of a repair in a request's body. */
public final class RepairSubmission {
  @Schema(description = "Makes the changes. Without it the run is a preview, which writes nothing.")
  public boolean apply;

  @Schema(
      enumeration = {"inserts", "upserts"},
      description = "Limits the operations. Default: all.")
  public @Nullable String only;

  @JsonProperty("max_deletes")
  @Schema(description = "A count or a percentage for each table, which replaces the delete guard.")
  public @Nullable String maxDeletes;

  RepairOptions toOptions() {
    return new RepairOptions(RepairOptions.Scope.parse(only), apply, maxDeletes, null);
  }

  /** Applying a preview takes the options that are left out from it, and requires its changes. */
  RepairOptions toOptions(StoredRun basis) {
    RepairOptions previewed = basis.parseRequest().repair;
    if (!apply || previewed == null || previewed.apply) {
      return toOptions();
    }
    RepairResult preview = basis.parseRepairResult();
    if (preview == null) {
      throw RequestRejectedException.ofConflict(
          "Run " + basis.getId() + " has no preview: it is " + basis.getStatus() + ".");
    }
    return new RepairOptions(
        only == null ? previewed.scope : RepairOptions.Scope.parse(only),
        true,
        maxDeletes == null ? previewed.maxDeletes : maxDeletes,
        preview.digest);
  }
}
