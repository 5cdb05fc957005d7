package io.tieout.core.job;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.core.job.Target.MetadataColumn;
import io.tieout.core.job.Target.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a load's {@code target}. */
final class TargetParser {
  private static final List<String> FIELDS =
      Stream.concat(
              Stream.of(
                  "connection",
                  "table",
                  "writer",
                  "where",
                  "deletes",
                  "max_deletes",
                  "truncate",
                  "history",
                  "generated_key",
                  "open_end",
                  "undo_runs"),
              Arrays.stream(MetadataColumn.values()).map(TargetParser::getFieldName))
          .collect(toList());

  private static final Pattern DATE =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?Z?)?");

  private static final int DEFAULT_UNDO_RUNS = 10;
  private static final int MAX_UNDO_RUNS = 10_000;

  private enum Deletes {
    APPLY,
    IGNORE
  }

  private final YamlSection target;
  private final DatasetParser datasets;
  private final Writer writer;

  TargetParser(YamlField field, DatasetParser datasets) {
    this.target = field.asSection(FIELDS);
    this.datasets = datasets;
    this.writer = target.findEnum("writer", Writer.values()).orElse(Writer.SCD2);
  }

  Optional<Target> parse(boolean changeLog) {
    Optional<SourceText> connection =
        target.requireField("connection").flatMap(datasets::parseConnection);
    SourceText table = target.requireText("table");
    List<Target.ColumnName> columnNames = new ArrayList<>();
    for (MetadataColumn column : MetadataColumn.values()) {
      Writer[] writers = column.supportsAllWriters() ? Writer.values() : new Writer[] {Writer.SCD2};
      findWriterField(getFieldName(column), writers)
          .flatMap(YamlField::asText)
          .ifPresent(name -> columnNames.add(new Target.ColumnName(column, name)));
    }
    SourceText openEnd =
        findWriterField("open_end", Writer.SCD2).flatMap(TargetParser::parseOpenEnd).orElse(null);
    Target.GeneratedKey generated =
        target.findField("generated_key").map(TargetParser::parseGeneratedKey).orElse(null);
    SourceText history =
        findWriterField("history", Writer.UPSERT, Writer.UPDATE)
            .map(entry -> entry.asSection(List.of("table")).requireText("table"))
            .orElse(null);
    SourceText where = target.findField("where").flatMap(datasets::parseSql).orElse(null);
    boolean ignoreDeletes =
        target.findEnum("deletes", Deletes.values()).orElse(Deletes.APPLY) == Deletes.IGNORE;
    CountLimit limit = target.findField("max_deletes").flatMap(CountLimit::parse).orElse(null);
    boolean truncate = target.getBoolean("truncate");
    if (truncate
        && findWriterField("truncate", Writer.UPSERT, Writer.INSERT).isPresent()
        && (changeLog || ignoreDeletes)) {
      target.addError(
          "truncate",
          "`truncate` needs a full snapshot whose deletes are applied: it cannot be combined with `changes` or `deletes: ignore`.");
    }
    int undoRuns =
        target
            .findField("undo_runs")
            .map(field -> field.asInteger(0, MAX_UNDO_RUNS))
            .orElse(DEFAULT_UNDO_RUNS);
    return connection.map(
        name ->
            new Target(
                name,
                table,
                writer,
                columnNames,
                openEnd,
                generated,
                history,
                where,
                ignoreDeletes,
                limit,
                truncate,
                undoRuns));
  }

  private static String getFieldName(MetadataColumn column) {
    return column.getDefaultName() + "_column";
  }

  /** Returns the field {@code name}, which is valid only with one of {@code writers}. */
  private Optional<YamlField> findWriterField(String name, Writer... writers) {
    Optional<YamlField> field = target.findField(name);
    if (field.isEmpty() || List.of(writers).contains(writer)) {
      return field;
    }
    String expected = Arrays.stream(writers).map(Writer::getConfigName).collect(joining("` or `"));
    target.addError(
        name,
        String.format(
            "`%s` requires the writer `%s`, not `%s`.", name, expected, writer.getConfigName()));
    return Optional.empty();
  }

  private static Target.GeneratedKey parseGeneratedKey(YamlField field) {
    YamlSection key = field.asSection(List.of("column", "sequence"));
    return new Target.GeneratedKey(
        key.requireText("column"), key.findText("sequence").orElse(null));
  }

  private static Optional<SourceText> parseOpenEnd(YamlField field) {
    Optional<SourceText> text = field.asText();
    text.filter(date -> !DATE.matcher(date.text).matches())
        .ifPresent(date -> field.addValueError("a date such as 9999-12-31", date.text));
    return text;
  }
}
