package io.tieout.coordinator.api;

import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** The body of a request to rename a stored job. */
public final class JobRename extends JsonBody {
  @Schema(required = true, description = "A name that no stored job has.")
  public @Nullable String name;

  @Override
  boolean isComplete() {
    return name != null && variables == null;
  }
}
