package io.tieout.coordinator.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tieout.coordinator.access.Principal;
import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.coordinator.persistence.StoredRun;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** The body of a run request that includes the job's text. */
public final class Submission extends RunOptions {
  @Schema(required = true, description = "The job file's text, with no `connections`.")
  public @Nullable String job;

  @Schema(description = "Makes the run a repair of the job's target.")
  public @Nullable RepairSubmission repair;

  static Submission read(ObjectMapper json, String body) {
    return read(
        json, body, Submission.class, "the job file's text as `job`, and " + FIELDS + ", `repair`");
  }

  @Override
  boolean isComplete() {
    return job != null;
  }

  StoredRun toRun(Principal principal) {
    StoredRequest request =
        applyMode(
            StoredRequest.createValidated(
                requireNonNull(job), resolveVariables(), asOf, dryRun, allowFuture));
    return new StoredRun(
        resolveId(),
        repair == null ? request : request.withRepair(repair.toOptions()),
        null,
        principal.name);
  }
}
