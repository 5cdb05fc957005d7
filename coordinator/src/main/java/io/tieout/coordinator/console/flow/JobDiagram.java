package io.tieout.coordinator.console.flow;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.console.FormFields;
import io.tieout.core.job.ComparisonJob;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.Job;
import io.tieout.core.job.Load;
import io.tieout.core.job.LoadJob;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Step;
import io.tieout.core.job.Suite;
import io.tieout.core.job.SuiteJob;
import io.tieout.core.job.Target;
import io.tieout.core.result.ResultHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A job as a row of steps, from its source to its target. */
public final class JobDiagram {
  public static final class Node {
    /** Identifies the step in a job that has since been edited. */
    public final String id;

    public final String kind;
    public final String title;
    public final String detail;

    /** Whether rows flow to the previous node, as from a comparison's target. */
    public final boolean backwards;

    /** The node's output; null for the comparison, a load's target and a suite's schemas. */
    final @Nullable Dataset rows;

    private Node(
        String kind, String title, String detail, boolean backwards, @Nullable Dataset rows) {
      this.id = kind.equals(STEP) ? (backwards ? "target:" : "source:") + title : kind;
      this.kind = kind;
      this.title = title;
      this.detail = detail;
      this.backwards = backwards;
      this.rows = rows;
    }

    public String getQuery() {
      return FormFields.encodeField("node", id);
    }
  }

  private static final String STEP = "step";
  static final String COMPARISON = "comparison";

  public final List<Node> nodes = new ArrayList<>();
  public final boolean load;
  public final boolean keepsHistory;

  /** The key columns of a load; empty if only its source's definition has them. */
  public final List<String> historyKeys;

  /**
   * {@code header}, from a run or the plan of {@code job}, supplies the keys if the job omits them.
   */
  public JobDiagram(Job job, @Nullable ResultHeader header) {
    load = job.findLoad().isPresent();
    keepsHistory = job.findLoad().filter(section -> keepsHistory(section.target)).isPresent();
    historyKeys = job.findLoad().map(section -> findHistoryKeys(section, header)).orElse(List.of());
    job.findSource()
        .ifPresent(
            source ->
                IntStream.range(0, source.steps.size())
                    .forEach(step -> addStep(source, step, false)));
    job.accept(new TargetNodeBuilder());
  }

  /** Adds the nodes that follow the source's. */
  private final class TargetNodeBuilder implements Job.Visitor<List<Node>> {
    @Override
    public List<Node> visitComparison(ComparisonJob job) {
      addNode(COMPARISON, "Compare", describeKeys(job.compare.keys), false, null);
      for (int step = job.compare.target.steps.size() - 1; step >= 0; step--) {
        addStep(job.compare.target, step, true);
      }
      return nodes;
    }

    @Override
    public List<Node> visitSuite(SuiteJob job) {
      Suite suite = job.suite;
      addNode("source", describeSchema(suite.source), suite.source.connection.text, false, null);
      addNode(
          COMPARISON,
          "Compare tables",
          suite.structure ? "rows and structure" : "rows",
          false,
          null);
      addNode("target", describeSchema(suite.target), suite.target.connection.text, true, null);
      return nodes;
    }

    @Override
    public List<Node> visitLoad(LoadJob job) {
      Target target = job.load.target;
      addNode(
          COMPARISON,
          job.load.changes == null ? "Table comparison" : "Change log",
          describeKeys(job.load.keys),
          false,
          null);
      addNode(
          "target",
          target.table.text,
          target.connection + " · " + target.writer.name().toLowerCase(Locale.ROOT),
          false,
          null);
      return nodes;
    }
  }

  private void addStep(Dataset dataset, int index, boolean isTarget) {
    Step step = dataset.steps.get(index);
    String detail =
        Stream.of(
                index == 0 ? dataset.connection.text : "",
                step.joins.isEmpty() ? "" : "join",
                step.where == null ? "" : "where",
                step.columns.isEmpty() ? "" : formatCount(step.columns.size(), "column"),
                step.distinct ? "distinct" : "",
                step.replacements.isEmpty() ? "" : "replace",
                step.having == null ? "" : "having")
            .filter(part -> !part.isEmpty())
            .collect(joining(" · "));
    addNode(
        index > 0 ? STEP : isTarget ? "target" : "source",
        index > 0 ? step.name : Objects.toString(dataset.table, "A query"),
        detail,
        isTarget,
        dataset.truncateAfter(step.name));
  }

  private void addNode(
      String kind, String title, String detail, boolean backwards, @Nullable Dataset rows) {
    nodes.add(new Node(kind, title, detail, backwards, rows));
  }

  private static String describeSchema(Suite.SchemaReference side) {
    return Objects.toString(side.schema, "The default schema");
  }

  private static String describeKeys(List<SourceText> keys) {
    return keys.isEmpty() ? "by the default keys" : "by " + String.join(", ", toNames(keys));
  }

  private static boolean keepsHistory(Target target) {
    return target.writer == Target.Writer.SCD2
        || target.writer == Target.Writer.INSERT
        || target.historyTable != null;
  }

  private static List<String> findHistoryKeys(Load load, @Nullable ResultHeader header) {
    // A change log is compared by its order, which is not its key.
    return load.keys.isEmpty() && header != null && load.changes == null
        ? header.keys
        : toNames(load.keys);
  }

  private static List<String> toNames(List<SourceText> keys) {
    return keys.stream().map(key -> key.text).collect(toList());
  }
}
