package io.tieout.cli.command;

import static java.util.stream.Collectors.joining;

import io.tieout.core.job.FileOptions;
import io.tieout.reports.jobfile.YamlText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code diff} for files. Each is the job file's field of that name. */
final class FileReadOptions {
  @Option(
      names = "--delimiter",
      paramLabel = "DELIMITER",
      description = "For files: comma, semicolon, tab, pipe, or one character.")
  @Nullable String delimiter;

  @Option(
      names = "--quote",
      paramLabel = "CHARACTER",
      description = "For files: the quote character, or none.")
  @Nullable String quote;

  @Option(
      names = "--encoding",
      paramLabel = "CHARSET",
      description = "For files: the character set, such as windows-1252.")
  @Nullable String encoding;

  @Option(names = "--sheet", paramLabel = "NAME", description = "For xlsx files: the sheet.")
  @Nullable String sheet;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "For files: the line with the column names.")
  @Nullable String headerLine;

  @Option(
      names = "--column-names",
      paramLabel = "NAME",
      split = ",",
      description = "For files with no header: the names of the columns.")
  List<String> columnNames = new ArrayList<>();

  @Option(
      names = "--null-values",
      paramLabel = "TEXT",
      split = ",",
      description = "For files: the cells that are NULL, such as NaN.")
  List<String> nullValues = new ArrayList<>();

  @Option(
      names = "--formats",
      paramLabel = "COLUMN=FORMAT",
      description =
          "For files: decimal_point, decimal_comma, day_first, month_first, year_first or text; repeat for more.")
  Map<String, String> formats = new LinkedHashMap<>();

  FileOptions toFileOptions() {
    List<String> fields = new ArrayList<>();
    BiConsumer<String, @Nullable String> addScalar =
        (field, value) -> {
          if (value != null) {
            fields.add(field + ": " + YamlText.toYamlScalar(value));
          }
        };
    addScalar.accept("delimiter", delimiter);
    addScalar.accept("quote", quote);
    addScalar.accept("encoding", encoding);
    addScalar.accept("sheet", sheet);
    addScalar.accept("header_line", headerLine);
    if (!columnNames.isEmpty()) {
      fields.add("column_names: " + formatList(columnNames));
    }
    if (!nullValues.isEmpty()) {
      fields.add("null_values: " + formatList(nullValues));
    }
    if (!formats.isEmpty()) {
      fields.add("formats: " + YamlText.toYamlMap(formats));
    }
    return fields.isEmpty() ? FileOptions.NONE : FileOptions.parse(String.join("\n", fields));
  }

  private static String formatList(List<String> values) {
    return values.stream().map(YamlText::toYamlScalar).collect(joining(", ", "[", "]"));
  }
}
