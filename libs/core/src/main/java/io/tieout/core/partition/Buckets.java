package io.tieout.core.partition;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Assigns rows to numbered buckets, identically on both sides. Each has one fingerprint. */
public final class Buckets {
  /** How a row's bucket is computed. */
  public enum Strategy {
    /** Equal-width ranges of the partition column; the first and last are unbounded. */
    RANGE,
    /** The partition column's value is the bucket number. */
    VALUE,
    /** The low bits of a hash of the whole key. */
    HASH
  }

  /** One bucket for all rows, which a database that hashes natively sums to one row. */
  public static final Buckets SINGLE = new Buckets(Strategy.HASH, 0, 1, 1);

  private static final int MIN_HASHES = 1 << 10;
  private static final int MAX_HASHES = 1 << 18;

  public static final Buckets VALUES = new Buckets(Strategy.VALUE, 0, 1, 0);

  public final Strategy strategy;
  private final long origin;
  /** Unsigned. */
  private final long width;
  /** The number of range or hash buckets. */
  public final int count;

  Buckets(
      @JsonProperty("by") Strategy strategy,
      @JsonProperty("origin") long origin,
      @JsonProperty("width") long width,
      @JsonProperty("count") int count) {
    this.strategy = strategy;
    this.origin = origin;
    this.width = width;
    this.count = count;
  }

  /** At most {@code targetCount} buckets for values that are expected to lie from first to last. */
  public static Buckets ofRanges(long first, long last, int targetCount) {
    long width = Long.divideUnsigned(last - first, Math.max(2, targetCount)) + 1;
    return width == 1
        ? VALUES
        : new Buckets(
            Strategy.RANGE, first, width, (int) Long.divideUnsigned(last - first, width) + 1);
  }

  /** Range buckets aligned to a power-of-two width, so that a shift computes them. */
  public static Buckets ofAlignedRanges(long first, long last, int targetCount) {
    long minWidth = Long.divideUnsigned(last - first, Math.max(4, targetCount));
    int shift = Long.SIZE - Long.numberOfLeadingZeros(minWidth);
    int count = (int) ((last >> shift) - (first >> shift)) + 1;
    return new Buckets(Strategy.RANGE, first >> shift << shift, 1L << shift, count);
  }

  /**
   * Hash buckets for about {@code rows} rows. They are much smaller than {@code bucketRows}, since
   * their rows are read without further refinement.
   */
  public static Buckets ofHashes(long rows, int bucketRows) {
    long targetCount = rows / Math.max(1, bucketRows / 32);
    long clamped = Math.max(MIN_HASHES, Math.min(MAX_HASHES, targetCount));
    return new Buckets(Strategy.HASH, 0, 1, (int) Long.highestOneBit(clamped));
  }

  /** Returns the bucket of a partition column's value or, for hash buckets, of a key's hash. */
  public long getBucket(long value) {
    if (strategy != Strategy.RANGE) {
      return strategy == Strategy.VALUE ? value : value & (count - 1);
    }
    if (value <= origin) {
      return 0;
    }
    long offset = value - origin;
    long bucket = (offset | width) >= 0 ? offset / width : Long.divideUnsigned(offset, width);
    return bucket >= 0 && bucket < count ? bucket : count - 1;
  }

  /** The lower bound of {@code bucket}; for bucket 0, the observed minimum. */
  public long getStart(int bucket) {
    return origin + bucket * width;
  }

  /** The power of two that {@link #ofAlignedRanges} buckets are wide. */
  public int getShift() {
    return Long.numberOfTrailingZeros(width);
  }

  /** Splits {@code ranges} at the bucket boundaries. */
  public KeyRanges splitRanges(KeyRanges ranges) {
    KeyRanges.Builder segments = new KeyRanges.Builder();
    for (int range = 0; range < ranges.size(); range++) {
      long low = ranges.getLow(range);
      for (long bucket = getBucket(low) + 1; bucket <= getBucket(ranges.getHigh(range)); bucket++) {
        segments.add(low, origin + bucket * width - 1);
        low = origin + bucket * width;
      }
      segments.add(low, ranges.getHigh(range));
    }
    return segments.build();
  }

  /**
   * Returns range buckets that cover these and {@code later}, at the smaller of the two widths.
   * Null if their count would exceed {@code maxCount}, as with skewed values.
   */
  public @Nullable Buckets extendTo(Buckets later, int maxCount) {
    if (strategy != Strategy.RANGE
        || later.strategy != Strategy.RANGE
        || (width | later.width) < 0) {
      return null;
    }
    long narrower = Math.min(width, later.width);
    long span = later.origin - origin + (later.count - 1) * later.width;
    long last = Long.divideUnsigned(span, narrower);
    return last < 0 || last >= maxCount
        ? null
        : new Buckets(Strategy.RANGE, origin, narrower, (int) last + 1);
  }

  /** Merges adjacent pairs of the range buckets that {@link #extendTo} returned. */
  public Buckets mergePairs() {
    return new Buckets(Strategy.RANGE, origin, 2 * width, (count + 1) / 2);
  }

  /** Divides each range bucket into {@code targetCount} parts, or fewer to avoid overflow. */
  public Buckets subdivide(int targetCount) {
    int parts = Math.min(targetCount, Integer.MAX_VALUE / count);
    long narrower = Long.divideUnsigned(width - 1, parts) + 1;
    return new Buckets(Strategy.RANGE, origin, narrower, count * parts);
  }

  /** Intersects {@code within} with the ascending {@code buckets}, merging adjacent ranges. */
  KeyRanges toRanges(long[] buckets, KeyRanges within) {
    KeyRanges.Builder ranges = new KeyRanges.Builder();
    if (strategy == Strategy.VALUE) {
      Arrays.stream(buckets).forEach(value -> ranges.addOrExtend(value, value));
      return ranges.build();
    }
    KeyRanges segments = splitRanges(within);
    for (int segment = 0; segment < segments.size(); segment++) {
      if (Arrays.binarySearch(buckets, getBucket(segments.getLow(segment))) >= 0) {
        ranges.addOrExtend(segments.getLow(segment), segments.getHigh(segment));
      }
    }
    return ranges.build();
  }

  public boolean isSingle() {
    return strategy == Strategy.HASH && count == 1;
  }
}
