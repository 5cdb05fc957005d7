package io.tieout.comparator;

import static java.util.Objects.requireNonNull;

import io.tieout.core.aggregate.GroupAccumulator;
import io.tieout.core.equality.RowNormalizer;
import io.tieout.core.fingerprint.Digest;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.Side;
import io.tieout.core.result.Counts;
import io.tieout.core.result.DrillDownLevel;
import io.tieout.core.sort.GroupMerger;
import io.tieout.core.sort.RowCursor;
import io.tieout.core.sort.RowSorter;
import io.tieout.core.sort.SortedRow;
import io.tieout.core.task.ComparisonResult;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.EncodedDifference;
import io.tieout.core.task.Rollup;
import io.tieout.core.task.SectionId;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import io.tieout.protocol.ChunkReassembler;
import io.tieout.protocol.RunningTaskRegistry;
import io.tieout.protocol.ScanResultChunk;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** Compares the two sides of one request whose scans are all complete. */
final class PartitionComparison {
  private final ScanResultCollector collector;
  private final RunningTaskRegistry.TaskContext context;
  private final ComparisonSpec spec;
  private final ColumnMapping mapping;

  PartitionComparison(ScanResultCollector collector, RunningTaskRegistry.TaskContext context) {
    this.collector = collector;
    this.context = context;
    this.spec = collector.getSpec();
    this.mapping = spec.getOutputMapping();
  }

  ComparisonResult run(Consumer<EncodedDifference> differences) {
    if (spec.buckets != null) {
      Digest source = readDigest(Side.SOURCE);
      Digest target = readDigest(Side.TARGET);
      return new ComparisonResult(
          Counts.NONE,
          spec.hasAddressBuckets()
              ? source.compareMergingNeighbors(target)
              : source.compareWith(target));
    }
    try (RowSorter source = new RowSorter();
        RowSorter target = new RowSorter()) {
      int listedGroups = spec.rollup == null ? 0 : DrillDownLevel.LISTED_GROUPS;
      int maxIdentical = spec.returnsIdentical ? Integer.MAX_VALUE : listedGroups;
      LoadSpec load = spec.loadContext == null ? null : spec.loadContext.spec;
      RowDiff diff = new RowDiff(mapping, maxIdentical, load, differences);
      if (spec.returnsTolerated) {
        diff.emitToleratedRows();
      }
      Counts counts = diff.run(sortRows(Side.SOURCE, source), sortRows(Side.TARGET, target));
      if (spec.rollup == null || !spec.rollup.fingerprinted) {
        return new ComparisonResult(counts, null);
      }
      return new ComparisonResult(
          counts, readSectionDigest(Side.SOURCE).compareWith(readSectionDigest(Side.TARGET)));
    }
  }

  private Digest readDigest(Side side) {
    Digest digest = new Digest();
    collector.getScans(side).forEach(scan -> scan.getChunks().forEach(digest::addChunk));
    return digest;
  }

  /** Without sections, each scan is one section, whose fingerprint is the sum over its groups. */
  private Digest readSectionDigest(Side side) {
    Rollup rollup = requireNonNull(spec.rollup);
    Digest digest = new Digest();
    List<ChunkReassembler<ScanResultChunk.Trailer>> scans = collector.getScans(side);
    for (int index = 0; index < scans.size(); index++) {
      int scanIndex = index;
      forEachRow(
          scans.subList(scanIndex, scanIndex + 1),
          row -> {
            if (rollup.sections == null || rollup.isSection(row)) {
              long section = rollup.sections == null ? 0 : row.getLong(rollup.getSectionIndex());
              digest.add(
                  SectionId.of(scanIndex, section),
                  row.getLong(rollup.getCountIndex()),
                  ((Value.DecimalValue) row.get(rollup.getFingerprintIndex())).number.longValue());
            }
          });
    }
    return digest;
  }

  private RowCursor sortRows(Side side, RowSorter sorter) {
    List<ChunkReassembler<ScanResultChunk.Trailer>> scans = collector.getScans(side);
    RowNormalizer normalizer = RowNormalizer.forSignificantCells(mapping, side);
    int keyCount = mapping.keyCount;
    Consumer<Row> addToSorter =
        row ->
            sorter.add(
                SortedRow.of(row, normalizer.apply(row), keyCount, mapping.significantCount));
    if (spec.rollup == null && !scans.get(0).getTrailer().partialGroups) {
      // An index scan often returns the rows sorted.
      if (!normalizer.changesValues()
          && isSorted(new ScanRowIterator<>(scans, context, row -> row))) {
        Iterator<SortedRow> rows =
            new ScanRowIterator<>(scans, context, row -> SortedRow.ofNormalized(row, mapping));
        return new RowCursor(List.of(rows));
      }
      forEachRow(scans, addToSorter);
      return sorter.openCursor();
    }
    // A dataset's groups merge by raw key, as in GROUP BY; a drill-down level's, by normalized key.
    RowNormalizer keyNormalizer =
        new RowNormalizer(spec.rollup == null ? List.of() : mapping.getKeyPairs(), side);
    try (GroupMerger merger = new GroupMerger(GroupAccumulator.getMergeFunctions(mapping, side))) {
      forEachRow(
          scans,
          row -> {
            if (spec.rollup == null || !spec.rollup.isSection(row)) {
              merger.add(SortedRow.of(row, keyNormalizer.apply(row), keyCount, keyCount));
            }
          });
      merger.forEachGroup(addToSorter);
    }
    return sorter.openCursor();
  }

  private static boolean isSorted(Iterator<byte[]> rows) {
    byte[] previous = {};
    while (rows.hasNext()) {
      byte[] row = rows.next();
      if (Arrays.compareUnsigned(previous, row) > 0) {
        return false;
      }
      previous = row;
    }
    return true;
  }

  private void forEachRow(
      List<ChunkReassembler<ScanResultChunk.Trailer>> scans, Consumer<Row> action) {
    new ScanRowIterator<>(scans, context, new Row()::load).forEachRemaining(action);
  }
}
