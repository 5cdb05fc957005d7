package io.tieout.historywriter.stage;

import io.tieout.core.equality.BitStrings;
import io.tieout.core.equality.Normalizer;
import io.tieout.core.load.LoadColumn;
import io.tieout.core.load.StagingSpec;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.Side;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import net.openhft.hashing.LongHashFunction;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Converts one column's values to their stored, hashed and checksum forms. Not thread-safe. */
final class StagedValueConverter {
  final StagingSpec.StagedColumn column;

  /** The source's cells are stored just as they were read. */
  final boolean isCopied;

  private final ColumnPair pair;
  private final Normalizer source;
  private final Normalizer target;
  private final Row buffer = new Row();

  StagedValueConverter(StagingSpec.StagedColumn column) {
    this.column = column;
    this.pair = column.pair;
    this.isCopied =
        !column.checked && pair.source.kind == pair.target.kind && Normalizer.isIdentity(pair);
    this.source = new Normalizer(pair, Side.SOURCE);
    this.target = new Normalizer(pair, Side.TARGET);
  }

  Value normalize(Value raw, Side side) {
    return side.select(source, target).apply(raw);
  }

  /** Returns {@code raw} as text for a text or JSON target, and otherwise {@code normalized}. */
  Value toStoredValue(Value raw, Value normalized) {
    if (raw.isNull() || (!pair.target.kind.isText() && pair.target.kind != LogicalType.JSON)) {
      return normalized;
    }
    return raw instanceof Value.TextValue
        ? raw
        : new Value.TextValue(BitStrings.renderForTarget(raw, pair));
  }

  /** The output form that is hashed. A key's must not depend on which side it was read from. */
  @Nullable String toHashInput(Value raw, Value normalized) {
    if (column.role != LoadColumn.Role.KEY && pair.source.kind == LogicalType.JSON) {
      return raw.render(LogicalType.JSON);
    }
    return normalized.render(pair.source.kind.isText() ? pair.target.kind : pair.source.kind);
  }

  /** {@link #toHashInput} for a value that was read from the target. */
  @Nullable String toTargetHashInput(Value raw) {
    return toHashInput(raw, normalize(raw, Side.TARGET));
  }

  long computeChecksum(Value normalized) {
    buffer.clear();
    normalized.addTo(buffer);
    return LongHashFunction.xx3().hashBytes(buffer.array(), 0, buffer.size());
  }
}
