package io.tieout.reports.repair;

import io.tieout.core.repair.RepairStep;
import io.tieout.reports.repair.ScriptBuffer.Phase;
import java.util.List;
import java.util.function.BiConsumer;

/** Encodes the checks and writes of one table as steps. Within a phase, writes are independent. */
interface StatementSink {
  /** Creates the sink of {@code statements}' table, which passes its steps to {@code out}. */
  interface Factory {
    StatementSink create(StatementBuilder statements, BiConsumer<Phase, RepairStep> out);
  }

  void addChecks(Phase phase, List<String> checks);

  void addWrite(Phase phase, RowWrite write);

  /** Passes on the steps that are buffered. */
  default void flush() {}
}
