package io.tieout.coordinator.console.job;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.tieout.coordinator.access.ConsoleRequests;
import io.tieout.coordinator.api.AccessFilter;
import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.console.JobRevisions;
import io.tieout.coordinator.console.Pages;
import io.tieout.coordinator.console.Redirects;
import io.tieout.coordinator.console.flow.VariableFields;
import io.tieout.coordinator.console.run.RunPage;
import io.tieout.coordinator.execution.RunExecutor;
import io.tieout.coordinator.incremental.IncrementalJobs;
import io.tieout.coordinator.incremental.IncrementalOverview;
import io.tieout.coordinator.job.JobStore;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredRun;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Map;
import javax.ws.rs.GET;
import javax.ws.rs.POST;
import javax.ws.rs.Path;
import javax.ws.rs.Produces;
import javax.ws.rs.core.Response;
import org.jboss.resteasy.reactive.RestPath;

@Path(ConsoleRequests.CONSOLE)
@Produces(Pages.HTML)
public class JobPages {
  private static final int PAGE_SIZE = 25;

  private final JobStore jobs;
  private final RunStore runs;
  private final RunExecutor executor;
  private final IncrementalJobs incrementalJobs;

  JobPages(JobStore jobs, RunStore runs, RunExecutor executor, IncrementalJobs incrementalJobs) {
    this.incrementalJobs = incrementalJobs;
    this.jobs = jobs;
    this.runs = runs;
    this.executor = executor;
  }

  @GET
  public String listJobs(RoutingContext request) {
    long offset = FormFields.ofQuery(request).getNumber("after");
    List<StoredJob> storedJobs = jobs.listAll();
    Map<String, IncrementalOverview> overviews =
        incrementalJobs.listOverviews().stream()
            .collect(toMap(overview -> overview.name, overview -> overview));
    List<JobListItem> items =
        storedJobs.stream()
            .skip(offset)
            .limit(PAGE_SIZE)
            .map(job -> new JobListItem(job, runs, overviews.get(job.getName())))
            .collect(toList());
    return JobTemplates.jobs(
            items,
            offset + PAGE_SIZE < storedJobs.size() ? String.valueOf(offset + PAGE_SIZE) : "",
            AccessFilter.isOperator(request))
        .render();
  }

  @GET
  @Path("jobs/{name}")
  public String renderJob(@RestPath String name, RoutingContext request) {
    return JobTemplates.job(
            new JobPage(jobs.require(name), runs, incrementalJobs.findOverview(name).orElse(null)),
            AccessFilter.isOperator(request))
        .render();
  }

  @POST
  @Path("jobs/{name}/runs")
  public Response startRun(@RestPath String name, String body, RoutingContext request) {
    StoredJob job = jobs.require(name);
    FormFields form = new FormFields(body);
    String changeTime = form.findText("as_of");
    StoredRun run =
        job.createRun(
            form.getText("id"),
            VariableFields.parseOverrides(form, job),
            "now".equalsIgnoreCase(changeTime) ? null : changeTime,
            FormFields.ofQuery(request).has("dry"),
            form.has("allow_future"),
            AccessFilter.getPrincipal(request).name);
    // The page may show another target, or a comparison.
    if (!run.parseRequest().dryRun && run.parseRequest().parse().findLoad().isPresent()) {
      JobRevisions.requireRevision(job, form);
    }
    executor.submit(
        form.has("backfill")
            ? new StoredRun(
                run.getId(), run.parseRequest().withBackfill(), name, run.getStartedBy())
            : run);
    return Redirects.redirectHtmx(RunPage.getPath(run)).build();
  }

  @POST
  @Path("jobs/{name}/pause")
  public Response pauseJob(@RestPath String name) {
    jobs.setPaused(name, true);
    return Redirects.refreshHtmx().build();
  }

  @POST
  @Path("jobs/{name}/resume")
  public Response resumeJob(@RestPath String name) {
    jobs.setPaused(name, false);
    return Redirects.refreshHtmx().build();
  }

  @POST
  @Path("jobs/{name}/reset")
  public String resetJob(@RestPath String name) {
    return JobTemplates.reset(
            incrementalJobs.resetJob(name, jobs.require(name).parseRequest().parse()))
        .render();
  }

  @POST
  @Path("jobs/{name}/delete")
  public Response deleteJob(@RestPath String name) {
    jobs.delete(jobs.require(name));
    incrementalJobs.awaitReset(name);
    return Redirects.redirectHtmx(ConsoleRequests.CONSOLE).build();
  }
}
