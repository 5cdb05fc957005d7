package io.tieout.reports.repair;

import io.tieout.core.catalog.ForeignKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Finds one table's references to rows that the script adds or removes. Such a reference is
 * detached while rows are deleted and inserted, which works in any order and for cycles.
 */
final class DetachedReferences {
  private final RepairTarget target;
  private final List<Reference> references = new ArrayList<>();
  /** The referenced values that appear or disappear. */
  private final ValueFilter changingValues = new ValueFilter();

  private static final class Reference {
    final String name;
    final List<RepairColumn> from;
    final List<RepairColumn> to;

    Reference(String name, List<RepairColumn> from, List<RepairColumn> to) {
      this.name = name;
      this.from = from;
      this.to = to;
    }
  }

  DetachedReferences(RepairTarget target) {
    this.target = target;
  }

  /**
   * Registers a {@code key} from this table to {@code parent}, whose changes {@code parentChanges}
   * iterates over. Returns false if its references cannot be detached.
   */
  boolean addForeignKey(
      ForeignKey key, RepairTarget parent, Consumer<Consumer<RowChange>> parentChanges) {
    List<RepairColumn> from = target.findColumns(key.columns);
    List<RepairColumn> to = parent.findColumns(key.referencedColumns);
    if (from.size() != key.columns.size()
        || to.size() != from.size()
        || !(key.selfReferencing || from.stream().anyMatch(column -> column.definition.nullable))) {
      return false;
    }
    references.add(new Reference(key.name, from, to));
    parentChanges.accept(
        change -> {
          if (to.stream().anyMatch(change::affects)) {
            for (List<String> row : List.of(change.before, change.after)) {
              if (!row.isEmpty()) {
                changingValues.addValues(key.name, to, row);
              }
            }
          }
        });
    return true;
  }

  /**
   * A copy of {@code row}, a state of the row of {@code change}, in which each such reference is
   * NULL or, if it cannot be, points to the row itself.
   */
  List<String> detachReferences(RowChange change, List<String> row) {
    List<String> detached = new ArrayList<>(row);
    for (Reference reference : references) {
      if (isAffected(reference, change.before) || isAffected(reference, change.after)) {
        boolean nullable = reference.from.stream().anyMatch(column -> column.definition.nullable);
        for (int index = 0; index < reference.from.size(); index++) {
          RepairColumn column = reference.from.get(index);
          if (!nullable) {
            detached.set(column.index, reference.to.get(index).getValue(row));
          } else if (column.definition.nullable) {
            detached.set(column.index, null);
          }
        }
      }
    }
    return detached;
  }

  private boolean isAffected(Reference reference, List<String> row) {
    return !row.isEmpty()
        && reference.from.stream().allMatch(column -> column.getValue(row) != null)
        && changingValues.mayContain(reference.name, reference.from, row);
  }
}
