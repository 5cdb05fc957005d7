package io.tieout.cli.command;

import static io.tieout.reports.jobfile.YamlText.toYamlList;
import static io.tieout.reports.jobfile.YamlText.toYamlScalar;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.ConnectionUrl;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.reports.CellText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Builds the runnable, commented job file that {@code init} prints. */
final class JobTemplate {

  private final SideArguments sides;
  private final DatasetMetadata source;

  private final List<String> lines = new ArrayList<>();

  JobTemplate(SideArguments sides, DatasetMetadata source) {
    this.sides = sides;
    this.source = source;
  }

  List<String> buildComparison(DatasetMetadata target) {
    addHeader("compare_" + getBaseName(), "compare:");
    addDataset(sides.target, target);
    addKeys(target);
    addOptions(target);
    return lines;
  }

  List<String> buildLoad() {
    addHeader("FG_BATCH_" + getBaseName().toUpperCase(Locale.ROOT) + "_LOAD", "load:");
    addKeys(source);
    String example = toYamlList(List.of(getColumnNames(source).get(source.columns.size() - 1)));
    addLines(
        "  # The columns whose change makes a new version. Default: all but the keys.",
        "  # track: " + example,
        "",
        "  # Columns to correct in every version, with no new one.",
        "  # overwrite: " + example,
        "",
        "  target:",
        "    connection: " + sides.target.role,
        "    # It is made if it is missing; `tieout plan FILE` shows how.",
        "    table: " + toYamlScalar(sides.target.requireTable()),
        "    # scd2 keeps every version, upsert and update one row for each key, insert a log.",
        "    writer: scd2");
    return lines;
  }

  private String getBaseName() {
    return sides.source.requireTable().replaceAll("[^\\p{L}\\p{N}]+", "_");
  }

  private void addHeader(String name, String section) {
    lines.addAll(buildHeader(name, sides));
    addLines(section);
    addDataset(sides.source, source);
  }

  /** The lines of any job before its section. */
  static List<String> buildHeader(String name, SideArguments sides) {
    List<String> header =
        new ArrayList<>(
            List.of(
                "# `tieout plan FILE` checks this job, and `tieout run FILE` runs it.",
                "name: " + toYamlScalar(name),
                "",
                "connections:"));
    header.addAll(buildConnection(sides.source));
    header.addAll(buildConnection(sides.target));
    header.addAll(
        List.of(
            "",
            "# Defaults for :name in any SQL below; `--var name=value` overrides them.",
            "# variables: {since: 2022-01-01}",
            ""));
    return header;
  }

  private static List<String> buildConnection(SideArguments.SideArgument side) {
    ConnectionUrl url = ConnectionUrl.parse(side.url);
    String redactedUrl = url.formatWithoutPassword();
    boolean hasNoSecret =
        !url.isOpaque()
            && ConnectionUrl.parse(redactedUrl).getProperties().equals(url.getProperties());
    if (hasNoSecret) {
      return List.of("  " + side.role + ": " + toYamlScalar(redactedUrl));
    }
    String variable = side.role.toUpperCase(Locale.ROOT) + "_URL";
    return List.of(
        "  # Set " + variable + " to " + CellText.formatName(redactedUrl) + " with its password.",
        "  " + side.role + ": ${" + variable + "}");
  }

  private void addDataset(SideArguments.SideArgument side, DatasetMetadata metadata) {
    addLines(
        "  " + side.role + ":",
        "    connection: " + side.role,
        "    table: " + toYamlScalar(side.requireTable()));
    addLines(
        "    # where: created_at >= :since",
        "    # Without `columns`, all are read. A map renames, computes or totals: {net: sum(amount)}.",
        "    # columns:");
    for (Column column : metadata.columns) {
      addLines(
          "    #   - " + toYamlScalar(column.name) + "  # " + CellText.formatName(column.typeName));
    }
    addLines("");
  }

  private void addKeys(DatasetMetadata target) {
    List<String> keys = source.primaryKey.isEmpty() ? target.primaryKey : source.primaryKey;
    boolean onBothSides =
        keys.stream()
            .allMatch(
                key ->
                    IdentifierMatcher.indexOf(key, getColumnNames(source)) >= 0
                        && IdentifierMatcher.indexOf(key, getColumnNames(target)) >= 0);
    if (keys.isEmpty() || !onBothSides) {
      addLines(
          "  # There is no primary key to go by. Name the columns that identify a row.",
          "  # keys: " + toYamlList(getColumnNames(source).subList(0, 1)));
    } else {
      addLines("  # The columns that identify a row.", "  keys: " + toYamlList(keys));
    }
    addLines("");
  }

  private void addOptions(DatasetMetadata target) {
    List<String> unmatched = findUnpaired(getColumnNames(source), getColumnNames(target));
    unmatched.addAll(findUnpaired(getColumnNames(target), getColumnNames(source)));
    String example = toYamlScalar(getColumnNames(source).get(source.columns.size() - 1));
    if (unmatched.isEmpty()) {
      addLines("  # Columns to leave out.", "  # exclude: [" + example + "]");
    } else {
      addLines(
          "  # These are on one side only, which counts as a difference until they are excluded.",
          "  # exclude: " + toYamlList(unmatched));
    }
    addLines(
        "",
        "  # Columns to show but not compare.",
        "  # display: [" + example + "]",
        "",
        "  # What else counts as equal: tolerance, relative_tolerance, trim, ignore_case,",
        "  # empty_is_null, precision, map.",
        "  # rules:",
        "  #   " + example + ": {trim: true}",
        "",
        "  # For a replica that lags: read the differing keys again before reporting them.",
        "  # recheck: {after: 30s, times: 2}");
  }

  private void addLines(String... newLines) {
    lines.addAll(List.of(newLines));
  }

  private static List<String> getColumnNames(DatasetMetadata metadata) {
    return Column.getNames(metadata.columns);
  }

  private static List<String> findUnpaired(List<String> names, List<String> others) {
    int[] pairedIndexes = IdentifierMatcher.pairNames(names, others);
    return IntStream.range(0, pairedIndexes.length)
        .filter(i -> pairedIndexes[i] < 0)
        .mapToObj(names::get)
        .collect(toList());
  }
}
