package io.tieout.connectors.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dataset.StepInput.InputColumn;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.core.plan.PartitionColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A way to partition a dataset so that each partition reads one range of every large table. */
final class PartitionStrategy {
  /** A joined table up to this size is cheap to rescan for every partition. */
  private static final long SMALL_TABLE_ROWS = 50_000;

  /** The first table's column, then the columns of joined tables that are equal to it. */
  final List<InputColumn> fields;

  final PartitionColumn partitionColumn;

  private PartitionStrategy(List<InputColumn> fields, PartitionColumn partitionColumn) {
    this.fields = List.copyOf(fields);
    this.partitionColumn = partitionColumn;
  }

  /** Returns the strategies for a dataset's first step. */
  static List<PartitionStrategy> of(SelectStep select, DatabaseSession session)
      throws SQLException {
    ResolvedTable table = select.from.first.table;
    List<PartitionStrategy> splits = new ArrayList<>();
    if (table == null) {
      return splits;
    }
    List<StepInput> largeInputs = findLargeJoins(select, session);
    for (InputColumn field : select.from.first.findColumns(table.getLeadingColumns())) {
      Predicate<InputColumn> isInteger =
          column -> session.getDialect().canPartitionBy(column.column);
      if (isInteger.test(field)) {
        createForColumn(select, field, isInteger, largeInputs).ifPresent(splits::add);
      }
    }
    return splits;
  }

  /**
   * Returns the strategy of one column of the first table, if it remains valid through all {@code
   * steps}. {@code hasSameOrder} accepts the joined columns to which its ranges apply too.
   */
  static Optional<PartitionStrategy> trace(
      List<SelectStep> steps,
      InputColumn field,
      Predicate<InputColumn> hasSameOrder,
      DatabaseSession session)
      throws SQLException {
    SelectStep first = steps.get(0);
    List<PartitionStrategy> splits =
        createForColumn(first, field, hasSameOrder, findLargeJoins(first, session)).stream()
            .collect(toList());
    for (SelectStep next : steps.subList(1, steps.size())) {
      splits = propagateSplits(splits, next, session);
    }
    return splits.stream().findFirst();
  }

  private static Optional<PartitionStrategy> createForColumn(
      SelectStep select,
      InputColumn field,
      Predicate<InputColumn> hasSameOrder,
      List<StepInput> largeInputs) {
    List<InputColumn> equalColumns = findEqualColumns(field, select.from, hasSameOrder);
    if (!largeInputs.stream().allMatch(input -> hasIndexOn(input, equalColumns))) {
      return Optional.empty();
    }
    List<InputColumn> keyColumns =
        equalColumns.stream().filter(column -> !column.input.optional).collect(toList());
    return createStrategy(select, equalColumns, keyColumns);
  }

  /** Returns the strategies in {@code previous} that remain valid for {@code next}. */
  static List<PartitionStrategy> propagateSplits(
      List<PartitionStrategy> previous, SelectStep next, DatabaseSession session)
      throws SQLException {
    List<PartitionStrategy> splits = new ArrayList<>();
    if (findLargeJoins(next, session).isEmpty()) {
      for (PartitionStrategy split : previous) {
        if (split.partitionColumn.wholeRows) {
          List<InputColumn> keyColumns =
              split.partitionColumn.columns.stream()
                  .map(next.from.first.fields::get)
                  .collect(toList());
          createStrategy(next, split.fields, keyColumns).ifPresent(splits::add);
        }
      }
    }
    return splits;
  }

  /** If true, a range has at most one row per value. */
  boolean isPrimaryKey() {
    return getTable().getPrimaryKey().equals(List.of(partitionColumn.name));
  }

  ResolvedTable getTable() {
    return requireNonNull(fields.get(0).input.table);
  }

  /** A group lies within one range only if the partition column is a grouping column. */
  private static Optional<PartitionStrategy> createStrategy(
      SelectStep select, List<InputColumn> fields, List<InputColumn> keyColumns) {
    List<Integer> columns =
        select.items.stream()
            .filter(item -> keyColumns.contains(item.field))
            .map(item -> item.column.position)
            .collect(toList());
    boolean wholeRows = !select.mergesRows || !columns.isEmpty();
    if (select.windowed || (!wholeRows && !select.isMergeable())) {
      return Optional.empty();
    }
    return Optional.of(
        new PartitionStrategy(
            fields, new PartitionColumn(fields.get(0).column.name, columns, wholeRows)));
  }

  /** Query planners propagate a constant equality across a join, but not a range. */
  private static List<InputColumn> findEqualColumns(
      InputColumn field, FromClause from, Predicate<InputColumn> hasSameOrder) {
    List<InputColumn> equalColumns = new ArrayList<>(List.of(field));
    for (FromClause.Join join : from.joins) {
      for (List<InputColumn> pair : join.equalities) {
        for (int side = 0; side < 2; side++) {
          InputColumn joined = pair.get(side);
          if (joined.input.equals(join.input)
              && equalColumns.contains(pair.get(1 - side))
              && hasSameOrder.test(joined)) {
            equalColumns.add(joined);
          }
        }
      }
    }
    return equalColumns;
  }

  private static boolean hasIndexOn(StepInput input, List<InputColumn> equalColumns) {
    List<String> leading = requireNonNull(input.table).getLeadingColumns();
    return equalColumns.stream()
        .filter(field -> field.input.equals(input))
        .limit(1)
        .anyMatch(field -> leading.contains(field.column.name));
  }

  private static List<StepInput> findLargeJoins(SelectStep select, DatabaseSession session)
      throws SQLException {
    List<StepInput> largeInputs = new ArrayList<>();
    for (FromClause.Join join : select.from.joins) {
      if (requireNonNull(join.input.table).estimateRows(session) > SMALL_TABLE_ROWS) {
        largeInputs.add(join.input);
      }
    }
    return largeInputs;
  }
}
