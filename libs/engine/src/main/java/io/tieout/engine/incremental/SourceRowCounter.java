package io.tieout.engine.incremental;

import static java.util.stream.Collectors.toList;

import io.tieout.core.bytes.ByteSource;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.Side;
import io.tieout.core.result.Counts;
import io.tieout.core.task.ComparisonResult;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.ScanSpec;
import io.tieout.core.value.Row;
import io.tieout.engine.dispatch.Parallel;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.Plan;
import io.tieout.protocol.ChunkReassembler;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * Reads the source's keys into a {@link RowCountIndex}. It needs no snapshot: a key that is written
 * meanwhile is in the next run's changes, which subtracts whatever was counted for it.
 */
final class SourceRowCounter {
  private final WorkerClient client;
  private final Plan plan;
  private final TrackedKey key;
  private final PageAllocator pages;
  private final ComparisonSpec spec;

  SourceRowCounter(WorkerClient client, Plan plan, TrackedKey key, PageAllocator pages) {
    this.client = client;
    this.plan = plan;
    this.key = key;
    this.pages = pages;
    ColumnMapping mapping = plan.spec.mapping;
    this.spec =
        new ComparisonSpec(
            new ColumnMapping(mapping.getKeyPairs(), mapping.keyCount, mapping.keyCount),
            -1,
            false,
            plan.spec.seed,
            null);
  }

  RowCountIndex countAllKeys() {
    List<ScanSpec> scans =
        plan.getWholeRowScans().stream().filter(scan -> scan.side == Side.SOURCE).collect(toList());
    try (IdSorter ids = new IdSorter()) {
      Parallel.map(
          scans,
          plan.sides.getMaxConcurrency(client),
          scan -> {
            try (ChunkReassembler<ComparisonResult> rows =
                client.scan(spec, scan, rowCount -> {})) {
              synchronized (ids) {
                forEachId(rows.getChunks(), ids::add);
              }
            }
            return scan;
          });
      return RowCountIndex.build(ids, pages);
    }
  }

  /** Adds the present row count of each of {@code keys} to {@code counts}, by its id. */
  void countKeys(List<byte[]> keys, Map<Long, Long> counts) {
    ScanSpec source = plan.sides.createFullScans().get(0);
    try (ChunkReassembler<ComparisonResult> rows =
        client.scan(
            spec, source.withFilter(source.filter.withKeys(key.toFilter(keys))), rowCount -> {})) {
      countRows(keys, rows.getChunks(), counts);
    }
  }

  /**
   * Like {@link #countKeys}, for the {@code chunks} of a scan of {@code keys} that has been run.
   */
  void countRows(List<byte[]> keys, Iterable<byte[]> chunks, Map<Long, Long> counts) {
    Row row = new Row();
    keys.forEach(encoded -> counts.put(TrackedKey.toId(row.load(encoded)), 0L));
    forEachId(chunks, id -> counts.merge(id, 1L, Long::sum));
  }

  private void forEachId(Iterable<byte[]> chunks, LongConsumer ids) {
    Row row = new Row();
    Row trackedKey = new Row();
    for (byte[] chunk : chunks) {
      for (ByteSource source = new ByteSource(chunk); source.hasMore(); ) {
        ids.accept(TrackedKey.toId(key.extractKey(row.load(source.getSized()), trackedKey)));
      }
    }
  }

  /**
   * Returns {@code read}, the counts of the keys in {@code counts}, with the other rows of {@code
   * index} as identical.
   */
  static Counts addUnreadRows(Counts read, RowCountIndex index, Map<Long, Long> counts) {
    return read.plus(
        new Counts(
            index.rowCount - counts.values().stream().mapToLong(Long::longValue).sum(), 0, 0, 0));
  }
}
