package io.tieout.reports.repair;

import io.tieout.core.repair.RepairStep;
import io.tieout.reports.repair.ScriptBuffer.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Writes each row with a statement of its own, which is a check of the script. */
final class ScriptSink implements StatementSink {
  private final StatementBuilder statements;
  private final BiConsumer<Phase, RepairStep> out;

  ScriptSink(StatementBuilder statements, BiConsumer<Phase, RepairStep> out) {
    this.statements = statements;
    this.out = out;
  }

  @Override
  public void addChecks(Phase phase, List<String> checks) {
    if (!checks.isEmpty()) {
      out.accept(phase, RepairStep.ofChecks(statements.target.sql, checks));
    }
  }

  @Override
  public void addWrite(Phase phase, RowWrite write) {
    List<String> checks = new ArrayList<>(statements.buildGuards(write));
    checks.add(statements.target.dialect.expectOneRow(statements.buildStatement(write)));
    addChecks(phase, checks);
  }
}
