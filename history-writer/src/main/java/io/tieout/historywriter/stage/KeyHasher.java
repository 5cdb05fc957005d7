package io.tieout.historywriter.stage;

import io.tieout.core.load.LoadColumn.Role;
import io.tieout.core.load.Md5;
import io.tieout.core.load.StagingSpec;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.value.Row;
import java.util.ArrayList;
import java.util.List;

/** Hashes a key read from the target identically to the source's. Not thread-safe. */
public final class KeyHasher {
  private final List<StagedValueConverter> converters = new ArrayList<>();
  private final Md5 md5 = new Md5();

  public KeyHasher(List<ColumnPair> keys) {
    for (ColumnPair key : keys) {
      converters.add(
          new StagedValueConverter(new StagingSpec.StagedColumn(key, Role.KEY, false, "")));
    }
  }

  /** Returns the first 64 bits of {@code keyHash}, which identify the key of an applied log row. */
  public static long toKeyId(String keyHash) {
    return Long.parseUnsignedLong(keyHash, 0, 16, 16);
  }

  /** {@code row} must start with the key cells. */
  public String hashKey(Row row) {
    List<String> formatted = new ArrayList<>();
    for (StagedValueConverter converter : converters) {
      formatted.add(converter.toTargetHashInput(row.get(formatted.size())));
    }
    return md5.hashValues(formatted);
  }
}
