package io.tieout.connectors.dataset;

import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One column of a step's select list. */
final class SelectItem {
  final Column column;
  final String sql;
  /** The input column that it selects unchanged, or null. */
  final StepInput.@Nullable InputColumn field;
  /** For a column that is one {@code avg}: the SQL of its sum and its count. Otherwise empty. */
  final List<String> averageParts;

  /** For one aggregate call on one input column: that column. Otherwise null. */
  final StepInput.@Nullable InputColumn argument;

  SelectItem(
      Column column, String sql, StepInput.@Nullable InputColumn field, List<String> averageParts) {
    this(column, sql, field, averageParts, null);
  }

  SelectItem(
      Column column,
      String sql,
      StepInput.@Nullable InputColumn field,
      List<String> averageParts,
      StepInput.@Nullable InputColumn argument) {
    this.argument = argument;
    this.column = column;
    this.sql = sql;
    this.field = field;
    this.averageParts = List.copyOf(averageParts);
  }

  boolean countsRows() {
    return sql.matches("(?i)\\(\\s*count\\s*\\(\\s*\\*\\s*\\)\\s*\\)");
  }

  boolean isNonAggregate() {
    return column.aggregate == Aggregate.NONE;
  }
}
