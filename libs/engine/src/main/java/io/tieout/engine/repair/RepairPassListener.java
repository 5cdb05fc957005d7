package io.tieout.engine.repair;

import io.tieout.core.repair.RepairPlanner;
import io.tieout.core.result.Difference;
import io.tieout.core.result.Progress;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunListener;
import io.tieout.core.result.TableResult;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Listens to a pass that precedes a repair's changes. The run's listener always gets its progress.
 */
final class RepairPassListener implements RunListener {
  private final RunListener runListener;
  private final boolean forwardsResults;
  private final @Nullable RepairPlanner planner;
  private ResultHeader header = ResultHeader.NONE;

  /** {@code planner} is null for a pass that only finds the differing keys. */
  RepairPassListener(
      RunListener runListener, boolean forwardsResults, @Nullable RepairPlanner planner) {
    this.runListener = runListener;
    this.forwardsResults = forwardsResults;
    this.planner = planner;
  }

  @Override
  public void onStart(ResultHeader tableHeader) {
    header = tableHeader;
    if (planner != null) {
      planner.addDifferences(header, List.of());
    }
    if (forwardsResults) {
      runListener.onStart(header);
    }
  }

  @Override
  public void onProgress(Progress progress) {
    runListener.onProgress(progress);
  }

  @Override
  public void onDifferences(List<Difference> batch) {
    if (planner != null) {
      planner.addDifferences(header, batch);
    }
    if (forwardsResults) {
      runListener.onDifferences(batch);
    }
  }

  @Override
  public void onTableEnd(TableResult table) {
    if (forwardsResults) {
      runListener.onTableEnd(table);
    }
  }

  @Override
  public RepairUse getRepairUse() {
    return planner == null ? RepairUse.NONE : RepairUse.REQUIRED;
  }
}
