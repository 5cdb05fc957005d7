package io.tieout.engine.compare;

import static java.util.Objects.requireNonNull;

import io.tieout.core.fingerprint.DigestMismatch;
import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.result.Counts;
import io.tieout.core.task.ComparisonResult;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.EncodedDifference;
import io.tieout.core.task.ScanSpec;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.Partition;
import io.tieout.engine.plan.Plan;
import io.tieout.engine.scan.SliceReader;
import io.tieout.protocol.ChunkReassembler;
import java.util.List;
import java.util.function.LongConsumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Compares one partition, by refining its fingerprints down to the rows that differ. */
final class PartitionRefiner {
  /** Up to this many rows a side are stored in checkpoints, slice by slice. */
  private static final long MAX_STORED_ROWS = 500_000;

  private final WorkerClient client;
  private final Plan plan;
  private final ComparisonSpec spec;
  private final @Nullable KeyFilter filter;
  private final BucketRefinementStrategy refinement;
  private final Checkpoints checkpoints;

  PartitionRefiner(
      WorkerClient client,
      Plan plan,
      @Nullable KeyFilter filter,
      BucketRefinementStrategy refinement,
      Checkpoints checkpoints) {
    this.client = client;
    this.plan = plan;
    this.spec = plan.spec.withKeyFilter(filter);
    this.filter = filter;
    this.refinement = refinement;
    this.checkpoints = checkpoints;
  }

  /** Starts with fingerprints of the buckets {@code first}, or with the rows if that is null. */
  Counts compare(
      Partition partition,
      @Nullable Buckets first,
      LongConsumer progress,
      EncodedDifferenceSink sink) {
    if (filter == null && spec.nativeHashes && plan.hasSmallTables()) {
      // Most of a suite's tables are small and identical, which one sum from each side shows.
      DigestMismatch total =
          getMismatch(client.compare(spec.withBuckets(Buckets.SINGLE), partition.scans, progress));
      if (total.conclusive && total.buckets.length == 0) {
        return new Counts(total.equalRows, 0, 0, 0);
      }
    }
    Partition filtered =
        new Partition(partition.mapScans(scanFilter -> scanFilter.withKeys(filter)), first);
    return SliceReader.read(
        client,
        plan,
        checkpoints,
        filtered.scans,
        reader -> refine(reader, filtered, progress, sink));
  }

  static DigestMismatch getMismatch(ChunkReassembler<ComparisonResult> response) {
    try (response) {
      return requireNonNull(response.getTrailer().mismatch);
    }
  }

  private Counts refine(
      SliceReader reader, Partition partition, LongConsumer progress, EncodedDifferenceSink sink) {
    Partition remaining = partition;
    Counts identical = Counts.NONE;
    long remainingRows =
        partition.scans.stream().anyMatch(scan -> scan.partialGroups) ? 0 : Long.MAX_VALUE;
    Buckets buckets = selectFirst(reader, partition);
    boolean canRowsMove =
        spec.loadContext == null
            && plan.isKeyless()
            && !partition.scans.stream().allMatch(reader::hasSnapshot);
    DigestMismatch previous = null;
    while (buckets != null) {
      DigestMismatch mismatch =
          getMismatch(reader.compare(spec.withBuckets(buckets), remaining.scans, true, progress));
      if (mismatch.conclusive) {
        if (canRowsMove
            && hasMovedRows(previous, mismatch.sourceRows, mismatch.buckets.length == 0)) {
          return refine(reader, new Partition(partition.scans, null), progress, sink);
        }
        previous = mismatch;
        identical = identical.plus(new Counts(mismatch.equalRows, 0, 0, 0));
        if (mismatch.buckets.length == 0) {
          return identical;
        }
        remaining = new Partition(remaining.getBucketScans(buckets, mismatch.buckets), null);
        remainingRows = mismatch.mismatchedRows;
      }
      buckets = refinement.selectNext(buckets, mismatch);
    }
    try (ChunkReassembler<ComparisonResult> response =
        reader.compare(spec, remaining.scans, remainingRows <= MAX_STORED_ROWS, progress)) {
      Counts counts = response.getTrailer().counts;
      boolean lacksDifferences =
          previous != null && counts.getDifferences() < previous.buckets.length;
      if (canRowsMove && hasMovedRows(previous, counts.getSourceRows(), lacksDifferences)) {
        return refine(reader, new Partition(partition.scans, null), progress, sink);
      }
      if (reader.hasResumed() && client.sharesSnapshots() && counts.getDifferences() > 0) {
        return identical.plus(confirmInOneSnapshot(reader, response, remaining, sink));
      }
      response.getChunks().forEach(sink::accept);
      return identical.plus(counts);
    }
  }

  /**
   * Without keys, an update moves a row to another bucket, so a wrong row could escape between two
   * steps. The buckets that {@code previous} selected then have other rows or fewer differences.
   */
  private static boolean hasMovedRows(
      @Nullable DigestMismatch previous, long sourceRows, boolean lacksDifferences) {
    return previous != null
        && (lacksDifferences || sourceRows != previous.sourceRows - previous.equalRows);
  }

  /** Only unfiltered native hashes in a snapshot can fingerprint ranges of addresses. */
  private @Nullable Buckets selectFirst(SliceReader reader, Partition partition) {
    Buckets first = partition.buckets;
    boolean byAddresses = first != null && spec.withBuckets(first).hasAddressBuckets();
    return byAddresses
            && (filter != null || partition.scans.stream().anyMatch(reader::hasUnstableAddresses))
        ? Buckets.ofHashes(plan.expectedRows / 2, plan.bucketRows)
        : first;
  }

  /**
   * Rereads the keys that differ in {@code suspects}. Those rows came from several snapshots, and
   * two datasets of one database that are always equal can differ between them.
   */
  private Counts confirmInOneSnapshot(
      SliceReader reader,
      ChunkReassembler<ComparisonResult> suspects,
      Partition remaining,
      EncodedDifferenceSink sink) {
    KeyCollector collector = new KeyCollector(spec.mapping, spec.mapping.getKeyIndexes());
    suspects.getChunks().forEach(chunk -> EncodedDifference.read(chunk).forEach(collector::add));
    KeyFilter keys = collector.toFilterOrElse(filter);
    List<ScanSpec> scans = remaining.mapScans(scanFilter -> scanFilter.withKeys(keys));
    // The hash buckets of the scans need the same hash function as before, so `spec` stays.
    try (ChunkReassembler<ComparisonResult> response =
        reader.compare(spec, scans, false, rows -> {})) {
      response.getChunks().forEach(sink::accept);
      return response
          .getTrailer()
          .counts
          .withSourceRows(suspects.getTrailer().counts.getSourceRows());
    }
  }
}
