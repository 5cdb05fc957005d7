package io.tieout.coordinator.results;

import io.tieout.coordinator.persistence.DifferenceStore.MatchingBatch;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * The positions of the differences that a filter accepts, so that a page can start at any of them.
 */
public final class MatchIndex {
  /** The number of matches; a lower bound unless {@link #isComplete}. */
  public final long count;

  public final boolean isComplete;

  private final long offset;

  /** Null if the filter accepts every difference. */
  private final @Nullable List<MatchingBatch> batches;

  private MatchIndex(
      long count, boolean isComplete, long offset, @Nullable List<MatchingBatch> batches) {
    this.count = count;
    this.isComplete = isComplete;
    this.offset = offset;
    this.batches = batches;
  }

  static MatchIndex ofAll(long offset, long count) {
    return new MatchIndex(count, true, offset, null);
  }

  /**
   * {@code batches} are the result of a search for up to {@code limit} matches after {@code
   * offset}.
   */
  static MatchIndex ofBatches(long offset, List<MatchingBatch> batches, int limit) {
    long count = batches.stream().mapToLong(batch -> batch.matches.cardinality()).sum();
    return new MatchIndex(count, count < limit, offset, batches);
  }

  /** The cursor of a page whose first row is the match at the zero-based {@code index}. */
  public long getCursor(long index) {
    if (batches == null) {
      return offset + index;
    }
    long remaining = index;
    for (MatchingBatch batch : batches) {
      if (remaining < batch.matches.cardinality()) {
        return batch.before + batch.matches.stream().skip(remaining).findFirst().orElseThrow();
      }
      remaining -= batch.matches.cardinality();
    }
    throw new IndexOutOfBoundsException(
        "index " + index + " is not less than the match count " + count);
  }
}
