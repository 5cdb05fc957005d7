package io.tieout.engine.scan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.bytes.Spool;
import io.tieout.core.plan.Side;
import io.tieout.core.task.ComparisonResult;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.ScanSpec;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.engine.dispatch.Parallel;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.protocol.Chunk;
import io.tieout.protocol.ChunkReassembler;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.ScanResultChunk;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Runs the many scans of one comparison request as separate requests. The coordinator stores each
 * scan's result as a checkpoint, and forwards them all to a comparator, so a failure repeats only
 * the scans in flight.
 */
public final class ScanRelay implements AutoCloseable {
  private final WorkerClient client;
  private final ComparisonSpec spec;
  private final List<ScanSpec> scans;
  private final LongConsumer progress;

  /** One spool for all scans, since each spool reserves memory. */
  private final Spool chunks = new Spool();

  private final List<Integer> chunkScanIndexes = new ArrayList<>();
  private final long[] rowCounts;
  private volatile boolean resumed;

  ScanRelay(WorkerClient client, ComparisonSpec spec, List<ScanSpec> scans, LongConsumer progress) {
    this.client = client;
    this.spec = spec;
    this.scans = scans;
    this.progress = progress;
    this.rowCounts = new long[scans.size()];
  }

  /**
   * {@code checkpoints} returns the scope of a scan, which must identify the rows that it reads.
   */
  ChunkReassembler<ComparisonResult> compare(
      IntSupplier window, Function<ScanSpec, Checkpoints> checkpoints) {
    Parallel.map(
        listInterleavedIndexes(),
        window,
        index -> {
          runScan(index, checkpoints.apply(scans.get(index)));
          return index;
        });
    return client.compareResults(this::listMessages);
  }

  /**
   * Compares {@code sourceChunks}, the result of the first of two {@code scans}, with that of the
   * second.
   */
  public static ChunkReassembler<ComparisonResult> compareWithSourceRows(
      WorkerClient client,
      ComparisonSpec spec,
      List<ScanSpec> scans,
      Iterable<byte[]> sourceChunks) {
    try (ScanRelay relay = new ScanRelay(client, spec, scans, rowCount -> {})) {
      sourceChunks.forEach(chunk -> relay.addChunk(0, chunk));
      relay.runScan(1, Checkpoints.NONE);
      return client.compareResults(relay::listMessages);
    }
  }

  /** Whether some results came from checkpoints, and so from an earlier snapshot. */
  boolean hasResumed() {
    return resumed;
  }

  @Override
  public void close() {
    chunks.close();
  }

  /** Advances both sides at the same rate, which keeps both connections' extractors busy. */
  private List<Integer> listInterleavedIndexes() {
    double[] positions = new double[scans.size()];
    for (Side side : Side.values()) {
      int[] indexes =
          IntStream.range(0, scans.size()).filter(index -> scans.get(index).side == side).toArray();
      for (int rank = 0; rank < indexes.length; rank++) {
        positions[indexes[rank]] = (double) rank / indexes.length;
      }
    }
    return IntStream.range(0, scans.size())
        .boxed()
        .sorted(Comparator.comparingDouble(index -> positions[index]))
        .collect(toList());
  }

  private void runScan(int index, Checkpoints scope) {
    Optional<Long> storedRows = scope.find("scan", Long.class, chunk -> addChunk(index, chunk));
    if (storedRows.isPresent()) {
      resumed = true;
      reportRows(index, storedRows.get());
      return;
    }
    try (ChunkReassembler<ComparisonResult> result =
        client.scan(spec, scans.get(index), rows -> reportRows(index, rows))) {
      long rowCount = result.getTrailer().counts.getSourceRows();
      scope.save("scan", rowCount, result.getChunks());
      result.getChunks().forEach(chunk -> addChunk(index, chunk));
      reportRows(index, rowCount);
    }
  }

  private synchronized void addChunk(int index, byte[] chunk) {
    chunks.add(chunk);
    chunkScanIndexes.add(index);
  }

  private synchronized void reportRows(int index, long rowCount) {
    rowCounts[index] = rowCount;
    progress.accept(LongStream.of(rowCounts).sum());
  }

  /** A side's scans become one, except for groups, whose sections are numbered by scan. */
  private Iterator<ScanResultChunk> listMessages(CorrelationId id) {
    IntUnaryOperator toForwardedIndex =
        index -> spec.rollup != null ? index : scans.get(index).side.ordinal();
    Map<Integer, ScanSpec> forwarded = new TreeMap<>();
    IntStream.range(0, scans.size())
        .forEach(index -> forwarded.put(toForwardedIndex.applyAsInt(index), scans.get(index)));
    List<Chunk.Sequence> sequences =
        Stream.generate(Chunk.Sequence::new).limit(forwarded.size()).collect(toList());
    Iterator<byte[]> data = chunks.iterator();
    return IntStream.range(0, chunkScanIndexes.size() + forwarded.size())
        .mapToObj(
            position -> {
              if (data.hasNext()) {
                int index = toForwardedIndex.applyAsInt(chunkScanIndexes.get(position));
                return new ScanResultChunk(id, index, sequences.get(index).next(data.next()), null);
              }
              int index = position - chunkScanIndexes.size();
              ScanSpec scan = requireNonNull(forwarded.get(index));
              return new ScanResultChunk(
                  id,
                  index,
                  sequences.get(index).next(new byte[0]),
                  new ScanResultChunk.Trailer(
                      spec, scan.side, scan.partialGroups, forwarded.size()));
            })
        .iterator();
  }
}
