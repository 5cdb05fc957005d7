package io.tieout.core.result;

import java.util.List;

/** Receives a comparison's results as they become final. Calls never overlap and may block. */
public interface RunListener {

  /**
   * Called before the differences that {@code header} describes: once for a comparison or a load. A
   * suite calls it for each table that has differences, and passes all of them before those of the
   * next table.
   */
  void onStart(ResultHeader header);

  void onProgress(Progress progress);

  /** Each difference arrives exactly once, in no order. */
  void onDifferences(List<Difference> batch);

  /** Called for each table of a suite, after its differences. */
  default void onTableEnd(TableResult table) {}

  /** Called before a load's changes are sent to be applied. Throwing prevents that. */
  default void beforeApply() {}

  /** Whether the header must have what a repair script needs, which takes catalog queries. */
  default RepairUse getRepairUse() {
    return RepairUse.NONE;
  }

  /** When a run's differences become a repair script. */
  enum RepairUse {
    NONE,
    /** Perhaps later, so a failure to read the catalog must not fail the run. */
    OPTIONAL,
    REQUIRED
  }
}
