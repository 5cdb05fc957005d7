package io.tieout.engine.plan;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.ScanFilter;
import io.tieout.core.task.ScanSpec;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Rows of both sides that are compared with each other and with no others. */
public final class Partition {
  /** One for each side, unless the rows are compared without fingerprints. */
  public final List<ScanSpec> scans;
  /** The coarsest fingerprints to start from; null to compare the rows at once. */
  public final @Nullable Buckets buckets;

  public Partition(
      @JsonProperty("scans") List<ScanSpec> scans,
      @JsonProperty("buckets") @Nullable Buckets buckets) {
    this.scans = List.copyOf(scans);
    this.buckets = buckets;
  }

  public List<ScanSpec> mapScans(UnaryOperator<ScanFilter> narrowing) {
    return scans.stream()
        .map(scan -> scan.withFilter(narrowing.apply(scan.filter)))
        .collect(toList());
  }

  /** Scans of the bucket numbers {@code selected}, which are ascending. */
  public List<ScanSpec> getBucketScans(Buckets bucketing, long[] selected) {
    return mapScans(filter -> filter.restrictTo(bucketing, selected));
  }

  /** Scans of {@code sampleCount} evenly spaced range buckets. */
  public List<ScanSpec> getSampleScans(Buckets bucketing, int sampleCount) {
    LongStream sampled =
        LongStream.range(0, sampleCount).map(i -> i * bucketing.count / sampleCount);
    return getBucketScans(bucketing, sampled.distinct().toArray());
  }
}
