package io.tieout.engine.plan;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.partition.Buckets;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.Side;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.ScanSpec;
import java.util.List;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/** How the rows of a comparison are divided and read. */
public final class Plan {
  /** Well below a digest's bucket limit. */
  private static final int MAX_SECTIONS = 1 << 16;

  public final DatasetPair sides;
  public final ComparisonSpec spec;
  /** Together they cover every row of both sides exactly once. */
  public final List<Partition> partitions;
  /** The row count of a range bucket. */
  public final int bucketRows;

  /** An estimate for both sides together. */
  public final long expectedRows;

  /** The least row count for which a scan is split into slices. */
  public final long partitionRows;
  /** Whether the partitions may be fingerprinted many at a time. */
  public final boolean coalescible;

  Plan(
      @JsonProperty("sides") DatasetPair sides,
      @JsonProperty("spec") ComparisonSpec spec,
      @JsonProperty("partitions") List<Partition> partitions,
      @JsonProperty("bucketRows") int bucketRows,
      @JsonProperty("expectedRows") long expectedRows,
      @JsonProperty("partitionRows") long partitionRows,
      @JsonProperty("coalescible") boolean coalescible) {
    this.sides = sides;
    this.spec = spec;
    this.partitions = List.copyOf(partitions);
    this.bucketRows = bucketRows;
    this.expectedRows = expectedRows;
    this.partitionRows = partitionRows;
    this.coalescible = coalescible;
  }

  /** Whether a narrow range scan is cheap, which it may not be on a view or a join. */
  public boolean hasCheapRanges() {
    return spec.rangeKey >= 0
        && !sides.anyMatch(metadata -> !metadata.wholeTable && metadata.table == null);
  }

  /** Whether both sides are whole tables, so that one statement can scan many ranges. */
  public boolean hasIndexedTables() {
    return spec.rangeKey >= 0 && !sides.anyMatch(metadata -> !metadata.wholeTable);
  }

  /** Whether rows are identified by all their values, so that an update gives a row another key. */
  public boolean isKeyless() {
    ColumnMapping mapping = spec.mapping;
    List<String> keys =
        mapping.getKeyPairs().stream().map(pair -> pair.source.name).collect(toList());
    return mapping.keyCount == mapping.significantCount
        && !Set.copyOf(keys).equals(Set.copyOf(sides.getMetadata(Side.SOURCE).primaryKey));
  }

  /** Whether each partition is one range of a key, the same on both sides. */
  public boolean isByKeyRanges() {
    return spec.rangeKey >= 0 || partitions.size() > 1;
  }

  /** Aligned buckets, up to {@code perPartition} per partition; null if there are no key ranges. */
  public @Nullable Buckets createSections(int perPartition) {
    List<Buckets> ranges =
        partitions.stream()
            .map(partition -> partition.buckets)
            .filter(buckets -> buckets != null && buckets.strategy == Buckets.Strategy.RANGE)
            .collect(toList());
    if (ranges.isEmpty()) {
      return null;
    }
    Buckets last = ranges.get(ranges.size() - 1);
    return Buckets.ofAlignedRanges(
        ranges.get(0).getStart(0),
        last.getStart(last.count - 1),
        Math.min(MAX_SECTIONS, perPartition * ranges.size()));
  }

  /** Scans of whole rows of both sides. With key ranges, a side's nth scan is partition n's. */
  public List<ScanSpec> getWholeRowScans() {
    if (isByKeyRanges() || partitions.get(0).buckets != null) {
      return partitions.stream().flatMap(partition -> partition.scans.stream()).collect(toList());
    }
    return sides.createFullScans();
  }

  /** For a target that is known to be empty. */
  public Plan withoutFingerprints() {
    List<Partition> byRows =
        partitions.stream()
            .map(partition -> new Partition(partition.scans, null))
            .collect(toList());
    return new Plan(sides, spec, byRows, bucketRows, expectedRows, partitionRows, coalescible);
  }

  /** For a pass whose sink also receives the rows that are equal only within a tolerance. */
  public Plan withToleratedRows() {
    return new Plan(
        sides,
        spec.withToleratedRows(),
        partitions,
        bucketRows,
        expectedRows,
        partitionRows,
        coalescible);
  }

  /** Whether this compares two whole tables, each of about one bucket, in one partition. */
  public boolean hasSmallTables() {
    return spec.loadContext == null
        && partitions.size() == 1
        && !sides.anyMatch(
            side -> !side.wholeTable || side.estimatedRows < 0 || side.estimatedRows > bucketRows);
  }
}
