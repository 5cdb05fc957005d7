package io.tieout.core.fingerprint;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.stream.LongStream;

/** The result of comparing two digests. */
public final class DigestMismatch {
  /** Keeps the list of buckets within one message. */
  private static final int MAX_BUCKETS = 1 << 17;

  /** The inconclusive result when a bucket limit is exceeded. */
  public static final DigestMismatch OVERFLOW = new DigestMismatch(false, new long[0], 0, 0, 0, 0);

  public final boolean conclusive;
  /** The buckets that differ, in ascending order. */
  public final long[] buckets;
  /** The row count, per side, of the matching buckets. */
  public final long equalRows;
  /** The row count of the mismatched buckets, using the larger side of each. */
  public final long mismatchedRows;
  /** The sum of the differences between the sides' row counts in those buckets. */
  public final long unpairedRows;

  public final long sourceRows;

  DigestMismatch(
      @JsonProperty("conclusive") boolean conclusive,
      @JsonProperty("buckets") long[] buckets,
      @JsonProperty("equalRows") long equalRows,
      @JsonProperty("suspectRows") long mismatchedRows,
      @JsonProperty("surplusRows") long unpairedRows,
      @JsonProperty("sourceRows") long sourceRows) {
    this.conclusive = conclusive;
    this.buckets = buckets;
    this.equalRows = equalRows;
    this.mismatchedRows = mismatchedRows;
    this.unpairedRows = unpairedRows;
    this.sourceRows = sourceRows;
  }

  /** The ratio of the rows that are in mismatched buckets. */
  public double getRatio() {
    return (double) mismatchedRows / Math.max(1, mismatchedRows + equalRows);
  }

  static final class Builder {
    private final LongStream.Builder differing = LongStream.builder();
    private long equalRows;
    private long mismatchedRows;
    private long unpairedRows;
    private long allSourceRows;

    void add(long bucket, long sourceRows, long targetRows, boolean sameSum) {
      allSourceRows += sourceRows;
      if (sameSum && sourceRows == targetRows) {
        equalRows += sourceRows;
      } else {
        differing.add(bucket);
        mismatchedRows += Math.max(sourceRows, targetRows);
        unpairedRows += Math.abs(sourceRows - targetRows);
      }
    }

    DigestMismatch build() {
      long[] buckets = differing.build().sorted().toArray();
      return buckets.length > MAX_BUCKETS
          ? OVERFLOW
          : new DigestMismatch(
              true, buckets, equalRows, mismatchedRows, unpairedRows, allSourceRows);
    }
  }
}
