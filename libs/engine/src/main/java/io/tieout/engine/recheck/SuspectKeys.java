package io.tieout.engine.recheck;

import static java.util.Objects.requireNonNull;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.equality.KeyEncoder;
import io.tieout.core.fingerprint.RowHasher;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.sort.RowCursor;
import io.tieout.core.sort.RowSorter;
import io.tieout.core.sort.SortedRow;
import io.tieout.core.task.EncodedDifference;
import io.tieout.engine.compare.EncodedDifferenceSink;
import io.tieout.engine.compare.KeyCollector;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The differences of one pass, sorted by key in bounded memory. */
final class SuspectKeys implements EncodedDifferenceSink, AutoCloseable {
  private final KeyEncoder encoder;
  private final KeyCollector keys;
  private final RowSorter sorter = new RowSorter();
  private final ByteSink buffer = new ByteSink();
  private long byteCount;

  SuspectKeys(ColumnMapping mapping) {
    this.encoder = new KeyEncoder(mapping.getKeyPairs());
    this.keys = new KeyCollector(mapping, mapping.getKeyIndexes());
  }

  @Override
  public synchronized void accept(byte[] chunk) {
    byteCount += chunk.length;
    for (EncodedDifference difference : EncodedDifference.read(chunk)) {
      keys.add(difference);
      buffer.truncate(0);
      difference.writeTo(buffer);
      sorter.add(
          SortedRow.ofKey(
              encoder.encodeKey(difference.getKeySide(), difference.getKeyRow()),
              buffer.toArray()));
    }
  }

  synchronized long getByteCount() {
    return byteCount;
  }

  /** Null if the keys are too many for a filter. */
  synchronized @Nullable KeyFilter toFilter() {
    return keys.toFilterOrElse(null);
  }

  synchronized Cursor openCursor() {
    return new Cursor(sorter.openCursor(), sorter.openCursor());
  }

  @Override
  public void close() {
    sorter.close();
  }

  /** Steps through the keys in order. A key can have any number of differences. */
  static final class Cursor {
    private final RowCursor ahead;

    /** Stays at or before the current key's first difference. */
    private final RowCursor behind;

    private @Nullable SortedRow current;
    private long digest;
    private long keyCount;

    private Cursor(RowCursor ahead, RowCursor behind) {
      this.ahead = ahead;
      this.behind = behind;
      advance();
    }

    /** The current key with its first difference; null after the last key. */
    @Nullable SortedRow peek() {
      return current;
    }

    void advance() {
      SortedRow first = ahead.peek();
      current = first;
      digest = 0;
      keyCount += first == null ? 0 : 1;
      while (first != null && ahead.peekWithKeyOf(first) != null) {
        digest += RowHasher.hashBytes(ahead.take().raw);
      }
    }

    /**
     * Advances to the first key that is not before {@code key}, and returns whether it is equal.
     */
    boolean seek(SortedRow key) {
      while (current != null && SortedRow.compare(current, key) < 0) {
        advance();
      }
      return current != null && current.hasSameKey(key);
    }

    boolean hasSameDifferences(Cursor other) {
      return digest == other.digest;
    }

    /** Passes on the current key's differences, each as a chunk of one. */
    void forEachDifference(Consumer<byte[]> action) {
      SortedRow key = requireNonNull(current);
      while (behind.peekWithKeyOf(key) == null) {
        behind.take();
      }
      while (behind.peekWithKeyOf(key) != null) {
        action.accept(behind.take().raw);
      }
    }

    /** Advances to the end, and returns the number of keys. */
    long countKeys() {
      while (current != null) {
        advance();
      }
      return keyCount;
    }
  }
}
