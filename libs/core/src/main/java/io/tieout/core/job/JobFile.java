package io.tieout.core.job;

import static java.util.stream.Collectors.toSet;

import io.tieout.core.error.JobValidationException;
import io.tieout.core.error.UserErrorException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A parsed job file: the job and, separately, its connection URLs, which are never sent. */
public final class JobFile {
  /** The most characters that a job file may have. */
  public static final int MAX_LENGTH = 1_000_000;

  private static final List<String> FIELDS =
      List.of("name", "connections", "variables", "limits", "compare", "suite", "load");

  private final YamlDocument text;
  private final Job job;
  private final ConnectionsSection connections;

  private JobFile(YamlDocument text, Job job, ConnectionsSection connections) {
    this.text = text;
    this.job = job;
    this.connections = connections;
  }

  /**
   * Parses {@code yaml}; {@code variableOverrides} replace the variables' defaults.
   *
   * @throws UserErrorException if the text is not YAML or exceeds a limit
   * @throws JobValidationException with all validation errors of its fields
   */
  public static JobFile parse(String yaml, Map<String, String> variableOverrides) {
    YamlDocument text = new YamlDocument(yaml);
    List<UserErrorException> errors = new ArrayList<>();
    YamlSection root = YamlField.ofRoot(text.compose(), errors).asSection(FIELDS);
    String name = root.requireText("name").text;
    ConnectionsSection connections =
        root.findField("connections")
            .map(ConnectionsSection::new)
            .orElseGet(ConnectionsSection::new);
    VariablesSection variables = new VariablesSection(root.getEntries("variables"));

    List<Variable> values = variables.applyOverrides(variableOverrides);
    DatasetParser datasets = new DatasetParser(values);
    root.requireOneOf("compare", "suite", "load");
    Optional<Compare> compare =
        root.findField("compare").flatMap(field -> CompareParser.parse(field, datasets));
    Optional<Suite> suite =
        root.findField("suite").flatMap(field -> SuiteParser.parse(field, datasets));
    Optional<Load> load =
        root.findField("load").flatMap(field -> LoadParser.parse(field, datasets));

    // After an error some SQL may be unparsed, and its variables would be reported as unknown.
    if (errors.isEmpty()) {
      errors.addAll(
          variables.findUnusedOverrides(variableOverrides.keySet(), datasets.getSqlFragments()));
    }
    JobLimits limits =
        errors.isEmpty()
            ? JobLimits.parse(root.getEntries("limits"), datasets.getConnections())
            : JobLimits.NONE;
    YamlField incrementalField = errors.isEmpty() ? findIncrementalField(root) : null;
    IncrementalOptions incremental =
        incrementalField == null
            ? null
            : IncrementalOptions.parse(
                incrementalField, load.orElse(null), connections.removeFrom(text), values);
    if (!errors.isEmpty()) {
      throw JobValidationException.of(errors);
    }
    Job job =
        load.<Job>map(section -> new LoadJob(name, values, limits, incremental, section))
            .or(
                () ->
                    suite.map(section -> new SuiteJob(name, values, limits, incremental, section)))
            .orElseGet(
                () -> new ComparisonJob(name, values, limits, incremental, compare.orElseThrow()));
    return new JobFile(text, job, connections);
  }

  private static @Nullable YamlField findIncrementalField(YamlSection root) {
    for (String section : List.of("compare", "suite", "load")) {
      for (YamlField entry : root.getEntries(section)) {
        if (entry.name.text.equals(IncrementalOptions.FIELD)) {
          return entry;
        }
      }
    }
    return null;
  }

  public Job getJob() {
    return job;
  }

  public boolean hasConnections() {
    return !connections.isEmpty();
  }

  /** Each name's URL, with {@code ${NAME}} replaced from the environment. */
  public Map<String, String> resolveConnections(Map<String, String> environment) {
    return connections.expandUrls(environment);
  }

  /**
   * Returns the text with the same line numbers, safe to send to a server: {@code connections} is
   * emptied, and comments are removed because they may contain old URLs.
   */
  public String toRedactedText() {
    return connections.removeFrom(text);
  }

  /**
   * Returns the text of this comparison or suite with the entries {@code added}, each in YAML's
   * flow style, at the end of its {@code accept}, and without the entries {@code removed}.
   */
  public String editAccept(List<String> added, List<AcceptedDifference> removed) {
    return AcceptEditor.edit(
        text, added, removed.stream().map(entry -> entry.offset).collect(toSet()));
  }
}
