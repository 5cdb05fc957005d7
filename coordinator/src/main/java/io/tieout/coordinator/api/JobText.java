package io.tieout.coordinator.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.core.job.Job;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** The body of a request that has only a job. */
public final class JobText extends JsonBody {
  @Schema(required = true, description = "The job file's text, with no `connections`.")
  public @Nullable String job;

  static Job parseJob(ObjectMapper json, String body) {
    JobText text = read(json, body, JobText.class, "the job file's text as `job`");
    return StoredRequest.createValidated(
            requireNonNull(text.job), text.resolveVariables(), null, false, false)
        .parse();
  }

  @Override
  boolean isComplete() {
    return job != null;
  }
}
