package io.tieout.core.partition;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Values of a {@link io.tieout.core.plan.PartitionColumn}: ascending, disjoint, inclusive ranges,
 * or NULL. A bound at the minimum or maximum long is open, so that wider keys are covered too.
 */
public final class KeyRanges {
  /** The rows whose value is NULL. */
  public static final KeyRanges NULLS = new KeyRanges(new long[0]);

  /** The low and the high end of each range in turn. */
  private final long[] bounds;

  KeyRanges(@JsonProperty("bounds") long[] bounds) {
    this.bounds = bounds;
  }

  public static KeyRanges of(long low, long high) {
    return new KeyRanges(new long[] {low, high});
  }

  /** One range for each of the ascending {@code values}. */
  public static KeyRanges ofSingleValues(long[] values) {
    return new KeyRanges(
        LongStream.of(values).flatMap(value -> LongStream.of(value, value)).toArray());
  }

  /** Every value of these ranges, which must be narrow. */
  public long[] toValues() {
    return IntStream.range(0, size())
        .boxed()
        .flatMapToLong(range -> LongStream.rangeClosed(getLow(range), getHigh(range)))
        .toArray();
  }

  public boolean isNulls() {
    return bounds.length == 0;
  }

  public int size() {
    return bounds.length / 2;
  }

  public long getLow(int range) {
    return bounds[2 * range];
  }

  public long getHigh(int range) {
    return bounds[2 * range + 1];
  }

  /** The ranges from {@code from} up to {@code to}. */
  public KeyRanges slice(int from, int to) {
    return new KeyRanges(Arrays.copyOfRange(bounds, 2 * from, 2 * to));
  }

  @Override
  public String toString() {
    if (isNulls()) {
      return "is null";
    }
    long low = getLow(0);
    long high = getHigh(size() - 1);
    if (low == Long.MIN_VALUE) {
      return high == Long.MAX_VALUE ? "is not null" : "up to " + high;
    }
    return "from " + low + (high == Long.MAX_VALUE ? "" : " to " + high);
  }

  /** Takes ranges in ascending order. */
  static final class Builder {
    private long[] bounds = new long[16];
    private int size;

    void add(long low, long high) {
      if (size == bounds.length) {
        bounds = Arrays.copyOf(bounds, size * 2);
      }
      bounds[size++] = low;
      bounds[size++] = high;
    }

    /** Adds the range, or extends the last range if the two are adjacent. */
    void addOrExtend(long low, long high) {
      if (size > 0 && bounds[size - 1] + 1 == low) {
        bounds[size - 1] = high;
      } else {
        add(low, high);
      }
    }

    KeyRanges build() {
      return new KeyRanges(Arrays.copyOf(bounds, size));
    }
  }
}
