package io.tieout.connectors.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dataset.StepInput.InputColumn;
import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.connectors.sql.Expression;
import io.tieout.core.error.Suggestion;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Step;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.plan.UnreadableColumns;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Binds a step's columns and {@code having} to its inputs. */
final class SelectBinder {
  private final SqlProbe probe;
  private final FromClause from;
  private final Step step;
  private final Dataset dataset;
  private final AggregateWriter aggregates;
  private final List<SelectItem> items = new ArrayList<>();
  private final List<Expression> aggregating = new ArrayList<>();
  private boolean windowed;

  SelectBinder(SqlProbe probe, FromClause from, Step step, Dataset dataset) {
    this.probe = probe;
    this.from = from;
    this.step = step;
    this.dataset = dataset;
    this.aggregates = new AggregateWriter(probe, from);
  }

  /** {@code keyRules} are those that apply to this step. */
  SelectStep bindStep(List<KeyRuleGrouping> keyRules) throws SQLException {
    if (step.columns.isEmpty()) {
      addAllColumns();
    }
    step.columns.forEach(this::addOutput);
    aggregating.forEach(this::requireGrouped);
    for (KeyRuleGrouping rule : keyRules) {
      items.set(rule.itemIndex, rule.apply(items.get(rule.itemIndex), from, probe.session));
    }
    SourceText location = step.columns.isEmpty() ? dataset.connection : step.columns.get(0).name;
    UnreadableColumns unreadable =
        step.columns.isEmpty() ? from.getUnreadableColumns() : UnreadableColumns.NONE;
    SelectStep select =
        new SelectStep(
            from, items, step.distinct, windowed, bindHaving(), unreadable, probe.getDialect());
    FromBinder.requireDistinctNames(
        select.getColumns(), step.joins.isEmpty() ? location : step.joins.get(0).table);
    if (select.mergesRows && windowed && !select.grouped) {
      throw location.toError(
          "Cannot use `distinct` with a window function: move it to a separate step.");
    }
    if (select.mergesRows) {
      // Every column takes part in the grouping, so none can be excluded afterwards.
      unreadable.requireExcluded(List.of(), dataset, select.getColumns());
      if (step.having == null) {
        probe.describeQuery(select.toSql(null), "the columns of " + dataset.getLabel(), location);
      } else {
        probe.describeQuery(select.toSql(null), "`having: " + step.having + "`", step.having);
      }
    }
    return select;
  }

  /** A replaced column keeps its name and its position. */
  private void addAllColumns() {
    List<InputColumn> fields = List.copyOf(from.getDistinctColumns());
    List<String> names = fields.stream().map(field -> field.column.name).collect(toList());
    Map<Integer, SourceText> expressions = new HashMap<>();
    for (Step.Output replacement : step.replacements) {
      if (expressions.put(
              requireColumn(replacement.name, names), requireNonNull(replacement.expression))
          != null) {
        throw replacement.name.toError(
            "`replace` names the column `" + replacement.name + "` twice.");
      }
    }
    for (int index = 0; index < fields.size(); index++) {
      SourceText expression = expressions.get(index);
      InputColumn field = expression == null ? fields.get(index) : from.findColumn(expression);
      if (field != null) {
        addColumn(field, names.get(index));
      } else {
        addExpression(
            names.get(index), new Expression(requireNonNull(expression), probe.text, false));
      }
    }
  }

  /** Returns the index of {@code name} in {@code names}. */
  private int requireColumn(SourceText name, List<String> names) {
    int index = IdentifierMatcher.indexOf(name.text, names);
    if (index < 0) {
      from.getUnreadableColumns().requireReadable(name, dataset);
      throw name.toError(
          String.format(
              "Cannot use the column `%s`: %s has no such column.%s",
              name, dataset.getLabel(), Suggestion.suggestName(name.text, names)));
    }
    return index;
  }

  private void addOutput(Step.Output output) {
    InputColumn field =
        from.findColumn(output.expression == null ? output.name : output.expression);
    if (field != null) {
      addColumn(field, output.expression == null ? field.column.name : getOutputName(output));
    } else if (output.expression != null) {
      addExpression(getOutputName(output), new Expression(output.expression, probe.text, false));
    } else {
      List<String> names =
          from.getColumns().stream().map(input -> input.column.name).collect(toList());
      int index = requireColumn(output.name, names);
      addColumn(from.getColumns().get(index), names.get(index));
    }
  }

