package io.tieout.reports;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.StructureDifference;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * A suite's tables have different columns, so each line is one value: a changed column of a row on
 * both sides, or any column of a row on one side. Other findings follow the rows.
 */
public final class SuiteCsvReport implements Report {
  private static final List<String> COLUMNS =
      List.of("table", "op", "key", "column", "source", "target");
  private static final String PRESENT = "present";
  private static final String ABSENT = "absent";

  private final OutputStream out;
  private @Nullable CsvWriter writer;

  public SuiteCsvReport(OutputStream out) {
    this.out = out;
  }

  @Override
  public void add(ResultHeader header, List<Difference> batch) {
    List<List<String>> lines = new ArrayList<>();
    for (Difference row : batch) {
      String key =
          IntStream.range(0, row.key.size())
              .mapToObj(
                  i ->
                      header.keys.get(i)
                          + "="
                          + CellText.formatValue(row.key.get(i), Integer.MAX_VALUE))
              .collect(joining(", "));
      if (header.columns.isEmpty()) {
        lines.add(Arrays.asList(header.table, row.op.name(), key, "", "", ""));
      }
      for (int column = 0; column < header.columns.size(); column++) {
        if (row.op != Difference.Op.U || row.changed.contains(column)) {
          lines.add(
              Arrays.asList(
                  header.table,
                  row.op.name(),
                  key,
                  header.columns.get(column),
                  row.source == null ? "" : row.source.get(column),
                  row.target == null ? "" : row.target.get(column)));
        }
      }
    }
    writeLines(lines);
  }

  @Override
  public void finish(RunSummary summary) {
    SuiteSummary suite = summary.findSuite().orElseThrow();
    List<List<String>> lines = new ArrayList<>();
    suite.getSortedTables().forEach(table -> addFindings(table, lines));
    suite.listErrors.forEach(message -> lines.add(List.of("", "error", "", "", message, "")));
    writeLines(lines);
  }

  private static void addFindings(TableResult table, List<List<String>> lines) {
    if (table.failure != null) {
      lines.add(List.of(table.name, "error", "", "", table.failure.message, ""));
    } else if (table.summary == null) {
      boolean inSource = table.outcome == TableResult.Outcome.ONLY_IN_SOURCE;
      lines.add(
          List.of(
              table.name,
              "table",
              "",
              "",
              inSource ? PRESENT : ABSENT,
              inSource ? ABSENT : PRESENT));
    } else {
      table.summary.columnsOnlyInSource.forEach(
          column -> lines.add(List.of(table.name, "column", "", column, PRESENT, ABSENT)));
      table.summary.columnsOnlyInTarget.forEach(
          column -> lines.add(List.of(table.name, "column", "", column, ABSENT, PRESENT)));
    }
    for (StructureDifference difference : table.structure) {
      lines.add(
          List.of(
              table.name,
              difference.category.getLabel(),
              "",
              String.join(", ", difference.columns),
              requireNonNullElse(difference.source, ABSENT),
              requireNonNullElse(difference.target, ABSENT)));
    }
  }

  /** A run that fails before its first result writes nothing. */
  private void writeLines(List<List<String>> lines) {
    if (writer == null) {
      writer = new CsvWriter(out, COLUMNS);
    }
    writer.writeRows(lines);
  }
}
