package io.tieout.cli.command;

import static io.tieout.reports.jobfile.YamlText.toYamlList;
import static io.tieout.reports.jobfile.YamlText.toYamlScalar;
import static java.util.stream.Collectors.toList;

import io.tieout.engine.suite.TablePairing;
import java.util.Collections;
import java.util.List;

/** Builds the runnable, commented suite that {@code init} prints for two schemas. */
final class SuiteTemplate {
  private SuiteTemplate() {}

  static List<String> buildSuite(SideArguments sides, TablePairing tables) {
    List<String> lines = JobTemplate.buildHeader("compare_schemas", sides);
    Collections.addAll(
        lines,
        "suite:",
        "  # `schema: NAME` selects a schema other than the connection's default.",
        "  source: {connection: " + sides.source.role + "}",
        "  target: {connection: " + sides.target.role + "}",
        "");
    if (tables.unpaired.isEmpty()) {
      Collections.addAll(
          lines,
          "  # Globs of the tables to leave out; `include` selects tables instead.",
          "  # exclude: ['tmp_*']");
    } else {
      Collections.addAll(
          lines,
          "  # These are on one side only, which counts as a difference until they are excluded,",
          "  # or paired under `tables` with `target: {table: NAME}`.",
          "  # exclude: "
              + toYamlList(tables.unpaired.stream().map(table -> table.name).collect(toList())));
    }
    Collections.addAll(
        lines,
        "",
        "  # Also compares types, nullability, keys, indexes and sequences.",
        "  # structure: true",
        "",
        "  # `compare` fields for every table. A column applies to the tables that have it.",
        "  # defaults:",
        "  #   exclude: [loaded_at]",
        "  #   expect: {min_rows: 1}",
        "",
        "  # Every table is compared, listed here or not. An entry takes any `compare` or dataset field:",
        "  # {keys: [id], where: id > 0, rules: {name: {trim: true}}}",
        "  tables:");
    tables.pairs.stream()
        .map(table -> table.name)
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .forEach(name -> lines.add("    # " + toYamlScalar(name) + ": {}"));
    return lines;
  }
}
