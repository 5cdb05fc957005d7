package io.tieout.core.equality;

import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.Side;
import io.tieout.core.value.Row;
import java.util.List;

/** Normalizes the leading key cells of either side's rows. Not thread-safe. */
public final class KeyEncoder {
  private final RowNormalizer sourceKeys;
  private final RowNormalizer targetKeys;
  private final Row row = new Row();

  public KeyEncoder(List<ColumnPair> keys) {
    this.sourceKeys = new RowNormalizer(keys, Side.SOURCE);
    this.targetKeys = new RowNormalizer(keys, Side.TARGET);
  }

  /** Equal keys of the two sides have equal encodings. */
  public byte[] encodeKey(Side side, byte[] encodedRow) {
    return side.select(sourceKeys, targetKeys).toBytes(row.load(encodedRow));
  }
}
