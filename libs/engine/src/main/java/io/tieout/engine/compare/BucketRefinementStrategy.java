package io.tieout.engine.compare;

import io.tieout.core.fingerprint.DigestMismatch;
import io.tieout.core.partition.Buckets;
import io.tieout.core.result.Counts;
import io.tieout.engine.plan.Partition;
import java.util.Arrays;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Selects a partition's next bucket granularity: key ranges, narrower ranges, single values, key
 * hashes, and finally rows. Each step covers only the mismatches of the previous one.
 */
final class BucketRefinementStrategy {
  /** Above this ratio of mismatched rows or buckets, a fingerprint step saves nothing. */
  private static final double DENSE_RATIO = 0.4;

  private static final int DIVISIONS = 16;
  private static final int MIN_SAMPLE_MISMATCHES = 3;

  private final int bucketRows;

  /** The databases return one row for each range bucket, rather than one for each of its rows. */
  private final boolean sumsRanges;
  /** The mismatch ratio of each of the last two partitions. */
  private final double[] recentRatios = new double[2];

  BucketRefinementStrategy(int bucketRows, boolean sumsRanges) {
    this.bucketRows = bucketRows;
    this.sumsRanges = sumsRanges;
  }

  /** Skips the steps that saved nothing in recent partitions. Returns null to compare rows. */
  synchronized @Nullable Buckets selectFirst(Partition partition) {
    Buckets planned = partition.buckets;
    if (planned == null || getMismatchRatio() > DENSE_RATIO) {
      return null;
    }
    if (planned.strategy == Buckets.Strategy.HASH) {
      return planned;
    }
    return getMismatchRatio() * bucketRows <= DENSE_RATIO ? planned : Buckets.VALUES;
  }

  /** Whether the ratio of rows in mismatched buckets exceeds {@link #DENSE_RATIO}. */
  static boolean isDense(DigestMismatch mismatch) {
    return mismatch.getRatio() > DENSE_RATIO;
  }

  /** Returns null to compare rows. */
  @Nullable Buckets selectNext(Buckets last, DigestMismatch mismatch) {
    if (last.strategy == Buckets.Strategy.HASH) {
      return null;
    }
    if (!mismatch.conclusive) {
      return Buckets.ofHashes(Long.MAX_VALUE, bucketRows);
    }
    long rowThreshold = bucketRows / 16;
    if (mismatch.mismatchedRows <= rowThreshold
        || mismatch.unpairedRows * 2 >= mismatch.mismatchedRows) {
      return null;
    }
    if (last.strategy == Buckets.Strategy.RANGE) {
      boolean coarse = mismatch.mismatchedRows / mismatch.buckets.length > bucketRows / 4;
      return sumsRanges && coarse && !isDense(mismatch)
          ? last.subdivide(DIVISIONS)
          : Buckets.VALUES;
    }
    return mismatch.mismatchedRows / mismatch.buckets.length > rowThreshold
        ? Buckets.ofHashes(mismatch.mismatchedRows, bucketRows)
        : null;
  }

  /** Initializes the mismatch ratio from {@code sample}, if it has enough mismatches. */
  synchronized void recordSample(DigestMismatch sample) {
    if (sample.buckets.length >= MIN_SAMPLE_MISMATCHES) {
      Arrays.fill(recentRatios, sample.getRatio());
    }
  }

  /** Ignores a partition smaller than one bucket, which is not representative. */
  synchronized void recordPartition(Counts partition) {
    long rows = partition.identical + partition.getDifferences();
    if (rows >= bucketRows) {
      recentRatios[1] = recentRatios[0];
      recentRatios[0] = (double) partition.getDifferences() / rows;
    }
  }

  private double getMismatchRatio() {
    return Math.min(recentRatios[0], recentRatios[1]);
  }
}
