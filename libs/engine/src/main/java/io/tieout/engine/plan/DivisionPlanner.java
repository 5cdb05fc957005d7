package io.tieout.engine.plan;

import static java.util.stream.Collectors.toList;

import io.tieout.core.equality.KeyRules;
import io.tieout.core.equality.Normalizer;
import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.DivisionOptions;
import io.tieout.core.partition.KeyRanges;
import io.tieout.core.partition.OrderedIndex;
import io.tieout.core.partition.RangeBoundaries;
import io.tieout.core.partition.ScanFilter;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.Side;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.ScanSpec;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.protocol.DivisionReply;
import io.tieout.protocol.DivisionTask;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Divides two datasets that share no indexed integer key. In order of preference:
 *
 * <ol>
 *   <li>into ranges of physical addresses that hold the same rows on both sides;
 *   <li>into ranges of a key that both sides index and order alike, each a partition;
 *   <li>each side in its own way, into slices of one partition whose buckets follow the key's hash.
 * </ol>
 */
final class DivisionPlanner {
  private static final int MAX_PARTITIONS = 100_000;
  private static final int MAX_UNDERESTIMATE = 4;

  /** With fewer ranges of an unclustered index, an optimizer would scan the table for each. */
  private static final int MIN_UNCLUSTERED_RANGES = 32;

  /** Two indexes whose first {@code length} columns are the same keys. */
  private static final class IndexPair {
    final OrderedIndex source;
    final OrderedIndex target;
    final int length;

    IndexPair(OrderedIndex source, OrderedIndex target, int length) {
      this.source = source;
      this.target = target;
      this.length = length;
    }

    List<String> getNames(Side side) {
      return side.select(source, target).getNames(length);
    }
  }

  private final WorkerClient client;
  private final DatasetPair sides;
  private final ComparisonSpec spec;
  private final PartitionSizeConfig sizes;
  private final List<DivisionOptions> options;
  private final long rowCount;

  DivisionPlanner(
      WorkerClient client, DatasetPair sides, ComparisonSpec spec, PartitionSizeConfig sizes) {
    this.client = client;
    this.sides = sides;
    this.spec = spec;
    this.sizes = sizes;
    this.options = Planner.mapSides(this::fetchOptions);
    this.rowCount = Math.max(getOptions(Side.SOURCE).rowCount, getOptions(Side.TARGET).rowCount);
  }

  /** The row count of a partition, and the least of a slice. */
  long getPartitionRows() {
    return sizes.getPartitionRows(rowCount);
  }

  List<Partition> createPartitions() {
    if (countRanges(rowCount) > 1) {
      Partition aligned = alignAddresses();
      if (aligned != null) {
        return List.of(aligned);
      }
      List<Partition> ranges = createKeyRanges();
      if (ranges.size() > 1) {
        return ranges;
      }
    }
    return List.of(createSlicedPartition());
  }

  /** A scan of {@code side} whose slices return partial groups, if it can be read by addresses. */
  ScanSpec createPartialScan(Side side) {
    RangeBoundaries boundaries = divideAddresses(side);
    return boundaries == null
        ? sides.createFullScan(side)
        : new ScanSpec(
            side,
            sides.getQuery(side),
            -1,
            ScanFilter.of(boundaries),
            getOptions(side).splitsGroups);
  }

  /** Equal rows may cancel under different keys' ranges, which a load's repeated key must not. */
  private @Nullable Partition alignAddresses() {
    boolean applicable =
        spec.nativeHashes
            && spec.loadContext == null
            && !sides.anyMatch(metadata -> !metadata.wholeTable)
            && canReadAddresses(Side.SOURCE)
            && canReadAddresses(Side.TARGET);
    return !applicable
        ? null
        : listIndexPairs(false)
            .filter(pair -> pair.target.unique && pair.length == pair.target.parts.size())
            .findFirst()
            .map(
                pair ->
                    new AddressAligner(client, sides, spec)
                        .align(
                            pair.getNames(Side.SOURCE),
                            pair.getNames(Side.TARGET),
                            rowCount,
                            sizes.bucketRows))
            .orElse(null);
  }

