package io.tieout.reports.repair;

import static java.util.Objects.requireNonNull;

import io.tieout.connectors.dialect.QualifiedName;
import io.tieout.core.catalog.ColumnDefinition;
import io.tieout.core.catalog.ColumnDefinition.Generation;
import io.tieout.core.catalog.TableDefinition;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.RepairScriptSpec;
import java.util.List;
import java.util.Objects;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A paired column and its definition in the target's catalog. */
final class RepairColumn {
  /** Its index in a {@link RowChange}. */
  final int index;

  final ColumnPair pair;
  final Column target;
  /** The quoted column name in the base table. */
  final String sql;

  final ColumnDefinition definition;
  final ValueConverter conversion;
  final boolean isKey;
  /** Whether it is compared exactly, with no lenient rule. */
  final boolean isStrict;

  RepairColumn(RepairScriptSpec repair, TableDefinition table, int index) {
    this(
        repair,
        table,
        index,
        repair.mapping.pairs.get(index),
        repair.table.columns.get(repair.mapping.pairs.get(index).target.position));
  }

  /** An {@code index} beyond the mapping is that of a column that the comparison did not read. */
  RepairColumn(
      RepairScriptSpec repair, TableDefinition table, int index, ColumnPair pair, String sql) {
    this.index = index;
    this.pair = pair;
    this.target = pair.target;
    this.sql = sql;
    String name = requireNonNull(QualifiedName.parse(sql)).getLastPart().text;
    this.definition =
        table.columns.stream()
            .filter(column -> column.name.equals(name))
            .findFirst()
            .orElse(new ColumnDefinition(name, false, Generation.NONE, null));
    this.conversion = new ValueConverter(pair);
    this.isKey = index < repair.mapping.keyCount;
    this.isStrict =
        index < repair.mapping.significantCount
            && !ValueConverter.isLenient(pair.rule)
            && !pair.rule.hasTolerance()
            && pair.source.origin == Column.Origin.STORED;
  }

  @Nullable String getValue(List<String> row) {
    return row.get(index);
  }

  boolean isComputed() {
    return definition.generation == Generation.COMPUTED;
  }

  boolean differs(List<String> row, List<String> otherRow) {
    return !Objects.equals(getValue(row), getValue(otherRow));
  }
}
