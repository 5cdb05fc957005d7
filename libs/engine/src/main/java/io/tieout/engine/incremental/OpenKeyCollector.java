package io.tieout.engine.incremental;

import static java.util.stream.Collectors.toList;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.incremental.TableDelta;
import io.tieout.core.task.EncodedDifference;
import io.tieout.core.value.Row;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Collects the tracked keys of a pass's differences, which the next run must read again. */
final class OpenKeyCollector {
  private final TrackedTable table;
  private final Set<ByteBuffer> keys = new HashSet<>();
  private long keyBytes;

  /** {@code table} gets an obstacle if the keys exceed the limits of {@link TableDelta}. */
  OpenKeyCollector(TrackedTable table) {
    this.table = table;
  }

  /**
   * Returns the differences of {@code chunk}, without its rows that are equal within a tolerance.
   */
  synchronized byte[] collectKeys(byte[] chunk, TrackedKey trackedKey) {
    ByteSink differences = new ByteSink();
    Row row = new Row();
    Row key = new Row();
    for (EncodedDifference difference : EncodedDifference.read(chunk)) {
      if (keys.size() > TableDelta.MAX_KEYS || keyBytes > TableDelta.MAX_KEY_BYTES) {
        table.setObstacle("More keys differ, or need a tolerance, than the state can hold.");
      } else if (keys.add(
          ByteBuffer.wrap(
              trackedKey.extractKey(row.load(difference.getKeyRow()), key).toArray()))) {
        keyBytes += key.size();
      }
      if (difference.op != null) {
        difference.writeTo(differences);
      }
    }
    return differences.toArray();
  }

  synchronized List<byte[]> listKeys() {
    return keys.stream().map(ByteBuffer::array).collect(toList());
  }
}
