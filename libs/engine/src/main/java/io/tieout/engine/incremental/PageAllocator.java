package io.tieout.engine.incremental;

import java.util.BitSet;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes pages under numbers that the stored head does not refer to, so that a crash leaves its
 * state intact.
 */
final class PageAllocator {
  private static final int PAGES_PER_WRITE = 256;

  private final IncrementalStore.StateLock store;
  private final BitSet usedPages;
  private final Map<Integer, byte[]> pending = new TreeMap<>();
  private int lastNumber = -1;

  PageAllocator(IncrementalStore.StateLock store, BitSet usedPages) {
    this.store = store;
    this.usedPages = usedPages;
  }

  /** Returns the page's number. It can be read after {@link #flush}. */
  synchronized int addPage(byte[] page) {
    lastNumber = usedPages.nextClearBit(lastNumber + 1);
    pending.put(lastNumber, page);
    if (pending.size() == PAGES_PER_WRITE) {
      flush();
    }
    return lastNumber;
  }

  synchronized void flush() {
    if (!pending.isEmpty()) {
      store.writePages(pending);
      pending.clear();
    }
  }

  Map<Integer, byte[]> readPages(Collection<Integer> numbers) {
    return numbers.isEmpty() ? Map.of() : store.readPages(numbers);
  }
}
