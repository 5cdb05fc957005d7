package io.tieout.reports.repair;

import static java.util.Objects.requireNonNull;

import io.tieout.core.bytes.Chunker;
import io.tieout.core.bytes.Spool;
import io.tieout.core.catalog.ForeignKey;
import io.tieout.core.repair.RepairStep;
import io.tieout.core.result.Difference;
import io.tieout.reports.repair.ScriptBuffer.Phase;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Orders the statements of several tables by their foreign keys: inserts and updates go from the
 * referenced tables to the referencing ones, and deletes go the other way. A nullable reference
 * that no order of the tables satisfies, as in a cycle, is NULL meanwhile.
 */
final class SuiteScriptPlanner {
  private static final Set<Phase> WRITE_PHASES = EnumSet.range(Phase.UPDATE, Phase.INSERT);

  private final List<ScriptPlanner> tables;

  /** For each table, the foreign keys from other changed tables that constrain the order. */
  private final Map<ScriptPlanner, List<Edge>> edgesByParent = new HashMap<>();

  private static final class Edge {
    final ScriptPlanner parent;
    final ForeignKey key;
    final ScriptPlanner child;

    Edge(ScriptPlanner parent, ForeignKey key, ScriptPlanner child) {
      this.parent = parent;
      this.key = key;
      this.child = child;
    }

    boolean ordersWrites() {
      return parent.hasOperation(Difference.Op.I) || parent.updatesReferencedColumns(key);
    }

    boolean ordersDeletes() {
      return parent.hasOperation(Difference.Op.D) && child.hasOperation(Difference.Op.D);
    }
  }

  /** Each of {@code tables} has changes. */
  SuiteScriptPlanner(List<ScriptPlanner> tables) {
    this.tables = tables;
    Map<String, ScriptPlanner> tablesByName = new HashMap<>();
    for (ScriptPlanner table : tables) {
      if (tablesByName.put(table.target.sql, table) != null) {
        throw SqlReport.createError(
            "two tables of the suite have the target " + table.target.sql + ".");
      }
    }
    for (ScriptPlanner parent : tables) {
      for (ForeignKey key : parent.target.definition.referencingKeys) {
        ScriptPlanner child = tablesByName.get(key.table);
        if (child != null && !key.selfReferencing) {
          getEdges(parent).add(new Edge(parent, key, child));
        }
      }
    }
    for (ScriptPlanner parent : tables) {
      for (Edge edge : List.copyOf(getEdges(parent))) {
        boolean isInCycle = sortChildrenFirst(List.of(edge.child), any -> true).contains(parent);
        if ((isInCycle || parent.updatesReferencedColumns(edge.key))
            && edge.child.detachReferences(edge.key, parent)) {
          getEdges(parent).remove(edge);
        }
      }
    }
  }

  /** Passes the steps of all tables to {@code out}, in the order in which they must run. */
  void planScript(StatementSink.Factory sinkFactory, Consumer<RepairStep> out) {
    List<ScriptPlanner> deleteOrder = sortChildrenFirst(tables, Edge::ordersDeletes);
    Set<ScriptPlanner> deletedFirst = findTablesDeletedFirst(deleteOrder);
    List<ScriptPlanner> writeOrder = sortChildrenFirst(tables, Edge::ordersWrites);
    Collections.reverse(writeOrder);
    Map<ScriptPlanner, Spool> deletes = new HashMap<>();
    try (ScriptBuffer script = new ScriptBuffer()) {
      for (ScriptPlanner table : writeOrder) {
        Spool tableDeletes = new Spool();
        deletes.put(table, tableDeletes);
        planTable(table, getDeletePhase(table, deletedFirst), sinkFactory, script, tableDeletes);
      }
      for (ScriptPlanner table : deleteOrder) {
        for (byte[] chunk : requireNonNull(deletes.get(table))) {
          RepairStep.readAll(chunk)
              .forEach(step -> script.addStep(getDeletePhase(table, deletedFirst), step));
        }
      }
      script.forEachStep(out);
    } finally {
      deletes.values().forEach(Spool::close);
    }
  }

  /** Adds the table's deletes to {@code deletes}, and its other steps to {@code script}. */
  private static void planTable(
      ScriptPlanner table,
      Phase deletePhase,
      StatementSink.Factory sinkFactory,
      ScriptBuffer script,
      Spool deletes) {
    Chunker deleteChunker = new Chunker(deletes::add);
    try (ScriptBuffer writes = new ScriptBuffer()) {
      table.planScript(
          deletePhase,
          sinkFactory,
          (phase, step) -> {
            if (phase == deletePhase) {
              step.writeTo(deleteChunker.next());
            } else {
              (WRITE_PHASES.contains(phase) ? writes : script).addStep(phase, step);
            }
          });
      writes.forEachStep(step -> script.addStep(Phase.UPDATE, step));
    }
    deletes.add(deleteChunker.drain());
  }

  /**
   * Deleting first releases unique values, but an update may have to release the row before that.
   */
  private Set<ScriptPlanner> findTablesDeletedFirst(List<ScriptPlanner> deleteOrder) {
    Set<ScriptPlanner> deletedFirst = new HashSet<>();
    for (ScriptPlanner table : deleteOrder) {
      if (getEdges(table).stream()
          .map(edge -> edge.child)
          .allMatch(
              child ->
                  !child.hasOperation(Difference.Op.U)
                      && (deletedFirst.contains(child) || !child.hasOperation(Difference.Op.D)))) {
        deletedFirst.add(table);
      }
    }
    return deletedFirst;
  }

  private static Phase getDeletePhase(ScriptPlanner table, Set<ScriptPlanner> deletedFirst) {
    return deletedFirst.contains(table) ? Phase.DELETE : Phase.LATE_DELETE;
  }

  /**
   * The tables that {@code roots} reach by the edges of {@code filter}, each after its children.
   */
  private List<ScriptPlanner> sortChildrenFirst(List<ScriptPlanner> roots, Predicate<Edge> filter) {
    List<ScriptPlanner> sorted = new ArrayList<>();
    Set<ScriptPlanner> visited = new HashSet<>();
    roots.forEach(root -> visitTable(root, filter, visited, sorted));
    return sorted;
  }

  private void visitTable(
      ScriptPlanner table,
      Predicate<Edge> filter,
      Set<ScriptPlanner> visited,
      List<ScriptPlanner> sorted) {
    if (visited.add(table)) {
      getEdges(table).stream()
          .filter(filter)
          .forEach(edge -> visitTable(edge.child, filter, visited, sorted));
      sorted.add(table);
    }
  }

  private List<Edge> getEdges(ScriptPlanner parent) {
    return edgesByParent.computeIfAbsent(parent, unused -> new ArrayList<>());
  }
}
