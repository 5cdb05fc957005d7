package io.tieout.engine.compare;

import static java.util.stream.Collectors.toList;

import io.tieout.core.equality.KeyEncoder;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.task.EncodedDifference;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Collects the keys of differing rows into a filter, up to its size limit. */
public final class KeyCollector {
  private final List<Integer> columns;
  private final KeyEncoder encoder;
  private final Map<ByteBuffer, byte[]> keys = new LinkedHashMap<>();

  private long bytes;

  /** For rows that start with the cells at the mapping indexes {@code columns}. */
  public KeyCollector(ColumnMapping mapping, List<Integer> columns) {
    this.columns = columns;
    this.encoder = new KeyEncoder(columns.stream().map(mapping.pairs::get).collect(toList()));
  }

  public void add(EncodedDifference difference) {
    if (bytes <= KeyFilter.MAX_BYTES) {
      byte[] key = encoder.encodeKey(difference.getKeySide(), difference.getKeyRow());
      bytes += keys.put(ByteBuffer.wrap(key), key) == null ? key.length : 0;
    }
  }

  /** The filter, or {@code fallback} if the keys were too many or have no columns. */
  public @Nullable KeyFilter toFilterOrElse(@Nullable KeyFilter fallback) {
    if (bytes > KeyFilter.MAX_BYTES || columns.isEmpty()) {
      return fallback;
    }
    return new KeyFilter(columns, List.copyOf(keys.values()));
  }
}
