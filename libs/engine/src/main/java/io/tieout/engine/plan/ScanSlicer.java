package io.tieout.engine.plan;

import static java.util.Objects.requireNonNull;

import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.RangeBoundaries;
import io.tieout.core.task.ScanSpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Splits a scan of {@link RangeBoundaries} into slices, which extractors can read concurrently. */
public final class ScanSlicer {
  /** Each slice adds a digest, so a larger table gets larger slices. */
  public static final int MAX_SLICES = 128;

  private ScanSlicer() {}

  /** Returns at most {@code maxSlices} slices of about {@code minRows} rows or more. */
  public static List<ScanSpec> split(ScanSpec scan, int maxSlices, long minRows) {
    RangeBoundaries boundaries = scan.filter.boundaries;
    if (boundaries == null) {
      return List.of(scan);
    }
    long[] ranges = requireNonNull(scan.filter.ranges).toValues();
    long rangesPerSlice = Math.max(1, minRows / boundaries.rowsPerRange);
    int sliceCount = (int) Math.min(maxSlices, (ranges.length - 1) / rangesPerSlice + 1);
    List<ScanSpec> slices = new ArrayList<>();
    for (long slice = 0; slice < sliceCount; slice++) {
      long[] selected =
          Arrays.copyOfRange(
              ranges,
              (int) (slice * ranges.length / sliceCount),
              (int) ((slice + 1) * ranges.length / sliceCount));
      slices.add(scan.withFilter(scan.filter.restrictTo(Buckets.VALUES, selected)));
    }
    return slices;
  }
}
