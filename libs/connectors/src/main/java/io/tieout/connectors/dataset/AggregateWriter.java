package io.tieout.connectors.dataset;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.connectors.sql.Expression;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Rewrites aggregate calls so that they are exact, and the same on every engine. */
final class AggregateWriter {
  private static final Map<String, Aggregate> FUNCTIONS =
      Map.ofEntries(
          Map.entry("count", Aggregate.COUNT),
          Map.entry("sum", Aggregate.SUM),
          Map.entry("min", Aggregate.MIN),
          Map.entry("max", Aggregate.MAX),
          Map.entry("avg", Aggregate.AVG));

  private final SqlProbe probe;
  private final FromClause from;
  private final SqlDialect dialect;

  AggregateWriter(SqlProbe probe, FromClause from) {
    this.probe = probe;
    this.from = from;
    this.dialect = probe.getDialect();
  }

  /**
   * Returns the replacement for each call that needs one, with variables unbound. {@code
   * isFinalResult} is true if no further SQL uses the results.
   */
  Map<Expression.Span, String> rewriteCalls(Expression expression, boolean isFinalResult) {
    Map<Expression.Span, String> replacements = new HashMap<>();
    for (Expression.Span call : expression.aggregates) {
      Aggregate function = FUNCTIONS.get(call.function);
      if (function != null && !call.content.equals("*")) {
        String sql = buildCall(function, call.distinct, bindArgument(call, expression));
        replacements.put(
            call, function == Aggregate.SUM && !isFinalResult ? dialect.toSumOperand(sql) : sql);
      }
    }
    return replacements;
  }

  Aggregate classifyAggregate(Expression expression, Column result) {
    if (!expression.isSingleCall()) {
      return expression.aggregates.isEmpty() ? Aggregate.NONE : Aggregate.OTHER;
    }
    Expression.Span call = expression.aggregates.get(0);
    Aggregate function = FUNCTIONS.getOrDefault(call.function, Aggregate.OTHER);
    if (function == Aggregate.MIN || function == Aggregate.MAX) {
      return result.kind.isOrdered() ? function : Aggregate.OTHER;
    }
    if (call.distinct) {
      return function == Aggregate.COUNT ? Aggregate.COUNT_DISTINCT : Aggregate.OTHER;
    }
    return result.kind.isNumber() ? function : Aggregate.OTHER;
  }

  /** Null unless {@code expression} is one aggregate call on one column. */
  StepInput.@Nullable InputColumn findArgumentColumn(Expression expression) {
    return expression.isSingleCall()
        ? from.findColumn(new SourceText(expression.aggregates.get(0).content, expression.sql.line))
        : null;
  }

  /** Returns the bound SQL of the sum and the count of a single {@code avg} call. */
  List<String> buildAverageParts(Expression expression) {
    Argument argument = bindArgument(expression.aggregates.get(0), expression);
    return Stream.of(Aggregate.SUM, Aggregate.COUNT)
        .map(function -> new SourceText(buildCall(function, false, argument), expression.sql.line))
        .map(probe.text::bindVariables)
        .collect(toList());
  }

  private String buildCall(Aggregate function, boolean distinct, Argument argument) {
    String modifier = distinct ? "distinct " : "";
    switch (function) {
      case COUNT:
        String counted = distinct ? dialect.toExact(argument.sql, argument.type) : argument.sql;
        return "count(" + modifier + counted + ")";
      case SUM:
        return dialect.buildSum(modifier, argument.sql, argument.type);
      case AVG:
        Column type = argument.type;
        if (!type.kind.isNumber() && type.kind != LogicalType.BOOLEAN && type.file == null) {
          return "avg(" + modifier + argument.sql + ")";
        }
        String sum = buildCall(Aggregate.SUM, distinct, argument);
        return String.format(
            "(%s / nullif(%s, 0))",
            dialect.toDividend(sum, type), buildCall(Aggregate.COUNT, distinct, argument));
      default:
        return dialect.buildAggregate(function, argument.sql, argument.type);
    }
  }

  private Argument bindArgument(Expression.Span call, Expression expression) {
    SourceText source = new SourceText(call.content, expression.sql.line);
    StepInput.InputColumn field = from.findColumn(source);
    if (field != null) {
      return new Argument(field.sql, field.column);
    }
    String sql = "(" + call.content + ")";
    String bound = probe.text.bindVariables(new SourceText(sql, source.line));
    return new Argument(sql, probe.inferType(bound, from, List.of(), expression.sql));
  }

  private static final class Argument {
    final String sql;
    final Column type;

    Argument(String sql, Column type) {
      this.sql = sql;
      this.type = type;
    }
  }
}
