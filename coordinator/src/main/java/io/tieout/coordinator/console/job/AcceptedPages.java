package io.tieout.coordinator.console.job;

import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.access.ConsoleRequests;
import io.tieout.coordinator.api.AccessFilter;
import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.console.JobRevisions;
import io.tieout.coordinator.console.Pages;
import io.tieout.coordinator.console.Redirects;
import io.tieout.coordinator.job.JobStore;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.AcceptedDifference;
import io.tieout.core.job.JobFile;
import io.tieout.reports.jobfile.AcceptEntries;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import javax.ws.rs.GET;
import javax.ws.rs.POST;
import javax.ws.rs.Path;
import javax.ws.rs.Produces;
import javax.ws.rs.core.Response;
import org.jboss.resteasy.reactive.RestPath;

/** Lists and removes the entries of a stored job's {@code accept}. */
@Path(ConsoleRequests.CONSOLE)
@Produces(Pages.HTML)
public class AcceptedPages {
  private final JobStore jobs;
  private final RunStore runs;

  AcceptedPages(JobStore jobs, RunStore runs) {
    this.jobs = jobs;
    this.runs = runs;
  }

  @GET
  @Path("jobs/{name}/accepted")
  public String listEntries(@RestPath String name, RoutingContext request) {
    return JobTemplates.accepted(
            new AcceptedPage(jobs.require(name), runs), AccessFilter.isOperator(request))
        .render();
  }

  /**
   * A field {@code entry.OFFSET} selects an entry; with {@code obsolete}, {@code obsolete.OFFSET}
   * does.
   */
  @POST
  @Path("jobs/{name}/accepted/remove")
  public Response removeEntries(@RestPath String name, String body, RoutingContext request) {
    StoredJob job = jobs.require(name);
    FormFields form = new FormFields(body);
    JobRevisions.requireRevision(job, form);
    String prefix = FormFields.ofQuery(request).has("obsolete") ? "obsolete." : "entry.";
    JobFile file = JobFile.parse(job.parseRequest().job, job.parseRequest().variables);
    List<AcceptedDifference> removed =
        AcceptEntries.listEntries(file.getJob()).stream()
            .filter(entry -> form.has(prefix + entry.offset))
            .collect(toList());
    if (removed.isEmpty()) {
      throw new UserErrorException("No entry is selected. Select the entries to remove.");
    }
    jobs.save(
        name,
        job.getVersion(),
        job.toEditedDefinition(AcceptEntries.editEntries(file, List.of(), removed)),
        AccessFilter.getPrincipal(request).name);
    return Redirects.refreshHtmx().build();
  }
}
