package io.tieout.coordinator.api;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tieout.coordinator.incremental.IncrementalJobs;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Job;
import java.util.List;
import javax.ws.rs.Consumes;
import javax.ws.rs.DELETE;
import javax.ws.rs.GET;
import javax.ws.rs.POST;
import javax.ws.rs.Path;
import javax.ws.rs.Produces;
import javax.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.jboss.resteasy.reactive.RestPath;

@Path("/api/incremental")
@Produces(MediaType.APPLICATION_JSON)
public class IncrementalResource {
  /** The reply to a reset. */
  public static final class ResetResult {
    @Schema(description = "A sentence on each slot, publication and state that was dropped.")
    public final List<String> dropped;

    ResetResult(List<String> dropped) {
      this.dropped = dropped;
    }
  }

  /** The reply to a poll. */
  public static final class PollResult {
    @JsonProperty("needs_run")
    public final boolean needsRun;

    PollResult(boolean needsRun) {
      this.needsRun = needsRun;
    }
  }

  private final IncrementalJobs jobs;
  private final ObjectMapper json;

  IncrementalResource(IncrementalJobs jobs, ObjectMapper json) {
    this.jobs = jobs;
    this.json = json;
  }

  @GET
  @Operation(summary = "List the states of incremental jobs, stored or not")
  public List<IncrementalView> listStates() {
    return jobs.listOverviews().stream().map(IncrementalView::new).collect(toList());
  }

  @DELETE
  @Path("states/{name}")
  @Operation(summary = "Drop the state, slots and publications of the incremental job of this name")
  public ResetResult deleteState(@RestPath String name) {
    return new ResetResult(jobs.resetJob(name, null));
  }

  @POST
  @Path("reset")
  @Consumes(MediaType.APPLICATION_JSON)
  @Operation(summary = "Drop a job's state, slots and publications, even if its state is lost")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = JobText.class)))
  public ResetResult resetJob(String body) {
    Job job = JobText.parseJob(json, body);
    return new ResetResult(jobs.resetJob(job.name, job));
  }

  @POST
  @Path("poll")
  @Consumes(MediaType.APPLICATION_JSON)
  @Operation(
      summary =
          "Read an incremental job's logs, and tell whether a run would report or load anything new")
  @RequestBody(
      required = true,
      content = @Content(schema = @Schema(implementation = JobText.class)))
  public PollResult pollJob(String body) {
    Job job = JobText.parseJob(json, body);
    if (job.incremental == null) {
      throw new UserErrorException("Only a job with `incremental` can be polled.");
    }
    return new PollResult(jobs.getEngine().needsRun(job));
  }
}
