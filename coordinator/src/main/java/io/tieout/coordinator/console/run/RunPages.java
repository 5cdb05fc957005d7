package io.tieout.coordinator.console.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.coordinator.access.ConsoleRequests;
import io.tieout.coordinator.api.AccessFilter;
import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.console.Pages;
import io.tieout.coordinator.console.Redirects;
import io.tieout.coordinator.job.RunJobResolver;
import io.tieout.coordinator.persistence.DifferenceStore;
import io.tieout.coordinator.persistence.ListedRun;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.coordinator.results.RunResult;
import io.vertx.ext.web.RoutingContext;
import java.net.URLEncoder;
import java.util.List;
import javax.ws.rs.GET;
import javax.ws.rs.Path;
import javax.ws.rs.Produces;
import javax.ws.rs.core.Response;
import org.jboss.resteasy.reactive.RestPath;

/** Shows runs and their rows. */
@Path(ConsoleRequests.CONSOLE)
@Produces(Pages.HTML)
public class RunPages {
  private static final int RUNS_PER_PAGE = 50;
  private static final int GROUP_ROWS = 10;

  private final RunStore runs;
  private final DifferenceStore differences;
  private final RunJobResolver jobResolver;

  RunPages(RunStore runs, DifferenceStore differences, RunJobResolver jobResolver) {
    this.runs = runs;
    this.differences = differences;
    this.jobResolver = jobResolver;
  }

  @GET
  @Path("runs")
  public String listRuns(RoutingContext request) {
    FormFields query = FormFields.ofQuery(request);
    String before = query.findText("before");
    List<ListedRun> page =
        runs.listNewest(
            ListedRun.class,
            query.findText("job"),
            before == null ? null : runs.require(before),
            RUNS_PER_PAGE);
    return RunTemplates.runs(
            RunListItem.of(page),
            query.getText("job"),
            page.size() < RUNS_PER_PAGE
                ? ""
                : URLEncoder.encode(page.get(RUNS_PER_PAGE - 1).getId(), UTF_8))
        .render();
  }

  @GET
  @Path("runs/{id}")
  public String renderRun(@RestPath String id, RoutingContext request) {
    StoredRun run = runs.require(id);
    boolean operator = AccessFilter.isOperator(request);
    RunResult result = run.hasSummary() ? new RunResult(run, differences) : null;
    return RunTemplates.run(
            new RunPage(
                run,
                jobResolver.findJob(run).orElse(null),
                result,
                FormFields.ofQuery(request),
                operator),
            operator)
        .render();
  }

  @GET
  @Path("runs/{id}/progress")
  public Response renderProgress(@RestPath String id) {
    StoredRun run = runs.require(id);
    return (run.getStatus().hasEnded()
            ? Redirects.refreshHtmx()
            : Response.ok(RunTemplates.progress(new ProgressPanel(run)).render()))
        .build();
  }

  @GET
  @Path("runs/{id}/group")
  public String renderGroup(@RestPath String id, RoutingContext request) {
    StoredRun run = runs.require(id);
    DifferenceSelection selection =
        new DifferenceSelection(new RunResult(run, differences), FormFields.ofQuery(request));
    return RunTemplates.group(
            new RowPage(
                selection,
                GROUP_ROWS,
                new PendingAccepts(run, jobResolver.findJob(run).orElse(null)),
                false))
        .render();
  }
}
