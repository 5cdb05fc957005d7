package io.tieout.coordinator.console.job;

import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import java.util.List;

@CheckedTemplate(basePath = "console/job")
final class JobTemplates {
  private JobTemplates() {}

  static native TemplateInstance jobs(List<JobListItem> jobs, String next, boolean operator);

  static native TemplateInstance job(JobPage page, boolean operator);

  static native TemplateInstance accepted(AcceptedPage page, boolean operator);

  static native TemplateInstance reset(List<String> sentences);

  static native TemplateInstance loads(String job, String target);

  static native TemplateInstance targetRuns(
      String job, List<TargetRunRow> runs, String refusal, boolean truncated, boolean operator);
}
