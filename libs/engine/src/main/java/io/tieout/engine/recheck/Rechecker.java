package io.tieout.engine.recheck;

import io.tieout.core.equality.CellComparer;
import io.tieout.core.job.Compare;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.result.Counts;
import io.tieout.core.result.RecheckResult;
import io.tieout.core.sort.SortedRow;
import io.tieout.engine.compare.EncodedDifferenceSink;
import io.tieout.engine.compare.RowComparison;
import io.tieout.engine.dispatch.Interrupts;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.Plan;
import java.time.Duration;
import java.util.function.Function;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Holds back the differences of a pass, and drops those that lag or concurrent writes explain. */
public final class Rechecker {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

  private final WorkerClient client;
  private final Plan plan;
  private final Compare compare;
  private final RowComparison rows;
  private RecheckResult result = RecheckResult.NONE;

  public Rechecker(WorkerClient client, Plan plan, Compare compare, RowComparison rows) {
    this.client = client;
    this.plan = plan;
    this.compare = compare;
    this.rows = rows;
  }

  /** Runs {@code firstPass}, and sends the differences that remain to {@code out}. */
  public Counts run(Function<EncodedDifferenceSink, Counts> firstPass, EncodedDifferenceSink out) {
    CatchUp catchUp = CatchUpSelector.select(client, plan.sides, compare.recheck);
    if (catchUp == null) {
      return firstPass.apply(out);
    }
    ColumnMapping mapping = plan.spec.mapping;
    try (SuspectKeys suspects = new SuspectKeys(mapping)) {
      Counts counts = firstPass.apply(suspects);
      if (counts.getDifferences() == 0) {
        return counts;
      }
      ConfirmedDifferences confirmed = new ConfirmedDifferences(out);
      KeyWatcher watcher =
          new KeyWatcher(
              new KeySampler(client, plan),
              catchUp,
              new CellComparer(mapping),
              isKeyless(),
              confirmed);
      SuspectKeys.Cursor first = suspects.openCursor();
      if (isKeyless()
          || counts.getDifferences() > KeyWatcher.MAX_KEYS
          || suspects.getByteCount() > KeyWatcher.MAX_BYTES) {
        awaitCatchUp(catchUp);
        runSecondPass(first, isKeyless() ? null : suspects.toFilter(), watcher, confirmed);
      } else {
        for (SortedRow key; (key = first.peek()) != null; first.advance()) {
          watcher.add(key);
        }
      }
      watcher.resolvePending();
      result =
          new RecheckResult(
              Math.max(0, first.countKeys() - confirmed.getKeyCount()), catchUp.getLag());
      return confirmed
          .finish()
          .withSourceRows(counts.getSourceRows())
          .withTolerated(counts.tolerated);
    }
  }

  /** The outcome of {@link #run}. */
  public RecheckResult getResult() {
    return result;
  }

  private static void awaitCatchUp(CatchUp catchUp) {
    CatchUp.Barrier barrier = catchUp.createBarrier();
    while (!barrier.isOver()) {
      Interrupts.sleep(POLL_INTERVAL);
    }
  }

  /** Confirms each key that differs exactly as it did before the wait, and watches the others. */
  private void runSecondPass(
      SuspectKeys.Cursor first,
      @Nullable KeyFilter filter,
      KeyWatcher watcher,
      ConfirmedDifferences confirmed) {
    try (SuspectKeys suspects = new SuspectKeys(plan.spec.mapping)) {
      rows.run(plan.partitions, filter, suspects);
      SuspectKeys.Cursor second = suspects.openCursor();
      for (SortedRow key; (key = second.peek()) != null; second.advance()) {
        boolean differedBefore = first.seek(key);
        if (differedBefore && first.hasSameDifferences(second)) {
          second.forEachDifference(confirmed::addChunk);
          confirmed.countKey();
        } else if (differedBefore || isKeyless()) {
          watcher.add(key);
        }
      }
    }
  }

  private boolean isKeyless() {
    return plan.isKeyless() && !compare.totalsOnly;
  }
}
