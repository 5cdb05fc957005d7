package io.tieout.reports.repair;

import static java.util.stream.Collectors.toList;

import io.tieout.core.catalog.UniqueKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Finds the unique values that move between updated rows. A row that takes another's value is
 * updated late. If its own value is taken too, as in a swap, it first gets a placeholder.
 */
final class UniqueValues {
  private final List<Index> indexes = new ArrayList<>();
  private final ValueFilter releasedValues = new ValueFilter();
  private final ValueFilter acquiredValues = new ValueFilter();

  /** The values of inserted and updated rows. */
  private final ValueFilter writtenValues = new ValueFilter();

  private final Placeholders placeholders = new Placeholders();

  /** The columns that identify a row, for the script or for a foreign key. */
  private final Set<RepairColumn> identifyingColumns = new HashSet<>();

  /** A unique key with those of its columns that are paired; the script changes no others. */
  private static final class Index {
    final UniqueKey key;
    final List<RepairColumn> columns;

    Index(UniqueKey key, List<RepairColumn> columns) {
      this.key = key;
      this.columns = columns;
    }

    boolean isChangedBy(RowChange update) {
      return columns.stream().anyMatch(update::affects);
    }

    boolean isIn(ValueFilter filter, List<String> row) {
      return !(key.nullsDistinct
              && columns.stream().anyMatch(column -> column.getValue(row) == null))
          && filter.mayContain(key.name, columns, row);
    }
  }

  UniqueValues(RepairTarget target) {
    for (UniqueKey key : target.definition.uniqueKeys) {
      indexes.add(new Index(key, target.findColumns(key.columns)));
    }
    identifyingColumns.addAll(target.primaryKey);
    target.definition.referencingKeys.forEach(
        key -> identifyingColumns.addAll(target.findColumns(key.referencedColumns)));
  }

  /** Must see every update before the other methods are called. */
  void recordUpdate(RowChange update) {
    for (Index index : indexes) {
      if (index.isChangedBy(update)) {
        releasedValues.addValues(index.key.name, index.columns, update.before);
        acquiredValues.addValues(index.key.name, index.columns, update.after);
      }
    }
  }

  /** Must see every change before {@link #releaseDeletedValues} is called. */
  void recordWrite(RowChange change) {
    for (Index index : indexes) {
      if (!change.isDelete() && index.isChangedBy(change)) {
        writtenValues.addValues(index.key.name, index.columns, change.after);
      }
    }
  }

  /** Like {@link #releaseValues}, for a row that is deleted after the other rows are written. */
  List<String> releaseDeletedValues(RowChange delete, List<String> row) {
    List<String> released = new ArrayList<>(row);
    for (Index index : indexes) {
      if (index.isIn(writtenValues, delete.before)) {
        // If no column can be changed, the database reports the conflict.
        releaseValue(
            index,
            column ->
                column.definition.generation.isUpdatable() && !identifyingColumns.contains(column),
            released);
      }
    }
    return released;
  }

  boolean acquiresReleasedValue(RowChange update) {
    return indexes.stream()
        .anyMatch(index -> index.isChangedBy(update) && index.isIn(releasedValues, update.after));
  }

  /** A copy of {@code row}, a state of the updated row, that holds no value that another takes. */
  List<String> releaseValues(RowChange update, List<String> row) {
    List<String> released = new ArrayList<>(row);
    for (Index index : indexes) {
      if (index.isChangedBy(update)
          && index.isIn(acquiredValues, update.before)
          && !releaseValue(
              index, column -> !column.isComputed() && update.affects(column), released)) {
        throw SqlReport.createError(
            String.format(
                "rows exchange their values of the unique key `%s`, and there is no temporary value for its columns %s.",
                index.key.name, index.key.columns));
      }
    }
    return released;
  }

  /**
   * Returns false if none of the columns that {@code isAssignable} accepts has a temporary value.
   */
  private boolean releaseValue(
      Index index, Predicate<RepairColumn> isAssignable, List<String> row) {
    List<RepairColumn> candidates = index.columns.stream().filter(isAssignable).collect(toList());
    for (RepairColumn column : candidates) {
      if (index.key.nullsDistinct && column.definition.nullable) {
        row.set(column.index, null);
        return true;
      }
    }
    for (RepairColumn column : candidates) {
      String placeholder = placeholders.createValue(column);
      if (placeholder != null) {
        row.set(column.index, placeholder);
        return true;
      }
    }
    return false;
  }
}
