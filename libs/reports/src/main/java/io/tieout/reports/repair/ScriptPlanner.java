package io.tieout.reports.repair;

import static java.util.Objects.requireNonNull;

import io.tieout.core.catalog.ForeignKey;
import io.tieout.core.repair.RepairStep;
import io.tieout.core.result.Difference;
import io.tieout.reports.repair.ScriptBuffer.Phase;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Orders the statements of one table so that none of its constraints fails between them. */
final class ScriptPlanner {
  final RepairTarget target;
  private final ChangeSet changes;
  private final boolean isReverse;
  private final long rowCountBefore;
  private final StatementBuilder statements;
  private final DetachedReferences references;
  private final UniqueValues uniqueValues;

  /** The written columns whose default is a sequence. */
  private final Set<RepairColumn> sequenceColumns = new LinkedHashSet<>();

  private final Set<RepairColumn> updatedColumns = new HashSet<>();

  /**
   * With {@code isReverse}, it plans the statements that undo {@code changes} once they are
   * applied.
   */
  ScriptPlanner(ChangeSet changes, long comparedRowCount, boolean isReverse) {
    changes.requireNoResetColumns();
    this.target = changes.target;
    this.changes = changes;
    this.isReverse = isReverse;
    this.rowCountBefore =
        comparedRowCount + (isReverse ? getCount(Difference.Op.D) - getCount(Difference.Op.I) : 0);
    this.statements = new StatementBuilder(target, isReverse);
    this.references = new DetachedReferences(target);
    this.uniqueValues = new UniqueValues(target);
    if (getCount(Difference.Op.U) > 0) {
      forEachChange(this::recordUpdate);
    }
    for (ForeignKey key : target.definition.referencingKeys) {
      if (key.selfReferencing) {
        detachReferences(key, this);
      }
    }
  }

  boolean hasOperation(Difference.Op op) {
    return getCount(op) > 0;
  }

  /** Whether an update changes a column that {@code key} references. */
  boolean updatesReferencedColumns(ForeignKey key) {
    return target.findColumns(key.referencedColumns).stream().anyMatch(updatedColumns::contains);
  }

  /**
   * Detaches this table's references by {@code key} to the rows of {@code parent} that appear or
   * disappear. Returns false if that is not possible.
   */
  boolean detachReferences(ForeignKey key, ScriptPlanner parent) {
    return references.addForeignKey(key, parent.target, parent::forEachChange);
  }

  /** {@code deletePhase} is {@code DELETE} or {@code LATE_DELETE}. */
  void planScript(
      Phase deletePhase, StatementSink.Factory sinkFactory, BiConsumer<Phase, RepairStep> out) {
    StatementSink sink = sinkFactory.create(statements, out);
    if (deletePhase == Phase.LATE_DELETE && hasOperation(Difference.Op.D)) {
      forEachChange(uniqueValues::recordWrite);
    }
    sink.addChecks(Phase.PRECONDITIONS, target.dialect.assertDefinition(target.repair));
    // Nothing else would stop a second run of the script from inserting its rows again.
    if (target.primaryKey.isEmpty()) {
      String reason = "the row count has changed since the comparison";
      sink.addChecks(Phase.PRECONDITIONS, statements.assertRowCount(rowCountBefore, reason));
    }
    sink.addChecks(Phase.INSERT, target.dialect.setIdentityInsert(target.repair.table, true));
    forEachChange(change -> planChange(change, deletePhase, sink));
    sink.addChecks(Phase.INSERT, target.dialect.setIdentityInsert(target.repair.table, false));
    if (target.hasTriggers()) {
      sink.addChecks(Phase.DEFERRED_TRIGGERS, target.dialect.fireDeferredTriggers());
    }
    if (target.hasTriggers() && !target.isFiltered) {
      String reason =
          "the row count does not equal the source. Check the triggers "
              + target.definition.properties.triggers;
      long rowCountAfter = rowCountBefore + getCount(Difference.Op.I) - getCount(Difference.Op.D);
      sink.addChecks(Phase.VERIFY, statements.assertRowCount(rowCountAfter, reason));
    }
    for (RepairColumn column : sequenceColumns) {
      String sequence = requireNonNull(column.definition.sequence);
      sink.addChecks(
          Phase.SEQUENCES, target.dialect.advanceSequence(sequence, target.sql, column.sql));
    }
    sink.flush();
  }

  private long getCount(Difference.Op op) {
    if (!isReverse || op == Difference.Op.U) {
      return changes.getCount(op);
    }
    return changes.getCount(op == Difference.Op.I ? Difference.Op.D : Difference.Op.I);
  }

  private void forEachChange(Consumer<RowChange> action) {
    changes.forEachChange(change -> action.accept(isReverse ? change.reverse() : change));
  }

  private void recordUpdate(RowChange change) {
    if (!change.isInsert() && !change.isDelete()) {
      uniqueValues.recordUpdate(change);
      for (RepairColumn column : target.columns) {
        if (change.affects(column)) {
          updatedColumns.add(column);
        }
      }
    }
  }

  private void planChange(RowChange change, Phase deletePhase, StatementSink sink) {
    List<String> row = change.before;
    if (!change.isInsert()) {
      row = references.detachReferences(change, row);
      if (change.isDelete() && deletePhase == Phase.LATE_DELETE) {
        row = uniqueValues.releaseDeletedValues(change, row);
      }
      planUpdate(Phase.DETACH, new RowWrite(change, change.before, row), sink);
    }
    if (change.isDelete()) {
      sink.addWrite(deletePhase, new RowWrite(change, row, List.of()));
      return;
    }
    List<String> written = references.detachReferences(change, change.after);
    if (change.isInsert()) {
      sink.addWrite(Phase.INSERT, new RowWrite(change, List.of(), written));
    } else if (uniqueValues.acquiresReleasedValue(change)) {
      List<String> released = uniqueValues.releaseValues(change, row);
      planUpdate(Phase.UPDATE, new RowWrite(change, row, released), sink);
      planUpdate(Phase.LATE_UPDATE, new RowWrite(change, released, written), sink);
    } else {
      planUpdate(Phase.UPDATE, new RowWrite(change, row, written), sink);
    }
    planUpdate(Phase.ATTACH, new RowWrite(change, written, change.after), sink);
    sink.addChecks(Phase.VERIFY, statements.buildVerification(change));
    for (RepairColumn column : target.columns) {
      if (column.definition.sequence != null
          && column.target.kind.isNumber()
          && change.affects(column)) {
        sequenceColumns.add(column);
      }
    }
  }

  private void planUpdate(Phase phase, RowWrite update, StatementSink sink) {
    if (!update.from.equals(update.to) && !statements.findAssignedColumns(update).isEmpty()) {
      sink.addWrite(phase, update);
    }
  }
}
