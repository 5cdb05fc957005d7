package io.tieout.connectors.dataset;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.SqlSyntax;
import io.tieout.connectors.dialect.TableColumns;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.UnreadableColumns;
import io.tieout.core.value.LogicalType;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** An input of a step: a table, a query, or the previous step. */
final class StepInput {
  /** Its name in the job's SQL. */
  final String name;
  /** Null unless it is a table or view. */
  final @Nullable ResolvedTable table;
  /** Whether it is the nullable side of a left join. */
  final boolean optional;

  final List<InputColumn> fields = new ArrayList<>();
  final UnreadableColumns unreadableColumns;
  private final String sql;

  static final class InputColumn {
    final StepInput input;
    final Column column;
    final String sql;

    private InputColumn(StepInput input, Column column, String sql) {
      this.input = input;
      this.column = column;
      this.sql = sql;
    }
  }

  StepInput(
      String name,
      String sql,
      @Nullable ResolvedTable table,
      boolean optional,
      TableColumns columns,
      SqlSyntax syntax) {
    this.sql = sql;
    this.name = name;
    this.table = table;
    this.optional = optional;
    this.unreadableColumns = columns.unreadable;
    for (Column column : columns.readable) {
      fields.add(new InputColumn(this, column, sql + "." + syntax.quote(column.name)));
    }
  }

  /** A column that the table has but does not list. */
  InputColumn createSystemColumn(String columnName) {
    return new InputColumn(
        this, Column.ofDeclared(columnName, LogicalType.OTHER, 0), sql + "." + columnName);
  }

  List<InputColumn> findColumns(List<String> names) {
    return names.stream()
        .flatMap(
            columnName -> fields.stream().filter(field -> field.column.name.equals(columnName)))
        .collect(toList());
  }
}
