package io.tieout.reports.repair;

import static java.util.Objects.requireNonNull;

import io.tieout.connectors.dialect.RepairDialect;
import io.tieout.core.repair.RepairStep;
import io.tieout.reports.repair.ScriptBuffer.Phase;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Merges writes into the multi-row statements that a history-writer runs. On PostgreSQL, updates of
 * the same columns become
 *
 * <pre>
 * update t set a = tieout_2 from (values (TYPED NULLS), (1, 'old', 'new'), ...) tieout_rows (tieout_0, ...)
 * where id = tieout_0 and a = tieout_1</pre>
 *
 * which must match one row for each listed row. The row of NULLs matches none.
 */
final class BatchSink implements StatementSink {
  private static final int MAX_PENDING_LENGTH = 128 << 10;
  private static final String PARAMETER_PREFIX = "tieout_";

  private final StatementBuilder statements;
  private final RepairTarget target;
  private final RepairDialect dialect;
  private final BiConsumer<Phase, RepairStep> out;
  private final Map<Phase, PendingPhase> pending = new EnumMap<>(Phase.class);

  private static final class PendingPhase {
    /** They run before the writes, so that a guard precedes its write. */
    final List<String> checks = new ArrayList<>();

    /** The writes that cannot be merged. */
    final List<String> singleStatements = new ArrayList<>();

    /** By the statement's text without its rows. */
    final Map<String, MultiRowStatement> merged = new LinkedHashMap<>();

    int length;
  }

  private static final class MultiRowStatement {
    final RepairStep.Kind kind;
    final StringJoiner rows;
    int rowCount;

    MultiRowStatement(RepairStep.Kind kind, String prefix, String suffix) {
      this.kind = kind;
      this.rows = new StringJoiner(",", prefix, suffix);
    }

    /** Returns the length of {@code row}. */
    int addRow(String row) {
      rows.add(row);
      rowCount++;
      return row.length();
    }
  }

  /** The values of one write, which its statement refers to by name. */
  private final class Parameters implements StatementBuilder.Operands {
    final StringJoiner literals = new StringJoiner(",", "(", ")");
    final List<RepairColumn> columns = new ArrayList<>();
    final BitSet comparedIndexes = new BitSet();

    @Override
    public String toOperand(RepairColumn column, @Nullable String value, boolean isCompared) {
      literals.add(target.dialect.toLiteral(value, column.target));
      comparedIndexes.set(columns.size(), isCompared);
      columns.add(column);
      return PARAMETER_PREFIX + (columns.size() - 1);
    }
  }

  BatchSink(StatementBuilder statements, BiConsumer<Phase, RepairStep> out) {
    this.statements = statements;
    this.target = statements.target;
    this.dialect = target.getRepairDialect();
    this.out = out;
  }

  @Override
  public void addChecks(Phase phase, List<String> checks) {
    PendingPhase batch = getPending(phase);
    batch.checks.addAll(checks);
    checks.forEach(check -> batch.length += check.length());
  }

  @Override
  public void addWrite(Phase phase, RowWrite write) {
    PendingPhase batch = getPending(phase);
    for (String guard : statements.buildGuards(write)) {
      batch.checks.add(guard);
      batch.length += guard.length();
    }
    RepairDialect.ValuesJoin join = dialect.getValuesJoin();
    if (write.isInsert()) {
      batch.length +=
          batch
              .merged
              .computeIfAbsent(
                  statements.buildInsertPrefix(write.to),
                  prefix -> new MultiRowStatement(RepairStep.Kind.INSERT, prefix, ""))
              .addRow(statements.buildValues(write.to));
    } else if (join == null || target.primaryKey.isEmpty()) {
      String statement = statements.buildStatement(write);
      batch.singleStatements.add(statement);
      batch.length += statement.length();
    } else {
      Parameters parameters = new Parameters();
      String head = statements.buildHead(write, parameters);
      String where = statements.buildWhere(write, parameters);
      MultiRowStatement statement =
          batch.merged.computeIfAbsent(
              head + where,
              template -> {
                batch.length += template.length();
                return createJoin(
                    head + " " + join.getKeyword(!write.isDelete()), where, parameters, join);
              });
      batch.length += statement.addRow(parameters.literals.toString());
    }
  }

  @Override
  public void flush() {
    List.copyOf(pending.keySet()).forEach(this::flushPhase);
  }

  private MultiRowStatement createJoin(
      String head, String where, Parameters parameters, RepairDialect.ValuesJoin join) {
    StringJoiner typedNulls = new StringJoiner(", ", head + " (values (", "),");
    StringJoiner names = new StringJoiner(", ", ") tieout_rows (", ")" + where);
    for (int index = 0; index < parameters.columns.size(); index++) {
      RepairColumn column = parameters.columns.get(index);
      typedNulls.add(
          join.buildTypedNull(
              target.sql, column.sql, column.target, parameters.comparedIndexes.get(index)));
      names.add(PARAMETER_PREFIX + index);
    }
    return new MultiRowStatement(RepairStep.Kind.MODIFY, typedNulls.toString(), names.toString());
  }

  /** Flushes the phase first if it is full. */
  private PendingPhase getPending(Phase phase) {
    PendingPhase batch = pending.get(phase);
    if (batch != null && batch.length >= MAX_PENDING_LENGTH) {
      flushPhase(phase);
    }
    return pending.computeIfAbsent(phase, unused -> new PendingPhase());
  }

  private void flushPhase(Phase phase) {
    PendingPhase batch = requireNonNull(pending.remove(phase));
    if (!batch.checks.isEmpty()) {
      out.accept(
          phase, RepairStep.ofChecks(target.sql, dialect.buildCheckStatements(batch.checks)));
    }
    if (!batch.singleStatements.isEmpty()) {
      out.accept(
          phase, new RepairStep(RepairStep.Kind.MODIFY, target.sql, batch.singleStatements, 1));
    }
    for (MultiRowStatement statement : batch.merged.values()) {
      out.accept(
          phase,
          new RepairStep(
              statement.kind, target.sql, List.of(statement.rows.toString()), statement.rowCount));
    }
  }
}
