package io.tieout.coordinator.console.editor;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.access.ConsoleRequests;
import io.tieout.coordinator.api.AccessFilter;
import io.tieout.coordinator.console.ConsoleTimes;
import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.console.JobRevisions;
import io.tieout.coordinator.console.Pages;
import io.tieout.coordinator.console.Redirects;
import io.tieout.coordinator.console.connection.ConnectionView;
import io.tieout.coordinator.console.flow.JobDiagram;
import io.tieout.coordinator.console.flow.JobDiagramPages;
import io.tieout.coordinator.console.flow.Panel;
import io.tieout.coordinator.job.JobDefinition;
import io.tieout.coordinator.job.JobStore;
import io.tieout.coordinator.job.Schedule;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.core.job.Job;
import io.tieout.core.result.JobPlan;
import io.tieout.engine.JobEngine;
import io.tieout.reports.ReportMessages;
import io.vertx.ext.web.RoutingContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.ws.rs.GET;
import javax.ws.rs.POST;
import javax.ws.rs.Path;
import javax.ws.rs.Produces;
import javax.ws.rs.core.Response;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Edits a job, checks it against its databases, and stores it. */
@Path(ConsoleRequests.CONSOLE)
@Produces(Pages.HTML)
public class EditorPages {
  private final JobStore jobs;
  private final RunStore runs;
  private final JobEngine engine;

  /** The editor's form, with the stored job that it replaces. */
  private final class Edit {
    final JobDefinition definition;

    /** Empty for a new job or a copy. */
    final String originalName;

    final @Nullable StoredJob original;
    final boolean hasConflict;

    /** The {@code query} may ask for a {@code copy}, or name the {@code revision} to replace. */
    Edit(FormFields form, FormFields query) {
      String cron = form.findText("schedule");
      definition =
          new JobDefinition(
              form.getText("job"),
              form.getVariables(),
              cron,
              cron == null ? null : form.findText("time_zone"),
              form.has("follow"));
      originalName = query.has("copy") ? "" : form.getText("original");
      original = jobs.find(originalName).orElse(null);
      String revision = (query.has("revision") ? query : form).getText("revision");
      hasConflict =
          !originalName.isEmpty()
              && (original == null || !JobRevisions.getRevision(original).equals(revision));
      if (!definition.name.equals(originalName)
          && jobs.find(definition.name).isPresent()
          && !hasConflict) {
        throw JobStore.createNameConflict(definition.name);
      }
    }

    String renderConflict() {
      return EditorTemplates.conflict(new EditConflict(originalName, original, definition))
          .render();
    }

    /** Whether at most the schedule changes. */
    boolean keepsJob() {
      return original != null
          && original.parseRequest().variables.equals(definition.request.variables)
          && original
              .parseRequest()
              .job
              .lines()
              .collect(toList())
              .equals(definition.request.job.lines().collect(toList()));
    }

    List<String> listNotes() {
      List<String> notes = new ArrayList<>();
      Schedule schedule = definition.schedule;
      if (original != null && !definition.name.equals(originalName)) {
        notes.add(
            "Saving renames `" + originalName + "` to `" + definition.name + "`, with its runs.");
      }
      if (schedule != null) {
        notes.add(
            "The schedule's next time is "
                + ConsoleTimes.formatScheduledTime(
                    schedule.getNextTime(Instant.now()), schedule.zone)
                + ".");
      }
      return notes;
    }
  }

  EditorPages(JobStore jobs, RunStore runs, JobEngine engine) {
    this.jobs = jobs;
    this.runs = runs;
    this.engine = engine;
  }

  @GET
  @Path("editor")
  public String renderEditor(RoutingContext request) {
    Pages.requireOperator(request);
    String connections =
        ConnectionView.listConnections(engine).stream()
            .map(connection -> connection.name)
            .collect(joining(" "));
    return EditorTemplates.editor(createDraft(FormFields.ofQuery(request)), connections).render();
  }

  @POST
  @Path("editor/check")
  public String validateJob(String body, RoutingContext request) {
    Edit edit = new Edit(new FormFields(body), FormFields.ofQuery(request));
    if (edit.hasConflict) {
      return edit.renderConflict();
    }
    List<String> notes = edit.listNotes();
    Job job = edit.definition.request.parse();
    JobPlan plan = engine.explain(job);
    List<Panel> panels = new ArrayList<>(Panel.ofPlans(plan));
    job.findSource()
        .ifPresent(
            source ->
                panels.add(
                    Panel.ofRows(
                        "The source's first rows",
                        engine.previewDataset(
                            source, job.variables, JobDiagramPages.PREVIEW_ROWS))));
    JobDiagram diagram =
        new JobDiagram(job, plan.comparisons.isEmpty() ? null : plan.comparisons.get(0).header);
    return EditorTemplates.checked(notes, ReportMessages.listWarnings(plan), panels, diagram)
        .render();
  }

  @POST
  @Path("editor/save")
  public Response saveJob(String body, RoutingContext request) {
    Edit edit = new Edit(new FormFields(body), FormFields.ofQuery(request));
    if (edit.hasConflict) {
      return Response.ok(edit.renderConflict()).build();
    }
    // The schedule of a job whose table is missing must stay editable.
    if (!edit.keepsJob()) {
      engine.explain(edit.definition.request.parse());
    }
    jobs.save(
        edit.originalName,
        edit.original == null ? 0 : edit.original.getVersion(),
        edit.definition,
        AccessFilter.getPrincipal(request).name);
    return Redirects.redirectHtmx(ConsoleRequests.CONSOLE + "/jobs/" + edit.definition.name)
        .build();
  }

  /** {@code query} names a stored {@code job} or a {@code run}, or has the fields of a new job. */
  private EditorDraft createDraft(FormFields query) {
    String name = query.findText("job");
    if (name != null) {
      return jobs.find(name)
          .map(EditorDraft::ofStoredJob)
          .orElseGet(() -> EditorDraft.ofMissingJob(name));
    }
    if (query.has("run")) {
      StoredRequest request = runs.require(query.getText("run")).parseRequest();
      return EditorDraft.ofNewJob(request.job, request.variables);
    }
    return EditorDraft.ofNewJob(
        NewJobText.buildText(query, candidate -> jobs.find(candidate).isPresent()), Map.of());
  }
}
