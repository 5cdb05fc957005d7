package io.tieout.core.job;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Parses a job's datasets, and collects their SQL for variable validation. */
final class DatasetParser {
  private static final List<String> CLAUSE_FIELDS =
      List.of("join", "where", "columns", "replace", "distinct", "having");
  static final List<String> DATASET_FIELDS =
      Stream.concat(
              withClauseFields("connection", "table", "query", "steps", "row_security").stream(),
              FileOptionsParser.FIELDS.stream())
          .collect(toList());
  private static final List<String> STEP_FIELDS = withClauseFields("name");

  private enum JoinType {
    INNER,
    LEFT
  }

  private final List<String> sql = new ArrayList<>();
  private final Set<String> connections = new LinkedHashSet<>();

  private final List<Variable> variables;

  DatasetParser(List<Variable> variables) {
    this.variables = variables;
  }

  /** The names of the connections that were parsed, without duplicates. */
  List<String> getConnections() {
    return List.copyOf(connections);
  }

  Optional<SourceText> parseConnection(YamlField field) {
    Optional<SourceText> connection = ConnectionsSection.parseReference(field);
    connection.ifPresent(name -> connections.add(name.text));
    return connection;
  }

  List<String> getSqlFragments() {
    return sql;
  }

  Optional<Dataset> parse(YamlField field) {
    YamlSection dataset = field.asSection(DATASET_FIELDS);
    Optional<SourceText> connection =
        dataset.requireField("connection").flatMap(this::parseConnection);
    dataset.requireOneOf("table", "query");
    Dataset parsed = parseFields(dataset, connection.orElse(SourceText.of("")));
    return connection.map(name -> parsed);
  }

  /** Reads every field of {@code dataset} except its connection. */
  Dataset parseFields(YamlSection dataset, SourceText connection) {
    SourceText table = dataset.findField("table").flatMap(this::parseTable).orElse(null);
    SourceText query = dataset.findField("query").flatMap(this::parseSql).orElse(null);
    List<Step> steps = new ArrayList<>(List.of(parseStep(Step.FIRST, dataset)));
    for (YamlField item : dataset.getItems("steps")) {
      YamlSection step = item.asSection(STEP_FIELDS);
      String name = step.requireText("name").text;
      if (name.equals(Step.FIRST)) {
        item.addError(
            "`"
                + Step.FIRST
                + "` is reserved for the input of the first step. Give this step another name.");
      } else if (!name.isEmpty()
          && steps.stream().anyMatch(earlier -> earlier.name.equalsIgnoreCase(name))) {
        item.addError("There is already a step named " + YamlField.quoteSafely(name) + ".");
      }
      steps.add(parseStep(name, step));
    }
    FileOptions files = FileOptionsParser.parse(dataset);
    boolean rowSecurity = dataset.getBoolean("row_security");
    return new Dataset(connection, table, query, steps, files, rowSecurity);
  }

  private Optional<SourceText> parseTable(YamlField field) {
    return parseSql(field)
        .map(
            table ->
                new SourceText(
                    VariablesSection.expandName(table.text, variables, field), table.line));
  }

  private Step parseStep(String name, YamlSection step) {
    List<Step.Output> columns = step.findField("columns").map(this::parseColumns).orElse(List.of());
    YamlField replace = step.findField("replace").orElse(null);
    List<Step.Output> replacements =
        replace == null ? List.of() : parseExpressions(replace.asEntries());
    if (replace != null && !columns.isEmpty()) {
      columns = applyReplacements(columns, replacements, replace);
      replacements = List.of();
    }
    return new Step(
        name,
        step.getItems("join").stream().map(this::parseJoin).collect(toList()),
        step.findField("where").flatMap(this::parseSql).orElse(null),
        columns,
        replacements,
        step.getBoolean("distinct"),
        step.findField("having").flatMap(this::parseSql).orElse(null));
  }

  private Step.Join parseJoin(YamlField item) {
    YamlSection join = item.asSection(List.of("table", "on", "type"));
    JoinType type = join.findEnum("type", JoinType.values()).orElse(JoinType.INNER);
    return new Step.Join(
        join.requireField("table").flatMap(this::parseTable).orElse(SourceText.of("")),
        join.requireField("on").flatMap(this::parseSql).orElse(SourceText.of("")),
        type == JoinType.LEFT);
  }

  private List<Step.Output> parseColumns(YamlField field) {
    List<YamlField> entries = field.isMap() ? field.asEntries() : field.asList();
    if (entries.isEmpty()) {
      field.addError("`columns` is empty. Omit it to read every column.");
    }
    if (!field.isMap()) {
      return field.asNames().stream().map(name -> new Step.Output(name, null)).collect(toList());
    }
    return parseExpressions(entries);
  }

  /** Beside {@code columns}, {@code replace} gives an expression to a name in that list. */
  private static List<Step.Output> applyReplacements(
      List<Step.Output> columns, List<Step.Output> replacements, YamlField field) {
    List<Step.Output> outputs = new ArrayList<>(columns);
    for (Step.Output replacement : replacements) {
      int index =
          IntStream.range(0, outputs.size())
              .filter(
                  i ->
                      outputs.get(i).expression == null
                          && outputs.get(i).name.text.equalsIgnoreCase(replacement.name.text))
              .findFirst()
              .orElse(-1);
      if (index < 0) {
        field.addError(
            "`replace` names "
                + YamlField.quoteSafely(replacement.name.text)
                + ", which is not a plain name in `columns`.");
      } else {
        outputs.set(index, replacement);
      }
    }
    return outputs;
  }

  private List<Step.Output> parseExpressions(List<YamlField> entries) {
    List<Step.Output> outputs = new ArrayList<>();
    for (YamlField entry : entries) {
      if (entry.isNull() && entry.asScalar().orElse("").isEmpty()) {
        entry.addError(
            "Column "
                + entry.getLabel()
                + " has no expression. Between { and }, an expression that holds a comma needs quotes around it.");
      } else {
        recordSql(entry.asLiteralText())
            .ifPresent(expression -> outputs.add(new Step.Output(entry.name, expression)));
      }
    }
    return outputs;
  }

  Optional<SourceText> parseSql(YamlField field) {
    return recordSql(field.asText());
  }

  private Optional<SourceText> recordSql(Optional<SourceText> text) {
    text.ifPresent(fragment -> sql.add(fragment.text));
    return text;
  }

  private static List<String> withClauseFields(String... fields) {
    return Stream.concat(Stream.of(fields), CLAUSE_FIELDS.stream()).collect(toList());
  }
}
