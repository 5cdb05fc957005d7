package io.tieout.reports;

import static java.util.stream.Collectors.joining;

import io.tieout.core.job.Compare;
import io.tieout.core.job.ComparisonJob;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.Expectations;
import io.tieout.core.job.Job;
import io.tieout.core.job.Load;
import io.tieout.core.job.LoadJob;
import io.tieout.core.job.Rule;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Step;
import io.tieout.core.job.Suite;
import io.tieout.core.job.SuiteJob;
import io.tieout.core.job.Target;
import io.tieout.core.job.Variable;
import io.tieout.core.plan.Side;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The job and start time that a report describes. */
public final class ReportContext {
  public final Job job;
  public final Instant startedAt;
  /** Null for a local run. */
  public final @Nullable String runId;

  public ReportContext(Job job, Instant startedAt, @Nullable String runId) {
    this.job = job;
    this.startedAt = startedAt.truncatedTo(ChronoUnit.SECONDS);
    this.runId = runId;
  }

  /** The job's settings that affect its result. */
  public List<LabeledValue> listProperties() {
    List<LabeledValue> properties = new ArrayList<>();
    properties.add(new LabeledValue("Job", job.name));
    properties.add(new LabeledValue("Started", startedAt.toString()));
    properties.add(new LabeledValue("Run", runId == null ? "" : runId));
    job.findSource()
        .ifPresent(source -> properties.add(new LabeledValue("Source", describeDataset(source))));
    properties.addAll(job.accept(new JobProperties()));
    for (Variable variable : job.variables) {
      String values =
          variable.values.stream()
              .map(value -> CellText.formatValue(value, value.length()))
              .collect(joining(", "));
      properties.add(
          new LabeledValue("Variable " + variable.name, values.isEmpty() ? "no values" : values));
    }
    properties.removeIf(property -> property.value.isEmpty());
    return properties;
  }

  private static final class JobProperties implements Job.Visitor<List<LabeledValue>> {
    @Override
    public List<LabeledValue> visitComparison(ComparisonJob job) {
      Compare compare = job.compare;
      List<LabeledValue> properties = new ArrayList<>();
      properties.add(new LabeledValue("Target", describeDataset(compare.target)));
      properties.addAll(listSettings(compare));
      return properties;
    }

    @Override
    public List<LabeledValue> visitSuite(SuiteJob job) {
      Suite suite = job.suite;
      List<LabeledValue> properties = new ArrayList<>();
      properties.add(new LabeledValue("Source", suite.source.toString()));
      properties.add(new LabeledValue("Target", suite.target.toString()));
      properties.add(new LabeledValue("Only the tables", joinNames(suite.include)));
      properties.add(new LabeledValue("Excluded tables", joinNames(suite.exclude)));
      properties.add(new LabeledValue("Structure", suite.structure ? "compared" : "not compared"));
      properties.add(describeExpectations(suite.expect));
      properties.add(new LabeledValue("Defaults", describeTable(suite.defaults)));
      suite.tables.forEach(
          table ->
              properties.add(
                  new LabeledValue("Table " + table.name, describeTable(table.compare))));
      return properties;
    }

    /** A line for each setting; the datasets appear only if they have more than a connection. */
    private static String describeTable(Compare compare) {
      List<LabeledValue> settings = new ArrayList<>();
      for (Side side : Side.values()) {
        Dataset dataset = side.select(compare.source, compare.target);
        String text = describeDataset(dataset).replace("\n", ", ");
        settings.add(
            new LabeledValue(
                side.select("Source", "Target"), text.equals(dataset.connection.text) ? "" : text));
      }
      settings.add(new LabeledValue("Keys", joinNames(compare.keys)));
      settings.addAll(listSettings(compare));
      return settings.stream()
          .filter(setting -> !setting.value.isEmpty())
          .map(setting -> setting.label + ": " + setting.value)
          .collect(joining("\n"));
    }

