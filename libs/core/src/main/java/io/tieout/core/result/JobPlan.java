package io.tieout.core.result;

import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** What a run of a job would do. */
public final class JobPlan {
  /** One for each table of a suite, largest first; exactly one for any other job. */
  public final List<PlanExplanation> comparisons;

  /** The tables of a suite that only one side has. */
  public final List<TableResult> unpairedTables;

  /** Null unless the job has {@code incremental}. */
  public final @Nullable IncrementalPlan incremental;

  public JobPlan(List<PlanExplanation> comparisons, List<TableResult> unpairedTables) {
    this(comparisons, unpairedTables, null);
  }

  public JobPlan(
      List<PlanExplanation> comparisons,
      List<TableResult> unpairedTables,
      @Nullable IncrementalPlan incremental) {
    this.incremental = incremental;
    this.comparisons = List.copyOf(comparisons);
    this.unpairedTables = List.copyOf(unpairedTables);
  }

  public static JobPlan of(PlanExplanation plan) {
    return new JobPlan(List.of(plan), List.of());
  }
}
