package io.tieout.coordinator.console.editor;

import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.tieout.coordinator.console.flow.JobDiagram;
import io.tieout.coordinator.console.flow.Panel;
import java.util.List;

@CheckedTemplate(basePath = "console/editor")
final class EditorTemplates {
  private EditorTemplates() {}

  static native TemplateInstance editor(EditorDraft draft, String connections);

  static native TemplateInstance checked(
      List<String> notes, List<String> warnings, List<Panel> panels, JobDiagram flow);

  static native TemplateInstance conflict(EditConflict conflict);
}
