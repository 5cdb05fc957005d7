package io.tieout.coordinator.console.flow;

import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import java.util.List;

@CheckedTemplate(basePath = "console/flow")
final class FlowTemplates {
  private FlowTemplates() {}

  static native TemplateInstance preview(JobDiagram flow, String selected, List<Panel> panels);

  static native TemplateInstance keyFields(List<String> keys);

  static native TemplateInstance timeline(Timeline timeline);
}
