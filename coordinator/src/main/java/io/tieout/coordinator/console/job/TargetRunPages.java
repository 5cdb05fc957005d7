package io.tieout.coordinator.console.job;

import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.access.ConsoleRequests;
import io.tieout.coordinator.api.AccessFilter;
import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.console.Pages;
import io.tieout.coordinator.console.Redirects;
import io.tieout.coordinator.console.run.RunPage;
import io.tieout.coordinator.execution.RunExecutor;
import io.tieout.coordinator.execution.UndoService;
import io.tieout.coordinator.job.JobStore;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.RequestRejectedException;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.job.Target;
import io.tieout.core.load.TargetRun;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.UUID;
import javax.ws.rs.GET;
import javax.ws.rs.POST;
import javax.ws.rs.Path;
import javax.ws.rs.Produces;
import javax.ws.rs.core.Response;
import org.jboss.resteasy.reactive.RestPath;

/** Lists the runs that a stored load's target records, and previews the undo of the last. */
@Path(ConsoleRequests.CONSOLE)
@Produces(Pages.HTML)
public class TargetRunPages {
  private static final int MAX_RUNS = 50;

  private final JobStore jobs;
  private final RunStore runs;
  private final UndoService undoService;
  private final RunExecutor executor;

  TargetRunPages(JobStore jobs, RunStore runs, UndoService undoService, RunExecutor executor) {
    this.jobs = jobs;
    this.runs = runs;
    this.undoService = undoService;
    this.executor = executor;
  }

  @GET
  @Path("jobs/{name}/loads")
  public String renderPage(@RestPath String name) {
    StoredJob job = jobs.require(name);
    Target target =
        job.parseRequest()
            .parse()
            .findLoad()
            .orElseThrow(
                () -> RequestRejectedException.ofNotFound("The job " + name + " is not a load."))
            .target;
    return JobTemplates.loads(name, target.connection + ": " + target.table).render();
  }

  /** As in the API, a viewer may read this record from the target. */
  @GET
  @Path("jobs/{name}/target-runs")
  public String listTargetRuns(@RestPath String name, RoutingContext request) {
    StoredJob job = jobs.require(name);
    List<TargetRun> targetRuns = undoService.listTargetRuns(job.parseRequest(), MAX_RUNS);
    String refusal =
        targetRuns.stream()
            .filter(run -> !run.isUndone && run.kind != TargetRun.Kind.UNDO)
            .findFirst()
            .map(run -> run.undoRefusal)
            .orElse("");
    return JobTemplates.targetRuns(
            name,
            targetRuns.stream().map(run -> new TargetRunRow(run, runs)).collect(toList()),
            refusal,
            targetRuns.size() == MAX_RUNS,
            AccessFilter.isOperator(request))
        .render();
  }

  /** Starts the dry run of the undo of the target's run {@code run}. */
  @POST
  @Path("jobs/{name}/undo")
  public Response previewUndo(@RestPath String name, RoutingContext request) {
    StoredRun run =
        new StoredRun(
            UUID.randomUUID().toString(),
            jobs.require(name)
                .parseRequest()
                .withUndo(FormFields.ofQuery(request).getText("run"), true),
            name,
            AccessFilter.getPrincipal(request).name);
    executor.submit(run);
    return Redirects.redirectHtmx(RunPage.getPath(run)).build();
  }
}
