package io.tieout.connectors.dialect;

import io.tieout.core.partition.Buckets;
import java.util.function.IntSupplier;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Asks a file's reader to index its rows by hash bucket, or to use that index. A reader may ignore
 * it, and then reads every row.
 */
public final class BucketIndexRequest {
  /** Identifies the hash function and the bucket count. */
  public final long indexId;

  /** Returns the bucket of the row that was passed on last; null for a lookup. */
  public final @Nullable IntSupplier lastBucket;

  /** The buckets whose rows a lookup needs. */
  public final long[] buckets;

  private BucketIndexRequest(
      long seed, Buckets hashes, @Nullable IntSupplier lastBucket, long[] buckets) {
    this.indexId = seed + hashes.count;
    this.lastBucket = lastBucket;
    this.buckets = buckets;
  }

  public static BucketIndexRequest ofBuild(long seed, Buckets hashes, IntSupplier lastBucket) {
    return new BucketIndexRequest(seed, hashes, lastBucket, new long[0]);
  }

  public static BucketIndexRequest ofLookup(long seed, Buckets hashes, long[] buckets) {
    return new BucketIndexRequest(seed, hashes, null, buckets);
  }
}
