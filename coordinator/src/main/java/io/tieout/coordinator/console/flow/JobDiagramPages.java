package io.tieout.coordinator.console.flow;

import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.access.ConsoleRequests;
import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.console.Pages;
import io.tieout.coordinator.job.JobStore;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.job.Load;
import io.tieout.core.job.Target;
import io.tieout.core.job.Variable;
import io.tieout.core.result.JobPlan;
import io.tieout.core.result.PlanExplanation;
import io.tieout.engine.JobEngine;
import io.tieout.reports.CellText;
import io.tieout.reports.ReportMessages;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.ws.rs.POST;
import javax.ws.rs.Path;
import javax.ws.rs.Produces;

/** Queries a job's databases. The methods use POST, so they require the operator role. */
@Path(ConsoleRequests.CONSOLE)
@Produces(Pages.HTML)
public class JobDiagramPages {
  public static final int PREVIEW_ROWS = 10;

  private final JobEngine engine;
  private final JobStore jobs;
  private final RunStore runs;

  JobDiagramPages(JobEngine engine, JobStore jobs, RunStore runs) {
    this.engine = engine;
    this.jobs = jobs;
    this.runs = runs;
  }

  /**
   * The response also redraws the steps, because the job may have been edited since they were
   * drawn.
   */
  @POST
  @Path("preview")
  public String renderPreview(String body, RoutingContext request) {
    Job job = parseJob(new FormFields(body));
    JobDiagram diagram = new JobDiagram(job, null);
    String nodeId = FormFields.ofQuery(request).getText("node");
    List<Panel> panels =
        diagram.nodes.stream()
            .filter(node -> node.id.equals(nodeId))
            .findFirst()
            .map(node -> buildPanels(job, node))
            .orElseGet(
                () ->
                    List.of(
                        Panel.ofText(
                            "The job no longer has that step",
                            "Choose one of its present steps.")));
    return FlowTemplates.preview(diagram, nodeId, panels).render();
  }

  /** For a load that has no {@code keys}. */
  @POST
  @Path("history/keys")
  public String renderKeyFields(String body) {
    FormFields form = new FormFields(body);
    Job job = parseJob(form);
    List<String> keys;
    try {
      keys = engine.describeDataset(requireLoad(job).source, job.variables).primaryKey;
    } catch (UserErrorException unreadableSource) {
      // The history outlives its source.
      keys =
          runs.findLastStarted(job.name)
              .map(StoredRun::parseHeader)
              .orElseThrow(() -> unreadableSource)
              .keys;
    }
    if (keys.isEmpty()) {
      throw new UserErrorException("The load has no `keys`, and its source has no primary key.");
    }
    return FlowTemplates.keyFields(keys).render();
  }

  @POST
  @Path("history")
  public String renderHistory(String body) {
    FormFields form = new FormFields(body);
    Target target = requireLoad(parseJob(form)).target;
    List<String> key =
        form.getByPrefix("key.").values().stream()
            .map(text -> CellText.parseQuoted(text).orElse(text))
            .collect(toList());
    if (key.isEmpty()) {
      throw new UserErrorException("A history needs a value for each key column.");
    }
    return FlowTemplates.timeline(
            new Timeline(target, engine.queryHistory(target, key, null, Timeline.MAX_VERSIONS)))
        .render();
  }

  /**
   * {@code form} names a {@code run} or a {@code stored} job, or has the editor's text as {@code
   * job}.
   */
  private Job parseJob(FormFields form) {
    if (form.has("run")) {
      return runs.require(form.getText("run")).parseRequest().parse();
    }
    if (form.has("stored")) {
      StoredJob job = jobs.require(form.getText("stored"));
      Map<String, String> variables = new HashMap<>(job.parseRequest().variables);
      variables.putAll(VariableFields.parseOverrides(form, job));
      return JobFile.parse(job.parseRequest().job, variables).getJob();
    }
    return StoredRequest.createValidated(
            form.getText("job"), form.getVariables(), null, false, false)
        .parse();
  }

  private static Load requireLoad(Job job) {
    return job.findLoad()
        .orElseThrow(() -> new UserErrorException("A history needs a `load` job."));
  }

  private List<Panel> buildPanels(Job job, JobDiagram.Node node) {
    if (node.rows != null) {
      return buildRowPanels(node.rows, job.variables);
    }
    JobPlan jobPlan = engine.explain(job);
    if (job.findSuite().isPresent()) {
      return Panel.ofPlans(jobPlan);
    }
    PlanExplanation plan = jobPlan.comparisons.get(0);
    return node.kind.equals(JobDiagram.COMPARISON)
        ? buildComparisonPanels(plan)
        : buildTargetPanels(requireLoad(job).target, plan);
  }

  private List<Panel> buildRowPanels(Dataset dataset, List<Variable> variables) {
    return List.of(
        Panel.ofSql("SQL", engine.describeDataset(dataset, variables).sql),
        Panel.ofRows("First rows", engine.previewDataset(dataset, variables, PREVIEW_ROWS)));
  }

  private static List<Panel> buildComparisonPanels(PlanExplanation plan) {
    return List.of(
        Panel.ofPlan(plan),
        Panel.ofSql("First query on the source", plan.source.firstSql),
        Panel.ofSql("First query on the target", plan.target.firstSql));
  }

  private List<Panel> buildTargetPanels(Target target, PlanExplanation plan) {
    List<Panel> panels = new ArrayList<>();
    if (!plan.ddl.isEmpty()) {
      panels.add(
          Panel.ofSql(ReportMessages.getDdlHeading(true), String.join(";\n", plan.ddl) + ";"));
    }
    try {
      panels.addAll(
          buildRowPanels(
              Dataset.ofTable(target.connection.text, target.table.text, null), List.of()));
    } catch (UserErrorException missingTable) {
      panels.add(Panel.ofText("No rows to show", missingTable.toFailure().message));
    }
    return panels;
  }
}
