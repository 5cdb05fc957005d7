package io.tieout.connectors.dataset;

import static java.util.Objects.requireNonNull;

import io.tieout.connectors.dialect.BucketIndexRequest;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.FileTables;
import io.tieout.connectors.dialect.RowSelection;
import io.tieout.connectors.dialect.TableName;
import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.DivisionOptions;
import io.tieout.core.partition.KeyRanges;
import io.tieout.core.partition.RangeBoundaries;
import io.tieout.core.partition.ScanFilter;
import io.tieout.core.plan.Column;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.value.Row;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Scans a table of files without SQL, where the dataset only projects or aggregates its columns.
 */
final class FileScans {
  private static final long[] ALL_ADDRESSES = {0, Long.MAX_VALUE};

  /** Seeking to each row pays only if at most one bucket in this many is read. */
  private static final int MIN_LOOKUP_SELECTIVITY = 32;

  private final FileTables files;
  private final TableName table;
  private final List<SelectStep> steps;

  private FileScans(FileTables files, TableName table, List<SelectStep> steps) {
    this.files = files;
    this.table = table;
    this.steps = steps;
  }

  /** Null unless {@code relation} can be streamed from its files. */
  static @Nullable FileScans find(Relation relation, DatabaseSession session) {
    FileTables files = session.getFiles();
    ResolvedTable table = relation.steps.get(0).from.first.table;
    SelectStep last = relation.getLastStep();
    boolean isStreamable =
        files != null
            && relation.steps.stream()
                .allMatch(
                    step ->
                        step.isProjectionOnly()
                            || (step.equals(last) && StreamingAggregator.supports(last)));
    return isStreamable && table != null
        ? new FileScans(requireNonNull(files), table.name, relation.steps)
        : null;
  }

  DivisionOptions listDivisions(long rowCount) {
    return new DivisionOptions(
        List.of(), files.getEndAddress(table), getLastStep().grouped, rowCount);
  }

  /** Returns {@code columns} of the rows in the addresses of {@code filter}. */
  Scan createScan(List<Column> columns, ComparisonSpec spec, ScanFilter filter) {
    long[] bounds = toAddressBounds(filter);
    int[] positions = toPositions(columns);
    if (getLastStep().grouped) {
      return createScan(
          rows -> aggregate(bounds, Long.MAX_VALUE, positions, limit(Long.MAX_VALUE, rows)));
    }
    int[] traced = tracePositions(positions, steps.size());
    return createScan(
        new Scan.RowSource() {
          @Override
          public void streamTo(Consumer<Row> rows) {
            readAll(bounds, RowSelection.of(traced), rows);
          }

          @Override
          public void streamIndexing(Consumer<Row> rows, IntSupplier lastBucket) {
            BucketIndexRequest build =
                BucketIndexRequest.ofBuild(spec.seed, requireNonNull(spec.buckets), lastBucket);
            readAll(bounds, RowSelection.of(traced).withBucketIndex(build), rows);
          }

          @Override
          public void streamFiltered(int keyCount, Predicate<Row> keyFilter, Consumer<Row> rows) {
            Buckets hashes = filter.hashes;
            BucketIndexRequest lookup =
                hashes != null && filter.hashBuckets.length <= hashes.count / MIN_LOOKUP_SELECTIVITY
                    ? BucketIndexRequest.ofLookup(spec.seed, hashes, filter.hashBuckets)
                    : null;
            readAll(
                bounds,
                new RowSelection(traced, keyCount, keyFilter).withBucketIndex(lookup),
                rows);
          }
        });
  }

  /** Returns {@code columns} of the first {@code limit} rows. */
  Scan createSample(List<Column> columns, long limit) {
    int[] positions = toPositions(columns);
    return createScan(
        rows -> {
          Predicate<Row> limited = limit(limit, rows);
          if (getLastStep().grouped) {
            aggregate(ALL_ADDRESSES, Long.MAX_VALUE, positions, limited);
          } else {
            read(ALL_ADDRESSES, RowSelection.of(tracePositions(positions, steps.size())), limited);
          }
        });
  }

  /** The number of groups among the first {@code rowLimit} rows. */
  long countGroups(long rowLimit) {
    long[] groupCount = {0};
    aggregate(ALL_ADDRESSES, rowLimit, new int[0], limit(Long.MAX_VALUE, group -> groupCount[0]++));
    return groupCount[0];
  }

  /** Whether {@code filter} selects the first address, to which a result of SQL belongs. */
  static boolean includesStart(ScanFilter filter) {
    return toAddressBounds(filter)[0] == 0;
  }

  private void aggregate(long[] bounds, long rowLimit, int[] positions, Predicate<Row> groups) {
    try (StreamingAggregator aggregator = new StreamingAggregator(getLastStep().items)) {
      read(
          bounds,
          RowSelection.of(tracePositions(aggregator.getInputPositions(), steps.size() - 1)),
          limit(rowLimit, aggregator::add));
      aggregator.forEachGroup(positions, groups);
    }
  }

  private Scan createScan(Scan.RowSource source) {
    String method = getLastStep().grouped ? "are aggregated as they come" : "come straight";
    return new Scan(
        Scan.Form.ROWS, List.of("-- no SQL: the rows " + method + " from " + table.schema), source);
  }

  private void readAll(long[] bounds, RowSelection selection, Consumer<Row> rows) {
    read(bounds, selection, limit(Long.MAX_VALUE, rows));
  }

  private void read(long[] bounds, RowSelection selection, Predicate<Row> rows) {
    for (int range = 0; range < bounds.length; range += 2) {
      files.readRows(table, bounds[range], bounds[range + 1], selection, rows);
    }
  }

  /** Passes on the first {@code rowLimit} rows, and is false from then on. */
  private static Predicate<Row> limit(long rowLimit, Consumer<Row> rows) {
    long[] remaining = {rowLimit};
    return row -> {
      if (remaining[0]-- > 0) {
        rows.accept(row);
      }
      return remaining[0] > 0;
    };
  }

  private static int[] toPositions(List<Column> columns) {
    return columns.stream().mapToInt(column -> column.position).toArray();
  }

  /** Maps positions in the output of the first {@code stepCount} steps to the table's. */
  private int[] tracePositions(int[] outputPositions, int stepCount) {
    int[] positions = outputPositions.clone();
    for (int step = stepCount - 1; step >= 0; step--) {
      List<SelectItem> items = steps.get(step).items;
      Arrays.setAll(positions, i -> requireNonNull(items.get(positions[i]).field).column.position);
    }
    return positions;
  }

  /** The start and the end of each range in turn. */
  private static long[] toAddressBounds(ScanFilter filter) {
    KeyRanges ranges = filter.ranges;
    RangeBoundaries boundaries = filter.boundaries;
    if (ranges == null || boundaries == null) {
      return ALL_ADDRESSES;
    }
    long[] bounds = new long[2 * ranges.size()];
    for (int range = 0; range < ranges.size(); range++) {
      Row start = boundaries.getStart(ranges.getLow(range));
      Row end = boundaries.getStart(ranges.getHigh(range) + 1);
      bounds[2 * range] = start == null ? 0 : start.getLong(0);
      bounds[2 * range + 1] = end == null ? Long.MAX_VALUE : end.getLong(0);
    }
    return bounds;
  }

  private SelectStep getLastStep() {
    return steps.get(steps.size() - 1);
  }
}
