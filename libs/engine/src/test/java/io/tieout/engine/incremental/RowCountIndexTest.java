package io.tieout.engine.incremental;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowCountIndexTest {
  private final Map<Integer, byte[]> storedPages = new HashMap<>();

  private final IncrementalStore.StateLock store =
      new IncrementalStore.StateLock() {
        @Override
        public Optional<byte[]> readHead() {
          return Optional.empty();
        }

        @Override
        public void writeHead(byte[] head, IncrementalStatus status) {}

        @Override
        public Map<Integer, byte[]> readPages(Collection<Integer> numbers) {
          return numbers.stream().collect(toMap(number -> number, storedPages::get));
        }

        @Override
        public void writePages(Map<Integer, byte[]> pages) {
          storedPages.putAll(pages);
        }

        @Override
        public void deleteState() {}

        @Override
        public void close() {}
      };

  /**
   * The ids are dense, sparse or at the ends of the range of a long. The sorter spills through two
   * tiers.
   */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void rowCountFollowsReplacedCounts(int seed) {
    Random random = new Random(seed);
    List<LongSupplier> generators =
        List.of(
            () -> random.nextInt(3000) - 500,
            random::nextLong,
            () -> Long.MAX_VALUE + random.nextInt(6) - 3);
    LongSupplier ids = () -> generators.get(random.nextInt(generators.size())).getAsLong();
    Map<Long, Long> expected = new HashMap<>();
    RowCountIndex index;
    try (IdSorter sorter = new IdSorter(50)) {
      LongStream.generate(ids)
          .limit(seed == 1 ? 0 : 8000)
          .forEach(
              id -> {
                sorter.add(id);
                expected.merge(id, 1L, Long::sum);
              });
      PageAllocator pages = new PageAllocator(store, new BitSet());
      index = RowCountIndex.build(sorter, pages);
      pages.flush();
    }
    for (int round = 0; round < 30; round++) {
      NavigableMap<Long, Long> counts = new TreeMap<>();
      List<Long> knownIds = new ArrayList<>(expected.keySet());
      LongStream.generate(ids)
          .limit(random.nextInt(600))
          .forEach(id -> counts.put(id, (long) random.nextInt(3)));
      knownIds.stream()
          .filter(id -> random.nextInt(10) == 0)
          .forEach(id -> counts.put(id, (long) random.nextInt(2)));
      expected.putAll(counts);
      index = replaceCounts(index, counts);
      assertThat(index.rowCount)
          .isEqualTo(expected.values().stream().mapToLong(Long::longValue).sum());
      assertThat(storedPages.values())
          .allMatch(page -> page.length <= IncrementalStore.MAX_PAGE_BYTES);
    }
    expected.replaceAll((id, count) -> 0L);
    assertThat(replaceCounts(index, new TreeMap<>(expected)).rowCount).isZero();
  }

  @Test
  void denseKeyTakesFewBytes() {
    try (IdSorter sorter = new IdSorter()) {
      LongStream.range(1, 100_000).forEach(sorter::add);
      PageAllocator pages = new PageAllocator(store, new BitSet());
      RowCountIndex.build(sorter, pages);
      pages.flush();
    }
    assertThat(storedPages.values()).singleElement().matches(page -> page.length < 10);
  }

  /** Goes through the stored form, and asserts that no page in use is overwritten. */
  private RowCountIndex replaceCounts(RowCountIndex index, NavigableMap<Long, Long> counts) {
    BitSet usedPages = new BitSet();
    index.markPages(usedPages);
    Map<Integer, byte[]> before = store.readPages(usedPages.stream().boxed().collect(toList()));
    PageAllocator pages = new PageAllocator(store, usedPages);
    ByteSink head = new ByteSink();
    index.replaceCounts(counts, pages).writeTo(head);
    pages.flush();
    assertThat(store.readPages(before.keySet())).isEqualTo(before);
    return RowCountIndex.readFrom(new ByteSource(head.toArray()));
  }
}
