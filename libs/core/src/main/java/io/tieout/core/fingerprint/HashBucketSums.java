package io.tieout.core.fingerprint;

/**
 * Sums row hashes for buckets that come in no order. The sums outgrow the processor's cache, so
 * they are updated in batches, whose cache misses overlap.
 */
public final class HashBucketSums {
  private static final int BATCH_ROWS = 512;

  /** The row count and the sum of each bucket in turn. */
  private final long[] totals;

  private final int[] batchBuckets = new int[BATCH_ROWS];
  private final long[] batchHashes = new long[BATCH_ROWS];
  private int batchSize;
  private int lastBucket;

  public HashBucketSums(int bucketCount) {
    this.totals = new long[2 * bucketCount];
  }

  public void add(long bucket, long hash) {
    lastBucket = (int) bucket;
    batchBuckets[batchSize] = lastBucket;
    batchHashes[batchSize] = hash;
    if (++batchSize == BATCH_ROWS) {
      applyBatch();
    }
  }

  public int getLastBucket() {
    return lastBucket;
  }

  public void addTo(Digest digest) {
    applyBatch();
    for (int bucket = 0; 2 * bucket < totals.length; bucket++) {
      if (totals[2 * bucket] > 0) {
        digest.add(bucket, totals[2 * bucket], totals[2 * bucket + 1]);
      }
    }
  }

  private void applyBatch() {
    for (int row = 0; row < batchSize; row++) {
      totals[2 * batchBuckets[row]]++;
      totals[2 * batchBuckets[row] + 1] += batchHashes[row];
    }
    batchSize = 0;
  }
}
