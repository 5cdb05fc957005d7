package io.tieout.coordinator.console.run;

import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.access.ConsoleRequests;
import io.tieout.coordinator.api.AccessFilter;
import io.tieout.coordinator.api.RepairSubmission;
import io.tieout.coordinator.api.RunRepairSubmission;
import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.console.Pages;
import io.tieout.coordinator.console.Redirects;
import io.tieout.coordinator.execution.RunExecutor;
import io.tieout.coordinator.execution.UndoService;
import io.tieout.coordinator.job.JobStore;
import io.tieout.coordinator.job.RunJobResolver;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.DifferenceStore;
import io.tieout.coordinator.persistence.RequestRejectedException;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.coordinator.results.RunResult;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.AcceptedDifference;
import io.tieout.core.job.JobFile;
import io.tieout.core.load.LoadMode;
import io.tieout.core.repair.RepairOptions;
import io.tieout.core.result.Difference;
import io.tieout.core.result.DifferenceLines;
import io.tieout.core.result.ResultHeader;
import io.tieout.reports.jobfile.AcceptEntries;
import io.tieout.reports.jobfile.AcceptEntryCollector;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.ws.rs.POST;
import javax.ws.rs.Path;
import javax.ws.rs.Produces;
import javax.ws.rs.core.Response;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.jboss.resteasy.reactive.RestPath;

/** What an operator does from a run's page. */
@Path(ConsoleRequests.CONSOLE)
@Produces(Pages.HTML)
public class RunActions {
  private final RunStore runs;
  private final JobStore jobs;
  private final DifferenceStore differences;
  private final RunExecutor executor;
  private final RunJobResolver jobResolver;

  RunActions(
      RunStore runs,
      JobStore jobs,
      DifferenceStore differences,
      RunExecutor executor,
      RunJobResolver jobResolver) {
    this.runs = runs;
    this.jobs = jobs;
    this.differences = differences;
    this.executor = executor;
    this.jobResolver = jobResolver;
  }

  @POST
  @Path("runs/{id}/cancel")
  public Response cancelRun(@RestPath String id) {
    executor.cancel(runs.require(id));
    return Redirects.refreshHtmx().build();
  }

  /** Compares again with the run's variables, by the job as it is stored now. */
  @POST
  @Path("runs/{id}/again")
  public Response repeatComparison(@RestPath String id, RoutingContext request) {
    StoredRun run = runs.require(id);
    StoredJob job = jobResolver.findJob(run).orElse(null);
    StoredRequest repeated = jobResolver.resolveCurrentRequest(run);
    if (repeated.parse().findLoad().isPresent()) {
      throw RequestRejectedException.ofConflict("The job is a load. Start it from its own page.");
    }
    return startRun(repeated, job, request);
  }

  /** Starts the load that a dry run previewed, with its text, variables and change time. */
  @POST
  @Path("runs/{id}/load")
  public Response applyDryRun(@RestPath String id, RoutingContext request) {
    StoredRun run = runs.require(id);
    StoredRequest previewed = run.parseRequest();
    StoredJob job = jobResolver.findJob(run).orElse(null);
    if (!previewed.dryRun || previewed.getMode() == LoadMode.UNDO) {
      throw RequestRejectedException.ofConflict("Run " + id + " is not the dry run of a load.");
    }
    if (job != null && !job.parseRequest().job.equals(previewed.job)) {
      throw RequestRejectedException.ofConflict(
          "The job has been edited since this dry run. Start another from the job's page.");
    }
    return startRun(previewed.withoutDryRun(), job, request);
  }

  /**
   * Previews the undo of a load, or with the query parameter {@code apply} applies that of a
   * preview.
   */
  @POST
  @Path("runs/{id}/undo")
  public Response startUndo(@RestPath String id, RoutingContext request) {
    FormFields query = FormFields.ofQuery(request);
    return submitRun(
        UndoService.createUndoRun(
            runs.require(id),
            query.getText("id"),
            !query.has("apply"),
            AccessFilter.getPrincipal(request).name));
  }

