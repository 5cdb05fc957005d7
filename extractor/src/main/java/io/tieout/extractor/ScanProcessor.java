package io.tieout.extractor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dataset.Scan;
import io.tieout.core.aggregate.GroupAccumulator;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.bytes.Chunker;
import io.tieout.core.equality.KeyRules;
import io.tieout.core.equality.RowNormalizer;
import io.tieout.core.fingerprint.Digest;
import io.tieout.core.fingerprint.HashBucketSums;
import io.tieout.core.fingerprint.RowHasher;
import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.ScanFilter;
import io.tieout.core.plan.Side;
import io.tieout.core.sort.GroupMerger;
import io.tieout.core.sort.SortedRow;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import io.tieout.protocol.RunningTaskRegistry;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Converts one scan's result set to the comparator's input: rows, groups or fingerprints. */
final class ScanProcessor {
  private static final int PROGRESS_INTERVAL_ROWS = 1024;

  private final ComparisonSpec spec;
  private final Side side;
  private final ScanFilter filter;

  /** Null unless the rows are groups, to be merged where these rules make their keys equal. */
  private final @Nullable KeyRules mergeRules;

  private final RunningTaskRegistry.TaskContext context;
  private final Chunker output;
  private final RowHasher hasher;
  private long rowCount;
  private long byteCount;

  ScanProcessor(
      ComparisonSpec spec,
      Side side,
      ScanFilter filter,
      @Nullable KeyRules mergeRules,
      RunningTaskRegistry.TaskContext context,
      Chunker output) {
    this.mergeRules = mergeRules;
    this.spec = spec;
    this.side = side;
    this.filter = filter;
    this.context = context;
    this.output = output;
    this.hasher = new RowHasher(spec.mapping, side, spec.seed);
  }

  /** Returns the number of rows that were read. */
  long run(Scan scan) throws SQLException {
    if (spec.buckets != null) {
      computeFingerprints(scan, spec.buckets);
    } else if (spec.rollup != null && scan.form == Scan.Form.ROWS) {
      GroupAggregator aggregator = new GroupAggregator(spec, spec.rollup, side, this::writeRow);
      forEachRow(scan, row -> aggregator.add(row, hasher.hashRow(row)));
      aggregator.finish();
    } else {
      forEachRow(scan, this::writeRow);
    }
    context.reportProgress(rowCount);
    context.addBytes(byteCount);
    return rowCount;
  }

  private void computeFingerprints(Scan scan, Buckets buckets) throws SQLException {
    Digest digest = new Digest();
    if (scan.form == Scan.Form.RANGE_SUMS) {
      scan.run(
          row -> {
            rowCount += row.getLong(1);
            byteCount += row.size();
            context.reportProgress(rowCount);
            digest.add(
                buckets.getBucket(row.getLong(0)),
                row.getLong(1),
                ((Value.DecimalValue) row.get(2)).number.longValue());
          });
    } else if (scan.form == Scan.Form.HASH_LISTS) {
      scan.run(row -> addHashLists(row, digest));
    } else {
      addRows(scan, buckets, digest);
    }
    digest.writeTo(output);
  }

  /** Adds each row's hash, which either the database or {@link #hasher} computes. */
  private void addRows(Scan scan, Buckets buckets, Digest digest) throws SQLException {
    boolean isHashed = scan.form == Scan.Form.HASHES;
    ToLongFunction<Row> rowHash =
        isHashed ? row -> row.getLong(row.getCellCount() - 1) : hasher::hashRow;
    if (buckets.strategy == Buckets.Strategy.HASH) {
      ToLongFunction<Row> keyHash = isHashed ? row -> row.getLong(0) : hasher::hashKey;
      HashBucketSums sums = new HashBucketSums(buckets.count);
      Consumer<Row> addRow =
          row -> sums.add(buckets.getBucket(keyHash.applyAsLong(row)), rowHash.applyAsLong(row));
      if (mergeRules == null && filter.keys == null && filter.hashes == null) {
        scan.runIndexing(withCounting(addRow), sums::getLastBucket);
      } else {
        forEachRow(scan, addRow);
      }
      sums.addTo(digest);
    } else {
      int keyCell = isHashed ? 0 : spec.rangeKey;
      forEachRow(
          scan,
          row -> digest.add(buckets.getBucket(row.getLong(keyCell)), 1, rowHash.applyAsLong(row)));
    }
  }

  private void addHashLists(Row row, Digest digest) {
    ByteSource keys = new ByteSource(((Value.BinaryValue) row.get(0)).bytes);
    ByteSource hashes = new ByteSource(((Value.BinaryValue) row.get(1)).bytes);
    for (; keys.hasMore(); rowCount++) {
      digest.add(keys.getLong(), 1, hashes.getLong());
    }
    byteCount += row.size();
    context.reportProgress(rowCount);
  }

  private void forEachRow(Scan scan, Consumer<Row> action) throws SQLException {
    if (mergeRules == null || scan.form != Scan.Form.ROWS) {
      readRows(scan, action);
      return;
    }
    RowNormalizer keys = mergeRules.createNormalizer();
    int keyCount = spec.mapping.keyCount;
    try (GroupMerger merger =
        new GroupMerger(GroupAccumulator.getMergeFunctions(spec.mapping, side))) {
      readRows(scan, row -> merger.add(SortedRow.of(row, keys.apply(row), keyCount, keyCount)));
      merger.forEachGroup(action);
    }
  }

  private void readRows(Scan scan, Consumer<Row> action) throws SQLException {
    Predicate<Row> keyFilter = scan.form == Scan.Form.HASHES ? null : buildRowFilter(scan);
    if (keyFilter == null) {
      scan.run(withCounting(action));
    } else {
      scan.runFiltered(
          spec.mapping.keyCount,
          row -> {
            countRow(row);
            return keyFilter.test(row);
          },
          action);
    }
  }

  private Consumer<Row> withCounting(Consumer<Row> action) {
    return row -> {
      countRow(row);
      action.accept(row);
    };
  }

  private void countRow(Row row) {
    byteCount += row.size();
    if (++rowCount % PROGRESS_INTERVAL_ROWS == 0) {
      context.reportProgress(rowCount);
    }
  }

  /** Returns the filters that the SQL applied only approximately, or not at all; null for none. */
  private @Nullable Predicate<Row> buildRowFilter(Scan scan) {

    Predicate<Row> predicate = null;
    if (filter.keys != null) {
      List<Integer> cellIndexes = filter.keys.columns;
      if (scan.form == Scan.Form.GROUPS) {
        cellIndexes =
            cellIndexes.stream().map(requireNonNull(spec.rollup).keys::indexOf).collect(toList());
      }
      predicate = filter.keys.toPredicate(spec.mapping, side, cellIndexes);
    }
    Buckets hashes = filter.hashes;
    if (hashes != null && !spec.nativeHashes) {
      BitSet selectedBuckets = new BitSet(hashes.count);
      Arrays.stream(filter.hashBuckets).forEach(bucket -> selectedBuckets.set((int) bucket));
      Predicate<Row> inBuckets =
          row -> selectedBuckets.get((int) hashes.getBucket(hasher.hashKey(row)));
      predicate = predicate == null ? inBuckets : predicate.and(inBuckets);
    }
    return predicate;
  }

  private void writeRow(Row row) {
    output.next().putSized(row.array(), 0, row.size());
  }
}
