package io.tieout.extractor;

import io.tieout.core.aggregate.GroupAccumulator;
import io.tieout.core.equality.Normalizer;
import io.tieout.core.fingerprint.Digest;
import io.tieout.core.job.Rule;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.Side;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.Rollup;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Aggregates rows into fingerprinted groups, for a database without native hashing. */
final class GroupAggregator {
  /** At this count the groups are flushed; the comparator merges partial groups. */
  private static final int MAX_GROUPS = 10_000;

  private final Rollup rollup;
  private final Aggregate[] functions;
  private final Consumer<Row> output;
  private final Map<ByteBuffer, GroupAccumulator> groups = new HashMap<>();
  private final Row groupRow = new Row();
  /** The parser of each total that sums a file's cells, by its index in the column mapping. */
  private final Map<Integer, Normalizer> cellParsers = new HashMap<>();

  private final int rangeKey;
  private final Digest sections = new Digest();

  GroupAggregator(ComparisonSpec spec, Rollup rollup, Side side, Consumer<Row> output) {
    this.rollup = rollup;
    this.functions = GroupAccumulator.getMergeFunctions(spec.getOutputMapping(), side);
    this.output = output;
    this.rangeKey = spec.rangeKey;
    for (Rollup.Total total : rollup.totals) {
      Column column = spec.mapping.pairs.get(total.pair).get(side);
      if (total.function == Aggregate.SUM && column.kind.isText()) {
        Column number = Column.ofComputed(column.name, LogicalType.DECIMAL);
        cellParsers.put(
            total.pair,
            new Normalizer(new ColumnPair(column, number, Rule.none(column.name)), Side.SOURCE));
      }
    }
  }

  void add(Row row, long hash) {
    if (rollup.sections != null) {
      sections.add(
          row.isNull(rangeKey) ? 0 : rollup.sections.getBucket(row.getLong(rangeKey)), 1, hash);
    }
    groupRow.clear();
    for (int key : rollup.keys) {
      groupRow.addCell(row, key);
    }
    int keyLength = groupRow.size();
    groupRow.addInteger(1);
    groupRow.addInteger(hash);
    for (Rollup.Total total : rollup.totals) {
      Normalizer parser = cellParsers.isEmpty() ? null : cellParsers.get(total.pair);
      if (parser == null) {
        groupRow.addCell(row, total.pair);
      } else {
        // A cell that is not a number adds nothing; its row is still compared.
        Value number = parser.apply(row.get(total.pair));
        (number instanceof Value.DecimalValue ? number : Value.NULL).addTo(groupRow);
      }
    }
    GroupAccumulator group = groups.get(ByteBuffer.wrap(groupRow.array(), 0, keyLength));
    if (group != null) {
      group.merge(groupRow);
      return;
    }
    groups.put(
        ByteBuffer.wrap(Arrays.copyOf(groupRow.array(), keyLength)),
        new GroupAccumulator(functions, groupRow));
    if (groups.size() == MAX_GROUPS) {
      flush();
    }
  }

  void finish() {
    flush();
    sections.forEach(this::emitSection);
  }

  private void flush() {
    for (GroupAccumulator group : groups.values()) {
      group.writeTo(groupRow);
      if (rollup.sections != null) {
        groupRow.addNull();
      }
      output.accept(groupRow);
    }
    groups.clear();
  }

  private void emitSection(long sectionIndex, long count, long sum) {
    groupRow.clear();
    rollup.keys.forEach(key -> groupRow.addNull());
    groupRow.addInteger(count);
    groupRow.addInteger(sum);
    rollup.totals.forEach(total -> groupRow.addNull());
    groupRow.addInteger(sectionIndex);
    output.accept(groupRow);
  }
}
