package io.tieout.coordinator.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.coordinator.incremental.IncrementalOverview;
import java.time.Instant;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(name = "IncrementalState")
public final class IncrementalView {
  public final String name;

  @JsonProperty("verified_up_to")
  @Schema(description = "The last result covers every change that was committed before this time.")
  public final @Nullable Instant verifiedUpTo;

  @JsonProperty("open_differences")
  public final long openDifferences;

  @JsonProperty("retained_wal_bytes")
  @Schema(description = "The most that one of the job's replication slots retains.")
  public final long retainedWalBytes;

  @JsonProperty("max_wal_bytes")
  @Schema(description = "A slot that retains more is dropped.")
  public final long maxWalBytes;

  IncrementalView(IncrementalOverview overview) {
    name = overview.name;
    verifiedUpTo = overview.verifiedUpTo;
    openDifferences = overview.openDifferences;
    retainedWalBytes = overview.retainedWalBytes;
    maxWalBytes = overview.maxWalBytes;
  }
}
