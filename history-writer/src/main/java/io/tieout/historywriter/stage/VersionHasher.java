package io.tieout.historywriter.stage;

import io.tieout.core.job.Rule;
import io.tieout.core.load.LoadColumn;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.load.Md5;
import io.tieout.core.load.StagingSpec;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.historywriter.table.TargetTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Computes the hashes that a load would give a row of the target. Not thread-safe. */
public final class VersionHasher {
  /** The loaded columns that the target has: the keys, the tracked ones, then the others. */
  public final List<Column> columns = new ArrayList<>();

  public final List<Column> keys;

  private final List<StagedValueConverter> converters = new ArrayList<>();
  private final List<Integer> keyCells = new ArrayList<>();
  private final List<Integer> trackedCells = new ArrayList<>();
  /** The lists of cells that earlier runs may have tracked. */
  private final Set<List<Integer>> earlierTrackedCells = new LinkedHashSet<>();

  private final Md5 md5 = new Md5();
  private @Nullable String reformattedColumn;

  public VersionHasher(LoadSpec spec, TargetTable table) {
    Iterator<Column> targetColumns = table.matchColumns(spec.getStoredNames()).iterator();
    for (LoadColumn entry : spec.columns) {
      Column column = entry.role.isStored() ? targetColumns.next() : null;
      if (column == null && entry.role == LoadColumn.Role.KEY) {
        throw table.layout.table.toError(
            "`" + table.layout.table + "` has no column for the key `" + entry.column.name + "`.");
      }
      if (column == null) {
        continue;
      }
      int cell = addColumn(entry.column, column, entry.role);
      if (entry.role == LoadColumn.Role.KEY) {
        keyCells.add(cell);
      } else if (entry.role == LoadColumn.Role.TRACKED) {
        trackedCells.add(cell);
        if (entry.column.kind == LogicalType.JSON
            && !entry.column.typeName.equals(column.typeName)
            && column.typeName.equals("jsonb")) {
          reformattedColumn = column.name;
        }
      }
    }
    this.keys = List.copyOf(columns.subList(0, keyCells.size()));
  }

  /** A run records its tracked columns first among {@code valueColumns}, but not their number. */
  public void addEarlierRun(List<Column> valueColumns) {
    List<Integer> cells = new ArrayList<>();
    earlierTrackedCells.add(List.of());
    for (Column column : valueColumns) {
      if (column == null) {
        return;
      }
      cells.add(
          columns.contains(column)
              ? columns.indexOf(column)
              : addColumn(column, column, LoadColumn.Role.CARRIED));
      earlierTrackedCells.add(List.copyOf(cells));
    }
  }

  /** Returns a tracked column whose hashed text the target does not preserve. */
  public Optional<String> findReformattedColumn() {
    return Optional.ofNullable(reformattedColumn);
  }

  /** {@code row} starts with {@link #columns}, here and below. */
  public String hashKey(Row row) {
    return hashCells(row, keyCells);
  }

  public String hashTrackedColumns(Row row) {
    return hashCells(row, trackedCells);
  }

  /** Whether {@code rowHash} is over the columns that this job or an earlier run tracked. */
  public boolean isRowHashValid(Row row, @Nullable String rowHash) {
    return hashTrackedColumns(row).equals(rowHash)
        || earlierTrackedCells.stream().anyMatch(cells -> hashCells(row, cells).equals(rowHash));
  }

  private int addColumn(Column source, Column target, LoadColumn.Role role) {
    columns.add(target);
    converters.add(
        new StagedValueConverter(
            new StagingSpec.StagedColumn(
                new ColumnPair(source, target, Rule.none(source.name)), role, false, "")));
    return columns.size() - 1;
  }

  private String hashCells(Row row, List<Integer> cells) {
    List<String> formatted = new ArrayList<>();
    for (int cell : cells) {
      formatted.add(converters.get(cell).toTargetHashInput(row.get(cell)));
    }
    return md5.hashValues(formatted);
  }
}
