package io.tieout.core.sort;

import static java.util.stream.Collectors.toList;

import io.tieout.core.bytes.ByteSource;
import io.tieout.core.bytes.Chunker;
import io.tieout.core.bytes.Spool;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Sorts any number of rows in bounded memory, by merging sorted runs kept on disk. */
public final class RowSorter implements AutoCloseable {
  private static final int MEMORY_BYTES = 8 << 20;
  /** Each run that is being merged holds one chunk in memory. */
  private static final int RUNS_PER_TIER = 16;

  private final int memoryBytes;
  private final List<SortedRow> buffer = new ArrayList<>();
  /** A full tier is merged into one run of the next. */
  private final List<List<Spool>> tiers = new ArrayList<>();

  private long bufferBytes;

  public RowSorter() {
    this(MEMORY_BYTES);
  }

  RowSorter(int memoryBytes) {
    this.memoryBytes = memoryBytes;
  }

  public void add(SortedRow row) {
    buffer.add(row);
    bufferBytes += row.estimateBytes();
    if (bufferBytes > memoryBytes) {
      buffer.sort(SortedRow::compare);
      spill(0, new RowCursor(List.of(buffer.iterator())));
      buffer.clear();
      bufferBytes = 0;
    }
  }

  /** Any number of cursors can be open at a time. */
  public RowCursor openCursor() {
    buffer.sort(SortedRow::compare);
    List<Iterator<SortedRow>> runs = new ArrayList<>(List.of(List.copyOf(buffer).iterator()));
    tiers.forEach(tier -> tier.forEach(run -> runs.add(readRun(run))));
    return new RowCursor(runs);
  }

  @Override
  public void close() {
    tiers.forEach(tier -> tier.forEach(Spool::close));
  }

  private void spill(int level, RowCursor rows) {
    if (tiers.size() == level) {
      tiers.add(new ArrayList<>());
    }
    List<Spool> tier = tiers.get(level);
    Spool run = Spool.createOnDisk();
    tier.add(run);
    Chunker chunker = new Chunker(run::add);
    while (rows.peek() != null) {
      rows.take().writeTo(chunker.next());
    }
    run.add(chunker.drain());
    if (tier.size() == RUNS_PER_TIER) {
      spill(level + 1, new RowCursor(tier.stream().map(RowSorter::readRun).collect(toList())));
      tier.forEach(Spool::close);
      tier.clear();
    }
  }

  /** No chunk of a run is empty. */
  private static Iterator<SortedRow> readRun(Spool run) {
    Iterator<byte[]> chunks = run.iterator();
    return new Iterator<>() {
      private ByteSource chunk = new ByteSource(new byte[0]);

      @Override
      public boolean hasNext() {
        return chunk.hasMore() || chunks.hasNext();
      }

      @Override
      public SortedRow next() {
        if (!chunk.hasMore()) {
          chunk = new ByteSource(chunks.next());
        }
        return SortedRow.read(chunk);
      }
    };
  }
}
