package io.tieout.coordinator.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.repair.RepairResult;
import io.tieout.core.repair.TableChanges;
import java.util.List;
import java.util.Locale;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(name = "Repair")
public final class RepairView {
  @Schema(enumeration = {"previewed", "applying", "applied", "rolled_back"})
  public final String status;

  @Schema(description = "The row counts of each table that has differences.")
  public final List<TableChanges> tables;

  @Schema(description = "A hash of the changes.")
  public final String digest;

  @Schema(description = "Why the delete guard rejects the changes.")
  public final List<String> violations;

  @JsonProperty("reverse_script")
  @Schema(description = "The path of the script that reverses the changes.")
  public final @Nullable String reverseScript;

  RepairView(String runId, RepairResult result) {
    status = result.status.name().toLowerCase(Locale.ROOT);
    tables = result.tables;
    digest = result.digest;
    violations = result.violations;
    reverseScript = result.hasReverseScript() ? "/api/runs/" + runId + "/reverse.sql" : null;
  }
}