  /**
   * Previews a repair, or with the query parameter {@code apply} makes the changes of a preview.
   */
  @POST
  @Path("runs/{id}/repairs")
  public Response startRepair(@RestPath String id, String body, RoutingContext request) {
    FormFields form = new FormFields(body);
    StoredRun basis = runs.require(id);
    RepairOptions previewed = basis.parseRequest().repair;
    RepairSubmission options = new RepairSubmission();
    options.apply = FormFields.ofQuery(request).has("apply");
    options.only = form.findText("only");
    options.maxDeletes = form.findText("max_deletes");
    if (options.apply && (previewed == null || previewed.apply)) {
      throw RequestRejectedException.ofConflict("Run " + id + " is not the preview of a repair.");
    }

    RunRepairSubmission submission = new RunRepairSubmission();
    submission.id = FormFields.ofQuery(request).getText("id");
    submission.repair = options;
    return submitRun(submission.toRun(basis, jobResolver, AccessFilter.getPrincipal(request)));
  }

  /**
   * Adds the selected rows of a page to the job's {@code accept}, or with {@code all} every row
   * that matches.
   */
  @POST
  @Path("runs/{id}/accept")
  public Response acceptDifferences(@RestPath String id, String body, RoutingContext request) {
    StoredRun run = runs.require(id);
    FormFields form = new FormFields(body);
    FormFields query = FormFields.ofQuery(request);
    StoredJob job =
        Optional.ofNullable(run.getJob())
            .flatMap(jobs::find)
            .orElseThrow(
                () ->
                    RequestRejectedException.ofConflict(
                        "Accepted differences are kept in a stored job, and this run has none."));
    DifferenceSelection selection = new DifferenceSelection(new RunResult(run, differences), query);
    ResultHeader header = selection.result.header;
    JobFile file = JobFile.parse(job.parseRequest().job, job.parseRequest().variables);
    if (!selection.result.summary.isComparison()
        || file.getJob().findLoad().isPresent()
        || file.getJob().findSuite().isPresent() != (header.table != null)) {
      throw RequestRejectedException.ofConflict(
          "The stored job is not a comparison or a suite like that of this run.");
    }
    if (!jobResolver.hasCurrentSettings(run)) {
      throw RequestRejectedException.ofConflict(
          "The job's sides or settings have been edited since this run. Run it again, and accept the differences of that run.");
    }
    AcceptEntryCollector collector = createCollector(form);
    PendingAccepts pending = new PendingAccepts(run, job);
    if (query.has("all")) {
      selection.result.streamLines(
          selection.filter.differenceFilter,
          0,
          lines ->
              collector.add(
                  header,
                  DifferenceLines.read(header, lines).stream()
                      .filter(row -> !pending.claimEntry(header, row))
                      .collect(toList())));
    } else {
      collector.add(
          header,
          listSelectedRows(new RowPage(selection, RowPage.PAGE_SIZE, pending, false), form));
    }
    List<AcceptedDifference> added = collector.getEntries();
    if (!added.isEmpty()) {
      jobs.save(
          job.getName(),
          job.getVersion(),
          job.toEditedDefinition(AcceptEntries.editEntries(file, added, List.of())),
          AccessFilter.getPrincipal(request).name);
    }
    return Redirects.refreshHtmx().build();
  }

  private static AcceptEntryCollector createCollector(FormFields form) {
    String reason = form.findText("reason");
    String until = form.findText("until");
    if (reason == null) {
      throw new UserErrorException("“Reason” must not be empty.");
    }
    return new AcceptEntryCollector(
        reason, until == null ? null : AcceptEntries.parseLastDay("“Last day”", until));
  }

  private static List<Difference> listSelectedRows(RowPage page, FormFields form) {
    if (form.getByPrefix(RowPage.CHECKBOX_PREFIX).isEmpty()) {
      throw new UserErrorException("No row is selected. Select the rows to accept.");
    }
    return IntStream.range(0, page.rows.size())
        .filter(index -> form.has(RowPage.CHECKBOX_PREFIX + index) && !page.isAccepted(index))
        .mapToObj(page.rows::get)
        .collect(toList());
  }

  private Response startRun(
      StoredRequest runRequest, @Nullable StoredJob job, RoutingContext request) {
    return submitRun(
        new StoredRun(
            FormFields.ofQuery(request).getText("id"),
            runRequest,
            job == null ? null : job.getName(),
            AccessFilter.getPrincipal(request).name));
  }

  private Response submitRun(StoredRun run) {
    executor.submit(run);
    return Redirects.redirectHtmx(RunPage.getPath(run)).build();
  }
}
