package io.tieout.engine.incremental;

import static java.util.stream.Collectors.toList;

import io.tieout.core.bytes.ByteSource;
import io.tieout.core.bytes.Chunker;
import io.tieout.core.bytes.Spool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.PriorityQueue;

/** Sorts 64-bit ids in bounded memory. Not thread-safe. */
final class IdSorter implements AutoCloseable {
  private static final int DEFAULT_BUFFER_IDS = 1 << 19;
  private static final int MAX_MERGED_RUNS = 64;
  private static final int CHUNK_BYTES = 32 << 10;

  /** Receives an id, and how often it was added. */
  interface CountConsumer {
    void accept(long id, long count);
  }

  private final int maxBufferIds;

  /** A run of each tier is the merge of {@link #MAX_MERGED_RUNS} runs of the one before. */
  private final List<List<Spool>> tiers = new ArrayList<>();

  private long[] buffer = new long[16];
  private int size;

  IdSorter() {
    this(DEFAULT_BUFFER_IDS);
  }

  IdSorter(int maxBufferIds) {
    this.maxBufferIds = maxBufferIds;
  }

  void add(long id) {
    if (size >= maxBufferIds) {
      spillRun(0, List.of(drainBuffer()));
    } else if (size == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * size);
    }
    buffer[size++] = id;
  }

  /** Passes each distinct id on, in ascending order. Call it once. */
  void forEachDistinct(CountConsumer consumer) {
    List<PrimitiveIterator.OfLong> runs = new ArrayList<>(List.of(drainBuffer()));
    tiers.forEach(tier -> tier.forEach(run -> runs.add(new RunReader(run))));
    mergeRuns(runs, consumer);
  }

  @Override
  public void close() {
    tiers.forEach(tier -> tier.forEach(Spool::close));
  }

  private PrimitiveIterator.OfLong drainBuffer() {
    Arrays.sort(buffer, 0, size);
    PrimitiveIterator.OfLong sorted = Arrays.stream(buffer, 0, size).iterator();
    size = 0;
    return sorted;
  }

  private void spillRun(int tier, List<PrimitiveIterator.OfLong> inputs) {
    if (tier == tiers.size()) {
      tiers.add(new ArrayList<>());
    }
    List<Spool> runs = tiers.get(tier);
    Spool run = Spool.createOnDisk();
    runs.add(run);
    Chunker chunker = new Chunker(CHUNK_BYTES, run::add);
    long[] previousId = {0};
    mergeRuns(
        inputs,
        (id, count) -> {
          for (long repeat = 0; repeat < count; repeat++) {
            chunker.next().putVarint(id - previousId[0]);
            previousId[0] = id;
          }
        });
    run.add(chunker.drain());
    if (runs.size() == MAX_MERGED_RUNS) {
      spillRun(tier + 1, runs.stream().map(RunReader::new).collect(toList()));
      runs.forEach(Spool::close);
      runs.clear();
    }
  }

  private static void mergeRuns(List<PrimitiveIterator.OfLong> runs, CountConsumer consumer) {
    PriorityQueue<MergeInput> inputs =
        new PriorityQueue<>(Comparator.comparingLong(input -> input.id));
    runs.stream().map(MergeInput::new).filter(MergeInput::advance).forEach(inputs::add);
    long id = 0;
    long count = 0;
    while (!inputs.isEmpty()) {
      MergeInput input = inputs.remove();
      long limit = inputs.isEmpty() ? Long.MAX_VALUE : inputs.element().id;
      boolean hasId = true;
      for (; hasId && input.id <= limit; hasId = input.advance()) {
        if (count > 0 && input.id != id) {
          consumer.accept(id, count);
          count = 0;
        }
        id = input.id;
        count++;
      }
      if (hasId) {
        inputs.add(input);
      }
    }
    if (count > 0) {
      consumer.accept(id, count);
    }
  }

  private static final class MergeInput {
    private final PrimitiveIterator.OfLong ids;
    long id;

    MergeInput(PrimitiveIterator.OfLong ids) {
      this.ids = ids;
    }

    boolean advance() {
      boolean hasNext = ids.hasNext();
      id = hasNext ? ids.nextLong() : id;
      return hasNext;
    }
  }

  private static final class RunReader implements PrimitiveIterator.OfLong {
    private final Iterator<byte[]> chunks;
    private ByteSource chunk = new ByteSource(new byte[0]);
    private long id;

    RunReader(Spool run) {
      this.chunks = run.iterator();
    }

    @Override
    public boolean hasNext() {
      while (!chunk.hasMore() && chunks.hasNext()) {
        chunk = new ByteSource(chunks.next());
      }
      return chunk.hasMore();
    }

    @Override
    public long nextLong() {
      id += chunk.getVarint();
      return id;
    }
  }
}
