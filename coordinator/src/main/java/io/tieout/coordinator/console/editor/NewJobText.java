package io.tieout.coordinator.console.editor;

import static io.tieout.reports.jobfile.YamlText.toYamlScalar;

import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.console.connection.SideChoice;
import java.util.List;
import java.util.function.Predicate;

/** Writes the job file for the two sides that the form of a new job has chosen. */
final class NewJobText {
  /** Leaves room for a suffix within the length of a job's name. */
  private static final int MAX_NAME_LENGTH = 90;

  private final SideChoice source;
  private final SideChoice target;
  private final Predicate<String> isNameTaken;
  private final StringBuilder text = new StringBuilder();

  private NewJobText(FormFields form, Predicate<String> isNameTaken) {
    source = new SideChoice("source", form);
    target = new SideChoice("target", form);
    this.isNameTaken = isNameTaken;
  }

  /** The field {@code kind} is {@code suite}, {@code load}, or else a comparison. */
  static String buildText(FormFields form, Predicate<String> isNameTaken) {
    NewJobText job = new NewJobText(form, isNameTaken);
    switch (form.getText("kind")) {
      case "suite":
        job.addHeader(
            "suite",
            (job.source.schema.isEmpty() ? job.source.connection : job.source.schema)
                + "_migration");
        job.addSide(job.source, "schema", job.source.schema);
        job.addSide(job.target, "schema", job.target.schema);
        return job.text + "  structure: true\n";
      case "load":
        job.addHeader("load", "load_" + job.target.table);
        job.addTables();
        return job.text + "    writer: scd2\n";
      default:
        job.addHeader("compare", "compare_" + job.source.table);
        job.addTables();
        return job.text.toString();
    }
  }

  private void addHeader(String section, String label) {
    String baseName = label.replaceAll("[^A-Za-z0-9]+", "_").replaceAll("^_|_$", "");
    baseName = baseName.substring(0, Math.min(baseName.length(), MAX_NAME_LENGTH));
    String name = baseName;
    for (int suffix = 2; isNameTaken.test(name); suffix++) {
      name = baseName + "_" + suffix;
    }
    text.append("name: ").append(toYamlScalar(name)).append('\n').append(section).append(":\n");
  }

  private void addTables() {
    List.of(source, target)
        .forEach(
            side -> addSide(side, "table", side.table.isEmpty() ? "" : side.getQualifiedTable()));
  }

  private void addSide(SideChoice side, String field, String value) {
    text.append("  ")
        .append(side.side)
        .append(":\n    connection: ")
        .append(side.connection.isEmpty() ? "" : toYamlScalar(side.connection))
        .append('\n');
    if (!value.isEmpty()) {
      text.append("    ").append(field).append(": ").append(toYamlScalar(value)).append('\n');
    }
  }
}
