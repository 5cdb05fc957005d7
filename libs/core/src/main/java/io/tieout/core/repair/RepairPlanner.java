package io.tieout.core.repair;

import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunSummary;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Turns the differences of one comparison or suite into the statements of a repair. */
public interface RepairPlanner {
  /** Throws if no statement could resolve one of the differences. */
  void addDifferences(ResultHeader header, List<Difference> batch);

  /** The tables that have differences. */
  List<TableChanges> getChanges();

  String getDigest();

  /** Whether a changed table has triggers, which can write any other row. */
  boolean hasTriggers();

  /**
   * Reads the deleted rows' columns that the comparison did not read, for the reverse script. Must
   * be called before the steps are planned.
   */
  void completeDeletedRows(Function<RowLookup, RowLookup.Result> reader);

  /** Passes the steps in their order. {@code summary} is that of the added differences. */
  void planSteps(RunSummary summary, Consumer<RepairStep> consumer);

  /** Writes the script that restores the rows that the steps change. */
  void writeReverseScript(RunSummary summary, OutputStream out);
}