  private List<Partition> createKeyRanges() {
    IndexPair pair =
        listIndexPairs(true)
            .filter(
                candidate ->
                    isEfficient(candidate.source, Side.SOURCE)
                        && isEfficient(candidate.target, Side.TARGET))
            .findFirst()
            .orElse(null);
    if (pair == null) {
      return List.of();
    }
    Side larger = getOptions(Side.SOURCE).rowCount == rowCount ? Side.SOURCE : Side.TARGET;
    List<byte[]> splitPoints =
        fetchSplitPoints(
            larger, pair.getNames(larger), Math.min(MAX_PARTITIONS, countRanges(rowCount)));
    List<ScanSpec> scans =
        Stream.of(Side.values())
            .map(
                side ->
                    sides.createScan(
                        side, RangeBoundaries.ofKeys(pair.getNames(side), splitPoints, rowCount)))
            .collect(toList());
    Partition all = new Partition(scans, null);
    Buckets buckets = Buckets.ofHashes(rowCount / (splitPoints.size() + 1), sizes.bucketRows);
    return IntStream.rangeClosed(0, splitPoints.size())
        .mapToObj(
            range ->
                new Partition(
                    all.mapScans(filter -> filter.withRanges(KeyRanges.of(range, range))), buckets))
        .collect(toList());
  }

  /** Each slice returns a fingerprint for every bucket, so small slices get fewer buckets. */
  private Partition createSlicedPartition() {
    long rows =
        Math.max(
            sides.getMetadata(Side.SOURCE).estimatedRows,
            sides.getMetadata(Side.TARGET).estimatedRows);
    List<ScanSpec> scans = Planner.mapSides(this::createSlicedScan);
    if (sizes.resumable && scans.stream().anyMatch(scan -> scan.filter.boundaries != null)) {
      rows = Math.min(rows, 4 * Math.max(getPartitionRows(), rows / ScanSlicer.MAX_SLICES));
    }
    return new Partition(scans, Buckets.ofHashes(rows, sizes.bucketRows));
  }

  /** Ranges of a key need no snapshot, since a row that leaves its range is another row. */
  private ScanSpec createSlicedScan(Side side) {
    if (side == Side.TARGET && spec.loadContext != null && spec.loadContext.intoEmpty) {
      return sides.createFullScan(side);
    }
    DivisionOptions division = getOptions(side);
    RangeBoundaries addresses = division.splitsGroups ? null : divideAddresses(side);
    if (addresses != null) {
      return sides.createScan(side, addresses);
    }
    int sliceCount = countSlices(side);
    for (OrderedIndex index : division.indexes) {
      int length = (int) index.parts.stream().takeWhile(part -> findKey(part, side) >= 0).count();
      if (sliceCount > 1 && length > 0 && isEfficient(index, side)) {
        List<String> names = index.getNames(length);
        return sides.createScan(
            side,
            RangeBoundaries.ofKeys(
                names, fetchSplitPoints(side, names, sliceCount), estimateSlicedRows(side)));
      }
    }
    return sides.createFullScan(side);
  }

  private @Nullable RangeBoundaries divideAddresses(Side side) {
    DivisionOptions division = getOptions(side);
    int sliceCount = countSlices(side);
    if (sliceCount < 2 || !canReadAddresses(side)) {
      return null;
    }
    long[] splitPoints =
        LongStream.range(1, sliceCount).map(i -> i * division.endAddress / sliceCount).toArray();
    return RangeBoundaries.ofAddresses(
        LongStream.of(splitPoints).filter(address -> address > 0).distinct().toArray(),
        estimateSlicedRows(side),
        sides.getMetadata(side).isFiles());
  }

