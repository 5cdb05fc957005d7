package io.tieout.engine.plan;

import static java.util.Objects.requireNonNull;

import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.RangeBoundaries;
import io.tieout.core.plan.Side;
import io.tieout.core.task.ComparisonResult;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.ScanSpec;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.protocol.ChunkReassembler;
import io.tieout.protocol.DivisionReply;
import io.tieout.protocol.DivisionTask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Divides a table and its copy at the addresses of the same sampled rows. A copy mostly keeps the
 * order of the rows, so the ranges between those rows then have equal fingerprints, and both tables
 * are read once, sequentially.
 *
 * <p>The result does not depend on that order. Equal fingerprints mean equal rows, which cancel,
 * and the rows of all other ranges are compared together.
 */
final class AddressAligner {
  /** Keeps the sampled keys within one message. */
  private static final int MAX_RANGES = 8192;

  private static final int MAX_KEY_BYTES = 2 << 20;
  private static final int SAMPLE_COUNT = 12;

  /** Consecutive ranges, since a row stored in the next range is no difference between them. */
  private static final int RANGES_PER_SAMPLE = 4;

  /** Above this ratio of misplaced samples or of mismatched rows, buckets of hashes are faster. */
  private static final double MAX_MISMATCH_RATIO = 0.3;

  private final WorkerClient client;
  private final DatasetPair sides;
  private final ComparisonSpec spec;

  AddressAligner(WorkerClient client, DatasetPair sides, ComparisonSpec spec) {
    this.client = client;
    this.sides = sides;
    this.spec = spec;
  }

  /** Null unless most ranges are equal. The columns are the same keys, unique in the target. */
  @Nullable Partition align(
      List<String> sourceColumns, List<String> targetColumns, long rowCount, int bucketRows) {
    int rangeCount = (int) Math.min(MAX_RANGES, rowCount / (2L * bucketRows) + 1);
    DivisionReply.Keys source =
        client.request(
            id ->
                new DivisionTask.SampleKeys(
                    id, sides.getQuery(Side.SOURCE), sourceColumns, rangeCount, true),
            DivisionReply.Keys.class);
    if (source.keys.isEmpty()
        || source.keys.stream().mapToLong(key -> key.length).sum() > MAX_KEY_BYTES) {
      return null;
    }
    long[] targetAddresses =
        client.request(
                id ->
                    new DivisionTask.LocateKeys(
                        id, sides.getQuery(Side.TARGET), targetColumns, source.keys),
                DivisionReply.Keys.class)
            .addresses;
    int[] ordered = findLongestAscending(targetAddresses);
    if (ordered.length < (1 - MAX_MISMATCH_RATIO) * targetAddresses.length) {
      return null;
    }
    List<ScanSpec> scans = new ArrayList<>();
    for (Side side : Side.values()) {
      long[] addresses = side.select(source.addresses, targetAddresses);
      long[] splitPoints = IntStream.of(ordered).mapToLong(index -> addresses[index]).toArray();
      scans.add(sides.createScan(side, RangeBoundaries.ofAddresses(splitPoints, rowCount, false)));
    }
    Partition partition = new Partition(scans, Buckets.VALUES);
    return areMostRangesEqual(partition, ordered.length + 1) ? partition : null;
  }

  /** The indexes of a longest strictly ascending subsequence of the non-negative {@code values}. */
  static int[] findLongestAscending(long[] values) {
    // For each length, the subsequence with the smallest last value so far ends at lastIndexes.
    long[] lastValues = new long[values.length];
    int[] lastIndexes = new int[values.length];
    int[] predecessors = new int[values.length];
    int length = 0;
    for (int index = 0; index < values.length; index++) {
      int position = -Arrays.binarySearch(lastValues, 0, length, values[index]) - 1;
      if (values[index] >= 0 && position >= 0) {
        lastValues[position] = values[index];
        lastIndexes[position] = index;
        predecessors[index] = position == 0 ? -1 : lastIndexes[position - 1];
        length = Math.max(length, position + 1);
      }
    }
    int[] indexes = new int[length];
    for (int position = length - 1; position >= 0; position--) {
      indexes[position] =
          position == length - 1 ? lastIndexes[position] : predecessors[indexes[position + 1]];
    }
    return indexes;
  }

  private boolean areMostRangesEqual(Partition partition, int rangeCount) {
    long[] sampled =
        LongStream.range(0, SAMPLE_COUNT)
            .map(i -> i * rangeCount / SAMPLE_COUNT)
            .flatMap(
                first -> LongStream.range(first, Math.min(rangeCount, first + RANGES_PER_SAMPLE)))
            .distinct()
            .sorted()
            .toArray();
    try (ChunkReassembler<ComparisonResult> response =
        client.compare(
            spec.withBuckets(Buckets.VALUES),
            partition.getBucketScans(Buckets.VALUES, sampled),
            rows -> {})) {
      return requireNonNull(response.getTrailer().mismatch).getRatio() <= MAX_MISMATCH_RATIO;
    }
  }
}