  /** A later step's SQL must find the column under the name that the job gave it. */
  private String getOutputName(Step.Output output) {
    return isLastStep() ? output.name.text : probe.getDialect().foldCase(output.name.text);
  }

  private boolean isLastStep() {
    return step.equals(dataset.steps.get(dataset.steps.size() - 1));
  }

  private void addColumn(InputColumn field, String name) {
    Column column =
        field.column.withProjection(name, items.size(), Aggregate.NONE, field.column.origin);
    items.add(new SelectItem(column, field.sql, field, List.of()));
  }

  private void addExpression(String name, Expression expression) {
    windowed |= expression.windowed;
    boolean isFinalResult = expression.isSingleCall() && isLastStep() && step.having == null;
    SourceText exact = expression.replaceSpans(aggregates.rewriteCalls(expression, isFinalResult));
    String sql = "(" + probe.text.bindVariables(exact) + ")";
    Column type = probe.inferType(sql, from, findUnaggregated(expression), expression.sql);
    Aggregate aggregate = aggregates.classifyAggregate(expression, type);
    List<String> parts =
        aggregate == Aggregate.AVG ? aggregates.buildAverageParts(expression) : List.of();
    Column.Origin origin = inferOrigin(expression, aggregate, type);
    Column column = type.withProjection(name, items.size(), aggregate, origin);
    items.add(new SelectItem(column, sql, null, parts, aggregates.findArgumentColumn(expression)));
    if (aggregate != Aggregate.NONE) {
      aggregating.add(expression);
    }
  }

  private Column.Origin inferOrigin(Expression expression, Aggregate aggregate, Column type) {
    if (aggregate == Aggregate.AVG) {
      return Column.Origin.AVERAGED;
    }
    Set<String> tokens = probe.text.getTokenSet(expression.sql);
    boolean summed =
        expression.aggregates.stream()
                .anyMatch(call -> call.function.equals("sum") || call.function.equals("avg"))
            || from.getColumns().stream()
                .filter(field -> field.column.origin != Column.Origin.STORED)
                .anyMatch(field -> tokens.contains(field.column.name.toLowerCase(Locale.ROOT)));
    return summed && type.kind.isFloat() ? Column.Origin.SUMMED_FLOATS : Column.Origin.STORED;
  }

  /** Replaces output column names by their expressions, since not every engine resolves them. */
  private @Nullable String bindHaving() {
    if (step.having == null) {
      return null;
    }
    Expression condition = new Expression(step.having, probe.text, true);
    Map<Expression.Span, String> replacements = aggregates.rewriteCalls(condition, false);
    for (Expression.Span column : condition.columns) {
      QualifiedName name = QualifiedName.parse(column.content);
      if (name != null && name.size() == 1) {
        name.getLastPart().findMatches(items, item -> item.column.name).stream()
            .filter(item -> !item.isNonAggregate() || item.field != null)
            .forEach(item -> replacements.put(column, item.sql));
      }
    }
    return probe.text.bindVariables(condition.replaceSpans(replacements));
  }

  /** MariaDB would silently return the value of an arbitrary row of the group. */
  private void requireGrouped(Expression expression) {
    for (InputColumn field : findUnaggregated(expression)) {
      if (items.stream().noneMatch(item -> field.equals(item.field))) {
        throw expression.sql.toError(
            String.format(
                "In `%1$s`, `%2$s` is outside any aggregate: put it inside one, as in max(%2$s), or add it to `columns` and `keys`.",
                expression.sql, field.column.name));
      }
    }
  }

  /** Returns the columns that {@code expression} uses outside its aggregate calls. */
  private List<InputColumn> findUnaggregated(Expression expression) {
    if (expression.aggregates.isEmpty()
        || expression.aggregates.stream().anyMatch(call -> call.function.isEmpty())) {
      return List.of();
    }
    return expression.columns.stream()
        .map(column -> from.findColumn(new SourceText(column.content, expression.sql.line)))
        .filter(Objects::nonNull)
        .collect(toList());
  }
}
