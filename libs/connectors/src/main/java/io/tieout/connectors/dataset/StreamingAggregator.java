package io.tieout.connectors.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.FileTables;
import io.tieout.core.aggregate.GroupAccumulator;
import io.tieout.core.cell.FileColumn;
import io.tieout.core.equality.CellConverter;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.sort.GroupMerger;
import io.tieout.core.sort.SortedRow;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Groups a file's rows by plain columns in bounded memory, with the results of the step's SQL. */
final class StreamingAggregator implements AutoCloseable {
  /** The heap that the open groups may take; beyond it they are spilled and merged at the end. */
  private static final long MAX_BYTES = Runtime.getRuntime().maxMemory() / 12;

  private static final int GROUP_BYTES = 160;
  private static final int AGGREGATE_BYTES = 64;

  /** The grouping columns, then the aggregates. */
  private final List<SelectItem> items = new ArrayList<>();

  private final int keyCount;
  private final Aggregate[] functions;

  /** For each item, what converts its argument's cells; null if they have their type already. */
  private final CellConverter[] converters;

  private final Map<GroupKey, GroupAccumulator> groups = new HashMap<>();
  private final GroupKey lookupKey = new GroupKey();
  private final GroupMerger spilled;
  private final Row partial = new Row();
  private long byteCount;
  private boolean hasSpilled;

  StreamingAggregator(List<SelectItem> selected) {
    selected.stream().filter(SelectItem::isNonAggregate).forEach(items::add);
    keyCount = items.size();
    selected.stream().filter(item -> !item.isNonAggregate()).forEach(items::add);
    functions = items.stream().map(item -> item.column.aggregate).toArray(Aggregate[]::new);
    converters =
        items.stream().map(StreamingAggregator::createConverter).toArray(CellConverter[]::new);
    spilled = new GroupMerger(functions);
  }

  static boolean supports(SelectStep step) {
    return step.isMergeable()
        && step.from.isWholeInput()
        && step.items.stream().allMatch(StreamingAggregator::isSupported);
  }

  /** The input column of each cell that {@link #add} takes. */
  int[] getInputPositions() {
    return items.stream()
        .map(item -> item.field != null ? item.field : item.argument)
        .filter(Objects::nonNull)
        .mapToInt(field -> field.column.position)
        .toArray();
  }

  void add(Row input) {
    partial.clear();
    int cell = 0;
    for (int index = 0; index < functions.length; index++) {
      if (functions[index] == Aggregate.COUNT) {
        partial.addInteger(items.get(index).argument != null && input.isNull(cell++) ? 0 : 1);
      } else {
        addValue(input, cell++, index);
      }
    }
    GroupAccumulator group = groups.get(lookupKey.setTo(partial, keyCount));
    if (group != null) {
      group.merge(partial);
      return;
    }
    groups.put(lookupKey.copy(), new GroupAccumulator(functions, partial));
    byteCount += GROUP_BYTES + 2L * partial.size() + (long) AGGREGATE_BYTES * functions.length;
    if (byteCount > MAX_BYTES) {
      spill();
    }
  }

  /**
   * Passes on the output columns at {@code positions} of each group, while {@code action} is true.
   */
  void forEachGroup(int[] positions, Predicate<Row> action) {
    List<Integer> itemPositions =
        items.stream().map(item -> item.column.position).collect(toList());
    int[] cells = IntStream.of(positions).map(itemPositions::indexOf).toArray();
    Row output = new Row();
    boolean[] isAccepting = {true};
    Consumer<Row> project =
        group -> {
          output.clear();
          IntStream.of(cells).forEach(cell -> output.addCell(group, cell));
          isAccepting[0] = isAccepting[0] && action.test(output);
        };
    if (hasSpilled) {
      spill();
      spilled.forEachGroup(project);
    } else if (groups.isEmpty() && keyCount == 0) {
      project.accept(createEmptyTotal());
    } else {
      groups.values().forEach(group -> project.accept(group.writeTo(partial)));
    }
  }

  @Override
  public void close() {
    spilled.close();
  }

  private void addValue(Row input, int cell, int index) {
    CellConverter converter = converters[index];
    if (converter == null || input.isNull(cell)) {
      partial.addCell(input, cell);
    } else {
      converter.convert(input, cell, partial);
    }
    if (functions[index] == Aggregate.AVG) {
      partial.addInteger(1);
      partial.foldAverage();
    }
  }

  /** Without grouping columns, SQL returns one row even for no input. */
  private Row createEmptyTotal() {
    partial.clear();
    for (Aggregate function : functions) {
      if (function == Aggregate.COUNT) {
        partial.addInteger(0);
      } else {
        partial.addNull();
      }
    }
    return partial;
  }

  private void spill() {
    for (GroupAccumulator group : groups.values()) {
      spilled.add(SortedRow.of(group.writeTo(partial), partial, keyCount, keyCount));
    }
    groups.clear();
    byteCount = 0;
    hasSpilled = true;
  }

  private static boolean isSupported(SelectItem item) {
    if (item.argument == null) {
      return item.field != null || item.countsRows();
    }
    Column argument = item.argument.column;
    LogicalType kind =
        FileTables.hasRawColumn(argument) ? requireNonNull(argument.file).sqlType : argument.kind;
    boolean isTotal =
        item.column.aggregate == Aggregate.SUM || item.column.aggregate == Aggregate.AVG;
    return item.column.aggregate == Aggregate.COUNT
        || (isTotal ? kind.isNumber() && kind != LogicalType.REAL : kind.isOrdered());
  }

  private static @Nullable CellConverter createConverter(SelectItem item) {
    if (item.argument == null
        || item.column.aggregate == Aggregate.COUNT
        || !FileTables.hasRawColumn(item.argument.column)) {
      return null;
    }
    FileColumn file = requireNonNull(item.argument.column.file);
    return new CellConverter(file.getSyntaxFor(file.sqlType), file.sqlType);
  }
}
