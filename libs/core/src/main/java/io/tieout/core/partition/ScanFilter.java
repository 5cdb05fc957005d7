package io.tieout.core.partition;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Restricts a scan to the rows that satisfy every non-null condition. */
public final class ScanFilter {
  public static final ScanFilter ALL = new ScanFilter(null, null, null, new long[0], null);

  public final @Nullable KeyRanges ranges;
  /** If set, {@link #ranges} holds the numbers of its ranges rather than values of a key. */
  public final @Nullable RangeBoundaries boundaries;

  public final @Nullable Buckets hashes;
  /** The selected hash buckets, in ascending order. */
  public final long[] hashBuckets;

  public final @Nullable KeyFilter keys;

  ScanFilter(
      @JsonProperty("ranges") @Nullable KeyRanges ranges,
      @JsonProperty("boundaries") @Nullable RangeBoundaries boundaries,
      @JsonProperty("hashes") @Nullable Buckets hashes,
      @JsonProperty("hashBuckets") long[] hashBuckets,
      @JsonProperty("keys") @Nullable KeyFilter keys) {
    this.ranges = ranges;
    this.boundaries = boundaries;
    this.hashes = hashes;
    this.hashBuckets = hashBuckets;
    this.keys = keys;
  }

  /** Selects every range of {@code boundaries}. */
  public static ScanFilter of(RangeBoundaries boundaries) {
    return new ScanFilter(boundaries.getAllRanges(), boundaries, null, new long[0], null);
  }

  /** Whether it selects rows by their physical addresses. */
  public boolean isPhysical() {
    return boundaries != null && boundaries.isPhysical();
  }

  public ScanFilter withRanges(KeyRanges newRanges) {
    return new ScanFilter(
        newRanges,
        boundaries == null ? null : boundaries.trimTo(newRanges),
        hashes,
        hashBuckets,
        keys);
  }

  public ScanFilter withKeys(@Nullable KeyFilter newKeys) {
    return new ScanFilter(ranges, boundaries, hashes, hashBuckets, newKeys);
  }

  /** Restricts this filter to the bucket numbers {@code selected}, which are ascending. */
  public ScanFilter restrictTo(Buckets buckets, long[] selected) {
    if (buckets.strategy == Buckets.Strategy.HASH) {
      return new ScanFilter(ranges, boundaries, buckets, selected, keys);
    }
    return withRanges(buckets.toRanges(selected, requireNonNull(ranges)));
  }
}
