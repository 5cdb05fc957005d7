package io.tieout.coordinator.console.flow;

import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.core.job.Job;
import io.tieout.reports.LabeledValue;
import java.util.List;
import java.util.Map;

/** The variables of a stored job, as the fields of the form that starts a run. */
public final class VariableFields {
  private VariableFields() {}

  /** Formats each variable for a single-line input. */
  public static List<LabeledValue> formatVariables(Job job) {
    return job.variables.stream()
        .map(
            variable ->
                new LabeledValue(
                    variable.name, String.join(",", variable.values).replaceAll("[\r\n]", "")))
        .collect(toList());
  }

  /**
   * The variables that {@code form} changes. A field cannot hold every default, such as a list item
   * with a comma.
   */
  public static Map<String, String> parseOverrides(FormFields form, StoredJob job) {
    Map<String, String> overrides = form.getVariables();
    formatVariables(job.parseRequest().parse())
        .forEach(variable -> overrides.remove(variable.label, variable.value));
    return overrides;
  }
}
