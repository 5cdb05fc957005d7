package io.tieout.coordinator.console.connection;

import io.tieout.coordinator.access.ConsoleRequests;
import io.tieout.coordinator.api.AccessFilter;
import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.console.Pages;
import io.tieout.coordinator.persistence.RequestRejectedException;
import io.tieout.core.job.Dataset;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.engine.JobEngine;
import io.tieout.protocol.Address;
import io.tieout.reports.NumberFormatter;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import javax.ws.rs.GET;
import javax.ws.rs.POST;
import javax.ws.rs.Path;
import javax.ws.rs.Produces;
import org.jboss.resteasy.reactive.RestPath;

/**
 * Shows the served connections. The methods that query a database use POST, so they require the
 * operator role.
 */
@Path(ConsoleRequests.CONSOLE)
@Produces(Pages.HTML)
public class ConnectionPages {
  private static final String SOURCE = "source";
  private static final String TARGET = "target";

  private final JobEngine engine;

  ConnectionPages(JobEngine engine) {
    this.engine = engine;
  }

  @GET
  @Path("connections")
  public String listConnections(RoutingContext request) {
    return ConnectionTemplates.connections(
            ConnectionView.listConnections(engine), AccessFilter.isOperator(request))
        .render();
  }

  @GET
  @Path("connections/{name}")
  public String renderConnection(@RestPath String name, RoutingContext request) {
    return ConnectionTemplates.connection(
            requireConnection(name),
            FormFields.ofQuery(request).getText("schema").strip(),
            AccessFilter.isOperator(request))
        .render();
  }

  @POST
  @Path("connections/{name}/status")
  public String renderStatus(@RestPath String name) {
    return ConnectionTemplates.status(
            NumberFormatter.formatCount(
                SchemaView.listTables(engine, requireConnection(name).name, "").tables.size(),
                "table"))
        .render();
  }

  @POST
  @Path("connections/{name}/tables")
  public String listTables(@RestPath String name, String body) {
    return ConnectionTemplates.tables(
            new SchemaView(
                engine, requireConnection(name).name, new FormFields(body).getText("schema")))
        .render();
  }

  @POST
  @Path("columns")
  public String listColumns(RoutingContext request) {
    SideChoice table = new SideChoice(SOURCE, FormFields.ofQuery(request));
    DatasetMetadata metadata =
        engine.describeDataset(
            Dataset.ofTable(
                    requireConnection(table.connection).name, table.getQualifiedTable(), null)
                .withRowSecurity(true),
            List.of());
    return ConnectionTemplates.columns(new TableView(metadata, request.request().query())).render();
  }

  @GET
  @Path("new")
  public String renderNewJobForm(RoutingContext request) {
    Pages.requireOperator(request);
    FormFields query = FormFields.ofQuery(request);
    return ConnectionTemplates.newJob(
            ConnectionView.listConnections(engine),
            query.getText("kind"),
            List.of(new SideChoice(SOURCE, query), new SideChoice(TARGET, query)))
        .render();
  }

  /** The schemas and tables to suggest for one {@code side} of a new job. */
  @POST
  @Path("new/choices")
  public String listChoices(String body, RoutingContext request) {
    SideChoice choice =
        new SideChoice(FormFields.ofQuery(request).getText("side"), new FormFields(body));
    return choice.connection.isEmpty()
        ? ""
        : ConnectionTemplates.choices(
                new SchemaView(engine, requireConnection(choice.connection).name, choice.schema),
                choice.side)
            .render();
  }

  private ConnectionView requireConnection(String name) {
    return ConnectionView.listConnections(engine).stream()
        .filter(connection -> connection.name.equals(Address.ofConnection(name).name))
        .findFirst()
        .orElseThrow(
            () ->
                RequestRejectedException.ofNotFound(
                    "No extractor or history-writer serves the connection `" + name + "`."));
  }
}
