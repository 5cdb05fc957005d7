package io.tieout.engine.compare;

import io.tieout.core.error.InternalErrorException;
import io.tieout.core.fingerprint.DigestMismatch;
import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.result.Counts;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.ScanSpec;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.engine.dispatch.Parallel;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.Partition;
import io.tieout.engine.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Schedules the partitions of one pass, within a window that follows the number of extractors. */
final class PartitionComparer {

  /** One range, and NULL. */
  private static final int SAMPLING_THRESHOLD = 2;

  /** Their total width is that of one bucket. */
  private static final int SAMPLED_RANGES = 8;

  private final WorkerClient client;
  private final Plan plan;
  private final ComparisonSpec spec;
  private final @Nullable KeyFilter filter;
  private final boolean sumsRanges;
  private final BucketRefinementStrategy refinement;
  private final ProgressTracker tracker;
  private final PartitionLog log;
  private final PartitionRefiner refiner;

  PartitionComparer(
      WorkerClient client,
      Plan plan,
      @Nullable KeyFilter filter,
      ProgressTracker tracker,
      PartitionLog log,
      Checkpoints checkpoints) {
    this.client = client;
    this.plan = plan;
    this.spec = plan.spec.withKeyFilter(filter);
    this.filter = filter;
    this.sumsRanges = filter == null && spec.nativeHashes && plan.hasIndexedTables();
    this.refinement = new BucketRefinementStrategy(plan.bucketRows, sumsRanges);
    this.tracker = tracker;
    this.log = log;
    this.refiner = new PartitionRefiner(client, plan, filter, refinement, checkpoints);
  }

  Counts compareAll(List<Partition> partitions) {
    int concurrency = plan.sides.getPairConcurrency(client);
    if (!sumsRanges
        || !plan.coalescible
        || client.getLimits().findLowestSessionRate().isPresent()
        || !CoalescedPartition.isApplicable(partitions.size(), concurrency)) {
      return compareSeparately(partitions);
    }
    List<Partition> deferred = Collections.synchronizedList(new ArrayList<>());
    return sumInParallel(
            CoalescedPartition.of(partitions, concurrency),
            coalesced -> compareCoalesced(coalesced, deferred))
        .plus(compareSeparately(deferred));
  }

  /** If most sampled buckets differ, adds the parts to {@code deferred} instead. */
  private Counts compareCoalesced(CoalescedPartition coalesced, List<Partition> deferred) {
    if (coalesced.parts.size() == 1) {
      return comparePartition(coalesced.merged);
    }
    Buckets buckets = coalesced.getBuckets();
    if (BucketRefinementStrategy.isDense(
        compareDigests(spec.withBuckets(buckets), coalesced.createSampleScans(), rows -> {}))) {
      deferred.addAll(coalesced.parts);
      return Counts.NONE;
    }
    ProgressTracker.Part part = tracker.startPart(coalesced.parts.size());
    return finish(coalesced.parts, part, sink -> refineCoalesced(coalesced, part::update, sink));
  }

  private Counts refineCoalesced(
      CoalescedPartition coalesced, LongConsumer progress, EncodedDifferenceSink sink) {
    Buckets buckets = coalesced.getBuckets();
    DigestMismatch mismatch =
        compareDigests(spec.withCoalescedBuckets(buckets), coalesced.merged.scans, progress);
    if (!mismatch.conclusive) {
      throw new InternalErrorException(
          "Internal error: a coalesced partition exceeds the bucket limit.");
    }
    Counts counts = new Counts(mismatch.equalRows, 0, 0, 0);
    for (Partition slice :
        coalesced.sliceMismatches(mismatch.buckets, refinement.selectNext(buckets, mismatch))) {
      counts = counts.plus(refiner.compare(slice, slice.buckets, rows -> {}, sink));
    }
    return counts;
  }

  private Counts compareSeparately(List<Partition> partitions) {
    if (partitions.size() > SAMPLING_THRESHOLD && filter == null && plan.hasCheapRanges()) {
      samplePartition(partitions.get(0));
    }
    return sumInParallel(partitions, this::comparePartition);
  }

  /** Estimates the mismatch ratio, to avoid repeated scans of tables that differ everywhere. */
  private void samplePartition(Partition partition) {
    Buckets buckets = partition.buckets;
    if (buckets != null && buckets.strategy == Buckets.Strategy.RANGE) {
      List<ScanSpec> scans =
          partition.getSampleScans(buckets.subdivide(SAMPLED_RANGES), SAMPLED_RANGES);
      refinement.recordSample(compareDigests(spec.withBuckets(Buckets.VALUES), scans, rows -> {}));
    }
  }

  private <T> Counts sumInParallel(List<T> inputs, Function<T, Counts> action) {
    return Parallel.map(
            inputs, () -> client.getWindow(plan.sides.getMaxConcurrency(client)), action)
        .stream()
        .reduce(Counts.NONE, Counts::plus);
  }

  private Counts comparePartition(Partition partition) {
    ProgressTracker.Part part = tracker.startPart(1);
    Buckets first = refinement.selectFirst(partition);
    Counts counts =
        finish(
            List.of(partition),
            part,
            sink -> refiner.compare(partition, first, part::update, sink));
    refinement.recordPartition(counts);
    return counts;
  }

  /** Runs the {@code comparison} of {@code parts}, after which they count as finished. */
  private Counts finish(
      List<Partition> parts,
      ProgressTracker.Part progress,
      Function<EncodedDifferenceSink, Counts> comparison) {
    Counts counts = log.record(parts, comparison);
    progress.finish(counts);
    return counts;
  }

  private DigestMismatch compareDigests(
      ComparisonSpec digestSpec, List<ScanSpec> scans, LongConsumer progress) {
    return PartitionRefiner.getMismatch(client.compare(digestSpec, scans, progress));
  }
}
