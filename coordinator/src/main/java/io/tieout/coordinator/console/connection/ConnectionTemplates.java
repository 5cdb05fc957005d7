package io.tieout.coordinator.console.connection;

import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import java.util.List;

@CheckedTemplate(basePath = "console/connection")
final class ConnectionTemplates {
  private ConnectionTemplates() {}

  static native TemplateInstance connections(List<ConnectionView> connections, boolean operator);

  static native TemplateInstance connection(
      ConnectionView connection, String schema, boolean operator);

  static native TemplateInstance status(String tableCount);

  static native TemplateInstance tables(SchemaView schema);

  static native TemplateInstance columns(TableView table);

  static native TemplateInstance newJob(
      List<ConnectionView> connections, String kind, List<SideChoice> sides);

  static native TemplateInstance choices(SchemaView schema, String side);
}