    private static List<LabeledValue> listSettings(Compare compare) {
      List<LabeledValue> properties = new ArrayList<>();
      properties.add(new LabeledValue("Only the columns", joinNames(compare.only)));
      properties.add(new LabeledValue("Excluded", joinNames(compare.exclude)));
      properties.add(new LabeledValue("Shown, not compared", joinNames(compare.display)));
      compare.rules.forEach(
          rule -> properties.add(new LabeledValue("Rule for " + rule.column, describeRule(rule))));
      properties.add(describeExpectations(compare.expect));
      String levelsLabel = compare.totalsOnly ? "Totals only, by" : "Drill-down";
      properties.add(new LabeledValue(levelsLabel, joinNames(compare.drillDown)));
      if (compare.recheck != null) {
        String times = NumberFormatter.formatCount(compare.recheck.times, "time");
        long seconds = compare.recheck.after.toSeconds();
        properties.add(new LabeledValue("Recheck", times + ", after " + seconds + " s"));
      }
      return properties;
    }

    @Override
    public List<LabeledValue> visitLoad(LoadJob job) {
      Load load = job.load;
      List<LabeledValue> properties = new ArrayList<>();
      Target target = load.target;
      String table = target.connection + ": " + target.table;
      properties.add(new LabeledValue("Target", table + formatClause("where", target.where)));
      properties.add(new LabeledValue("Writer", target.writer.name().toLowerCase(Locale.ROOT)));
      properties.add(new LabeledValue("Tracked", load.track == null ? "" : joinNames(load.track)));
      properties.add(new LabeledValue("Overwritten", joinNames(load.overwrite)));
      properties.add(new LabeledValue("Excluded", joinNames(load.exclude)));
      return properties;
    }
  }

  private static String describeDataset(Dataset dataset) {
    StringBuilder text = new StringBuilder(dataset.connection.text);
    Stream.of(dataset.table, dataset.query)
        .filter(Objects::nonNull)
        .forEach(name -> text.append(": ").append(name));
    text.append(dataset.rowSecurity ? "\nfiltered by row-level security" : "");
    for (int i = 0; i < dataset.steps.size(); i++) {
      Step step = dataset.steps.get(i);
      text.append(i == 0 ? "" : "\nthen " + step.name);
      for (Step.Join join : step.joins) {
        text.append(formatClause(join.left ? "left join" : "join", join.table + " on " + join.on));
      }
      text.append(formatClause("where", step.where));
      if (!step.columns.isEmpty()) {
        StringJoiner columns = new StringJoiner(", ");
        for (Step.Output column : step.columns) {
          columns.add(column.name + (column.expression == null ? "" : " = " + column.expression));
        }
        text.append(formatClause("columns", columns));
      }
      step.replacements.forEach(
          column ->
              text.append(formatClause("replace " + column.name + " with", column.expression)));
      text.append(step.distinct ? "\ndistinct" : "").append(formatClause("having", step.having));
    }
    return text.toString();
  }

  private static LabeledValue describeExpectations(Expectations expect) {
    return new LabeledValue(
        "Expected",
        Stream.of(
                expect.minRows == 0 ? "" : "min_rows " + expect.minRows,
                expect.maxDifferences == null ? "" : "max_differences " + expect.maxDifferences)
            .filter(part -> !part.isEmpty())
            .collect(joining("; ")));
  }

  private static String describeRule(Rule rule) {
    return Stream.of(
            rule.tolerance == null ? "" : "tolerance " + rule.tolerance.toPlainString(),
            rule.relativeTolerance == null
                ? ""
                : "relative_tolerance " + rule.relativeTolerance.toPlainString(),
            rule.trim ? "trim" : "",
            rule.ignoreCase ? "ignore_case" : "",
            rule.emptyIsNull ? "empty_is_null" : "",
            rule.precision == null
                ? ""
                : "precision " + rule.precision.name().toLowerCase(Locale.ROOT),
            rule.map.stream()
                .map(entry -> entry.from + " → " + (entry.to == null ? CellText.NULL : entry.to))
                .collect(joining(", ")))
        .filter(part -> !part.isEmpty())
        .collect(joining("; "));
  }

  private static String formatClause(String keyword, @Nullable Object text) {
    return text == null ? "" : "\n" + keyword + " " + text;
  }

  private static String joinNames(List<SourceText> names) {
    return names.stream().map(name -> name.text).collect(joining(", "));
  }
}
