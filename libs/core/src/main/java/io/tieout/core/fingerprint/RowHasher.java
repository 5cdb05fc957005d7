package io.tieout.core.fingerprint;

import io.tieout.core.equality.RowNormalizer;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.Side;
import io.tieout.core.value.Row;
import net.openhft.hashing.LongHashFunction;

/** Hashes one side's normalized rows and keys. Not thread-safe. */
public final class RowHasher {
  private final ColumnMapping mapping;
  private final RowNormalizer keys;
  private final RowNormalizer rows;
  private final LongHashFunction hash;

  public RowHasher(ColumnMapping mapping, Side side, long seed) {
    this.mapping = mapping;
    this.keys = new RowNormalizer(mapping.getKeyPairs(), side);
    this.rows = RowNormalizer.forSignificantCells(mapping, side);
    this.hash = LongHashFunction.xx3(seed);
  }

  /** An unseeded hash, for bytes that are not a row. */
  public static long hashBytes(byte[] bytes) {
    return hashBytes(bytes, bytes.length);
  }

  public static long hashBytes(byte[] bytes, int length) {
    return LongHashFunction.xx3().hashBytes(bytes, 0, length);
  }

  public long hashKey(Row raw) {
    return hashCells(keys.apply(raw), mapping.keyCount);
  }

  public long hashRow(Row raw) {
    return hashCells(rows.apply(raw), mapping.significantCount);
  }

  private long hashCells(Row normal, int cells) {
    return hash.hashBytes(normal.array(), 0, normal.getOffset(cells));
  }
}
