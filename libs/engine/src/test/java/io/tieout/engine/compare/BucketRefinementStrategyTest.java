package io.tieout.engine.compare;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.fingerprint.Digest;
import io.tieout.core.fingerprint.DigestMismatch;
import io.tieout.core.partition.Buckets;
import io.tieout.core.result.Counts;
import io.tieout.engine.plan.Partition;
import java.util.List;
import org.junit.jupiter.api.Test;

class BucketRefinementStrategyTest {
  private static final int BUCKET_ROWS = 1024;
  private static final Buckets RANGES = Buckets.ofRanges(0, 102_399, 100);
  private static final Buckets HASHES = Buckets.ofHashes(1000, BUCKET_ROWS);
  private static final Partition PARTITION = new Partition(List.of(), RANGES);
  private final BucketRefinementStrategy strategy = new BucketRefinementStrategy(BUCKET_ROWS, true);

  @Test
  void subdividesSparseMismatchedRanges() {
    assertThat(strategy.selectNext(RANGES, createMismatch(1, 1024, 1024)).count)
        .isEqualTo(16 * RANGES.count);
  }

  @Test
  void refinesToValuesIfMismatchIsDenseOrDatabaseCannotSumRanges() {
    assertThat(strategy.selectNext(RANGES, createMismatch(50, 1024, 1024)))
        .isSameAs(Buckets.VALUES);
    assertThat(
            new BucketRefinementStrategy(BUCKET_ROWS, false)
                .selectNext(RANGES, createMismatch(1, 1024, 1024)))
        .isSameAs(Buckets.VALUES);
  }

  @Test
  void comparesRowsIfMismatchIsSmallOrMostlyMissingRows() {
    assertThat(strategy.selectNext(RANGES, createMismatch(1, 64, 64))).isNull();
    assertThat(strategy.selectNext(RANGES, createMismatch(1, 1024, 512))).isNull();
  }

  @Test
  void refinesValuesToHashesOnlyIfValuesHaveManyRows() {
    assertThat(strategy.selectNext(Buckets.VALUES, createMismatch(2, 65, 65)).strategy)
        .isEqualTo(Buckets.Strategy.HASH);
    assertThat(strategy.selectNext(Buckets.VALUES, createMismatch(2, 64, 64))).isNull();
  }

  @Test
  void fallsBackToHashesThenRowsIfDigestOverflows() {
    assertThat(strategy.selectNext(RANGES, DigestMismatch.OVERFLOW).strategy)
        .isEqualTo(Buckets.Strategy.HASH);
    assertThat(strategy.selectNext(HASHES, DigestMismatch.OVERFLOW)).isNull();
  }

  @Test
  void skipsFingerprintsAfterTwoDensePartitions() {
    strategy.recordPartition(new Counts(0, 2000, 0, 0));
    assertThat(strategy.selectFirst(PARTITION)).isSameAs(RANGES);
    strategy.recordPartition(new Counts(0, 2000, 0, 0));
    assertThat(strategy.selectFirst(PARTITION)).isNull();
    assertThat(strategy.selectFirst(new Partition(List.of(), HASHES))).isNull();
    strategy.recordPartition(new Counts(10, 0, 0, 0));
    assertThat(strategy.selectFirst(PARTITION)).as("after a nearly empty partition").isNull();
    strategy.recordPartition(new Counts(2000, 0, 0, 0));
    assertThat(strategy.selectFirst(PARTITION)).isSameAs(RANGES);
  }

  @Test
  void usesSampleOnlyWithAtLeastThreeMismatches() {
    strategy.recordSample(createMismatch(2, 1, 1));
    assertThat(strategy.selectFirst(PARTITION)).isSameAs(RANGES);
    strategy.recordSample(createMismatch(3, 1, 1));
    assertThat(strategy.selectFirst(PARTITION)).isSameAs(Buckets.VALUES);
  }

  /** Compares 100 buckets, of which the first {@code mismatchCount} differ. */
  private static DigestMismatch createMismatch(
      int mismatchCount, long sourceRowCount, long targetRowCount) {
    Digest source = new Digest();
    Digest target = new Digest();
    for (int bucket = 0; bucket < 100; bucket++) {
      boolean differs = bucket < mismatchCount;
      source.add(bucket, sourceRowCount, 1);
      target.add(bucket, differs ? targetRowCount : sourceRowCount, differs ? 2 : 1);
    }
    return source.compareWith(target);
  }
}