  /** The snapshot that addresses need takes a session, which a job's limits may not leave. */
  private boolean canReadAddresses(Side side) {
    return getOptions(side).endAddress > 0
        && (sides.getMetadata(side).isFiles()
            || !sides.getQuery(side).snapshot.isEmpty()
            || client.canExportSnapshot(sides.getConnection(side), sides.getMetadata(side)));
  }

  /** An unclustered index costs a page for each row. It is the last resort of a resumable run. */
  private boolean isEfficient(OrderedIndex index, Side side) {
    return index.clustered
        || (sizes.resumable
            && !canReadAddresses(side)
            && countRanges(rowCount) >= MIN_UNCLUSTERED_RANGES);
  }

  private Stream<IndexPair> listIndexPairs(boolean needsSameOrder) {
    return getOptions(Side.SOURCE).indexes.stream()
        .flatMap(
            source ->
                getOptions(Side.TARGET).indexes.stream()
                    .map(target -> pairIndexes(source, target, needsSameOrder)))
        .filter(pair -> pair.length > 0);
  }

  private IndexPair pairIndexes(OrderedIndex source, OrderedIndex target, boolean needsSameOrder) {
    int length = 0;
    for (; length < Math.min(source.parts.size(), target.parts.size()); length++) {
      OrderedIndex.KeyPart sourcePart = source.parts.get(length);
      OrderedIndex.KeyPart targetPart = target.parts.get(length);
      int key = findKey(sourcePart, Side.SOURCE);
      if (key < 0 || key != findKey(targetPart, Side.TARGET)) {
        break;
      }
      ColumnPair pair = spec.mapping.pairs.get(key);
      boolean isComparable =
          needsSameOrder
              ? !sourcePart.ordering.isEmpty() && sourcePart.ordering.equals(targetPart.ordering)
              : pair.source.kind == pair.target.kind;
      if (!isComparable || !Normalizer.isIdentity(pair)) {
        break;
      }
    }
    return new IndexPair(source, target, length);
  }

  /** The mapping index of the key that holds the value of {@code part}, or -1. */
  private int findKey(OrderedIndex.KeyPart part, Side side) {
    return IntStream.range(0, spec.mapping.keyCount)
        .filter(key -> part.positions.contains(spec.mapping.pairs.get(key).get(side).position))
        .findFirst()
        .orElse(-1);
  }

  private int countSlices(Side side) {
    return Math.min(ScanSlicer.MAX_SLICES, countRanges(estimateSlicedRows(side)));
  }

  /** A planner often underestimates a filter, and the two sides should have about the same rows. */
  private long estimateSlicedRows(Side side) {
    return Math.min(rowCount, MAX_UNDERESTIMATE * getOptions(side).rowCount);
  }

  private int countRanges(long rows) {
    return (int) Math.min(Integer.MAX_VALUE, (rows - 1) / getPartitionRows() + 1);
  }

  private DivisionOptions getOptions(Side side) {
    return options.get(side.ordinal());
  }

  private DivisionOptions fetchOptions(Side side) {
    long maxRows =
        Math.max(
            sides.getMetadata(Side.SOURCE).estimatedRows,
            sides.getMetadata(Side.TARGET).estimatedRows);
    boolean isSmall =
        !sides.anyMatch(metadata -> metadata.grouped) && maxRows <= sizes.getPartitionRows(maxRows);
    if (isSmall) {
      return DivisionOptions.NONE;
    }
    boolean hasKeyRules = !new KeyRules(spec.mapping, side).getPairs().isEmpty();
    return client.request(
            id -> new DivisionTask.ListDivisions(id, sides.getQuery(side), hasKeyRules),
            DivisionReply.Divisions.class)
        .options;
  }

  private List<byte[]> fetchSplitPoints(Side side, List<String> columns, int rangeCount) {
    return client.request(
            id -> new DivisionTask.SampleKeys(id, sides.getQuery(side), columns, rangeCount, false),
            DivisionReply.Keys.class)
        .keys;
  }
}
