package io.tieout.engine.scan;

import io.tieout.core.error.RestartRequiredException;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.task.ComparisonResult;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.ScanSpec;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.Plan;
import io.tieout.engine.plan.ScanSlicer;
import io.tieout.protocol.ChunkReassembler;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** Sends the requests of one partition or drill-down level, with their scans split into slices. */
public final class SliceReader {
  private static final int MAX_SNAPSHOT_ATTEMPTS = 5;

  /** A comparator reserves memory for each slice that it receives directly. */
  private static final int MAX_DIRECT_SLICES = 8;

  private final WorkerClient client;
  private final Plan plan;
  private final Checkpoints checkpoints;
  private final TableSnapshots snapshots;
  private boolean resumed;

  private SliceReader(
      WorkerClient client, Plan plan, Checkpoints checkpoints, TableSnapshots snapshots) {
    this.client = client;
    this.plan = plan;
    this.checkpoints = checkpoints;
    this.snapshots = snapshots;
  }

  /**
   * Runs {@code action}, whose requests read {@code scans} or parts of them, in the snapshots that
   * those need. If a snapshot is lost the action runs again, in the end without any.
   */
  public static <T> T read(
      WorkerClient client,
      Plan plan,
      Checkpoints checkpoints,
      List<ScanSpec> scans,
      Function<SliceReader, T> action) {
    boolean isDivided =
        (scans.size() > 2 && checkpoints.isDurable())
            || scans.stream()
                .anyMatch(
                    scan ->
                        scan.filter.boundaries != null
                            && scan.filter.boundaries.getRangeCount() > 1);
    for (int attempt = 1; ; attempt++) {
      boolean exports = isDivided && attempt <= MAX_SNAPSHOT_ATTEMPTS;
      try (TableSnapshots snapshots = new TableSnapshots(client, plan.sides)) {
        if (exports) {
          scans.forEach(scan -> snapshots.exportFor(scan, checkpoints));
        }
        return action.apply(new SliceReader(client, plan, checkpoints, snapshots));
      } catch (RestartRequiredException e) {
        // A load restarts as a whole.
        if (!exports || plan.spec.loadContext != null) {
          throw e;
        }
      }
    }
  }

  public boolean hasSnapshot(ScanSpec scan) {
    return !snapshots.getSnapshot(scan).isEmpty();
  }

  /** Whether {@code scan} reads by physical addresses that may change between two statements. */
  public boolean hasUnstableAddresses(ScanSpec scan) {
    return scan.filter.isPhysical() && !hasSnapshot(scan);
  }

  /** Whether the last request combined results of several snapshots. */
  public boolean hasResumed() {
    return resumed;
  }

  /**
   * Like {@link WorkerClient#compare}. {@code isResultSmall} allows the result of each slice to be
   * stored as a checkpoint.
   */
  public ChunkReassembler<ComparisonResult> compare(
      ComparisonSpec spec, List<ScanSpec> scans, boolean isResultSmall, LongConsumer progress) {
    // Rows of one database must come from one snapshot; fingerprints only raise false alarms.
    boolean needsOneTransaction =
        spec.buckets == null
            && spec.rollup == null
            && client.sharesSnapshots()
            && !hasSnapshot(scans.get(0));
    boolean isRelayed = checkpoints.isDurable() && isResultSmall && !needsOneTransaction;
    int maxSlices =
        isRelayed
            ? ScanSlicer.MAX_SLICES
            : Math.min(MAX_DIRECT_SLICES, plan.sides.getPairConcurrency(client));
    List<ScanSpec> slices = new ArrayList<>();
    for (ScanSpec scan : scans) {
      int sliceCount = hasUnstableAddresses(scan) || isKeyLookup(scan) ? 1 : maxSlices;
      slices.addAll(
          ScanSlicer.split(
              scan.withSnapshot(snapshots.getSnapshot(scan)), sliceCount, plan.partitionRows));
    }
    resumed = false;
    if (!isRelayed || slices.size() == 2) {
      return client.compare(spec, slices, progress);
    }
    try (ScanRelay relay = new ScanRelay(client, spec, slices, progress)) {
      ChunkReassembler<ComparisonResult> response =
          relay.compare(
              () -> client.getWindow(2 * plan.sides.getPairConcurrency(client)),
              slice ->
                  checkpoints.withContentScope(
                      spec, slice.withSnapshot(""), snapshots.getVersion(slice.side)));
      resumed = relay.hasResumed();
      return response;
    }
  }

  /** Every slice of such a scan would look up all of its keys. */
  private boolean isKeyLookup(ScanSpec scan) {
    KeyFilter keys = scan.filter.keys;
    return keys != null
        && keys.columns.size() == plan.spec.mapping.keyCount
        && !keys.getPushdownColumns(plan.spec.mapping).isEmpty();
  }
}
