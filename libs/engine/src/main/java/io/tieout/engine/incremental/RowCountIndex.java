package io.tieout.engine.incremental;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The number of source rows under each key, as last read. A log does not say whether a changed row
 * passed a filter or formed a group before, so this is what tells how many identical rows a run
 * does not read.
 *
 * <p>A key has a 64-bit id: a single integer is its own id, and any other key is hashed. Immutable.
 */
final class RowCountIndex {
  static final RowCountIndex EMPTY = new RowCountIndex(new long[0], new int[0], 0);

  private static final int FULL_PAGE_BYTES =
      IncrementalStore.MAX_PAGE_BYTES - CountPageWriter.MAX_RUN_BYTES;

  /** A new page has room for later inserts. */
  private static final int NEW_PAGE_BYTES = FULL_PAGE_BYTES * 3 / 4;

  /** Bounds the memory of one lookup. */
  private static final int PAGES_PER_READ = 1024;

  final long rowCount;
  private final long[] firstIds;
  private final int[] pageNumbers;

  /** Collects the pages of an index, in ascending order of their ids. */
  private static final class Builder {
    final LongStream.Builder firstIds = LongStream.builder();
    final IntStream.Builder pageNumbers = IntStream.builder();
    long rowCount;

    void addPage(long firstId, int number) {
      firstIds.add(firstId);
      pageNumbers.add(number);
    }

    RowCountIndex build() {
      return new RowCountIndex(firstIds.build().toArray(), pageNumbers.build().toArray(), rowCount);
    }
  }

  private RowCountIndex(long[] firstIds, int[] pageNumbers, long rowCount) {
    this.firstIds = firstIds;
    this.pageNumbers = pageNumbers;
    this.rowCount = rowCount;
  }

  /** {@code ids} has the key id of each row. */
  static RowCountIndex build(IdSorter ids, PageAllocator pages) {
    Builder index = new Builder();
    CountPageWriter writer =
        new CountPageWriter(
            NEW_PAGE_BYTES, (firstId, page) -> index.addPage(firstId, pages.addPage(page)));
    ids.forEachDistinct(
        (id, count) -> {
          index.rowCount += count;
          writer.addRun(id, id, count);
        });
    writer.finish();
    return index.build();
  }

  /** Returns this index with the row count of each id in {@code counts} replaced. */
  RowCountIndex replaceCounts(NavigableMap<Long, Long> counts, PageAllocator pages) {
    NavigableMap<Integer, NavigableMap<Long, Long>> countsByPage = new TreeMap<>();
    counts.forEach(
        (id, count) ->
            countsByPage.computeIfAbsent(findPage(id), page -> new TreeMap<>()).put(id, count));
    Builder index = new Builder();
    index.rowCount = rowCount;
    Map<Integer, byte[]> loaded = Map.of();
    for (int page = 0; page < Math.max(1, firstIds.length); page++) {
      NavigableMap<Long, Long> changes = countsByPage.get(page);
      if (firstIds.length == 0) {
        rewritePage(new byte[0], counts, index, pages);
        continue;
      }
      if (changes != null && !loaded.containsKey(pageNumbers[page])) {
        loaded =
            pages.readPages(
                countsByPage.tailMap(page).keySet().stream()
                    .limit(PAGES_PER_READ)
                    .map(next -> pageNumbers[next])
                    .collect(toList()));
      }
      if (changes == null
          || !rewritePage(requireNonNull(loaded.get(pageNumbers[page])), changes, index, pages)) {
        index.addPage(firstIds[page], pageNumbers[page]);
      }
    }
    return index.build();
  }

  private int findPage(long id) {
    int found = Arrays.binarySearch(firstIds, id);
    return found >= 0 ? found : Math.max(0, -found - 2);
  }

  /**
   * Adds the pages that replace {@code page} to {@code index}. Returns false, and adds none, if no
   * count differs.
   */
  private static boolean rewritePage(
      byte[] page, NavigableMap<Long, Long> counts, Builder index, PageAllocator pages) {
    Map<Long, byte[]> rewritten = new TreeMap<>();
    long addedRows =
        new PageMerger(counts, new CountPageWriter(FULL_PAGE_BYTES, rewritten::put))
            .mergePage(page);
    if (rewritten.size() == 1 && Arrays.equals(rewritten.values().iterator().next(), page)) {
      return false;
    }
    if (rewritten.size() > 1) {
      rewritten.clear();
      new PageMerger(counts, new CountPageWriter(FULL_PAGE_BYTES * 3 / 5, rewritten::put))
          .mergePage(page);
    }
    index.rowCount += addedRows;
    rewritten.forEach((firstId, bytes) -> index.addPage(firstId, pages.addPage(bytes)));
    return true;
  }

  /** Merges new counts into the runs of one page. */
  private static final class PageMerger {
    private final Deque<Map.Entry<Long, Long>> changes;
    private final CountPageWriter writer;
    private long addedRows;

    PageMerger(NavigableMap<Long, Long> counts, CountPageWriter writer) {
      this.changes = new ArrayDeque<>(counts.entrySet());
      this.writer = writer;
    }

    /** Returns the net number of rows that were added. */
    long mergePage(byte[] page) {
      CountPageWriter.readRuns(page, this::mergeRun);
      while (!changes.isEmpty()) {
        writeNextChange();
      }
      writer.finish();
      return addedRows;
    }

    private void mergeRun(long firstId, long lastId, long count) {
      long nextId = firstId;
      while (!changes.isEmpty() && changes.element().getKey() <= lastId) {
        long id = changes.element().getKey();
        if (id > nextId) {
          writer.addRun(nextId, id - 1, count);
        }
        writeNextChange();
        if (id >= firstId) {
          addedRows -= count;
          if (id == lastId) {
            return;
          }
          nextId = id + 1;
        }
      }
      writer.addRun(nextId, lastId, count);
    }

    private void writeNextChange() {
      Map.Entry<Long, Long> change = changes.remove();
      writer.addRun(change.getKey(), change.getKey(), change.getValue());
      addedRows += change.getValue();
    }
  }

  void markPages(BitSet usedPages) {
    Arrays.stream(pageNumbers).forEach(usedPages::set);
  }

  void writeTo(ByteSink sink) {
    sink.putVarint(rowCount).putVarint(firstIds.length);
    for (int page = 0; page < firstIds.length; page++) {
      sink.putLong(firstIds[page]).putVarint(pageNumbers[page]);
    }
  }

  static RowCountIndex readFrom(ByteSource source) {
    Builder index = new Builder();
    index.rowCount = source.getVarint();
    for (long remaining = source.getVarint(); remaining > 0; remaining--) {
      index.addPage(source.getLong(), (int) source.getVarint());
    }
    return index.build();
  }
}
