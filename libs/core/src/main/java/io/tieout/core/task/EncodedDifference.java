package io.tieout.core.task;

import static java.util.Objects.requireNonNull;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.equality.ComparedKey;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.Side;
import io.tieout.core.result.Difference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A comparator's result for one row or group, with each side's raw cells. */
public final class EncodedDifference {
  private static final Difference.Op[] OPS = Difference.Op.values();

  /** Null for a group that is identical. */
  public final Difference.@Nullable Op op;

  public final byte @Nullable [] source;
  public final byte @Nullable [] target;
  /** Positions among the columns that follow the keys. */
  public final List<Integer> changed;

  public EncodedDifference(
      Difference.@Nullable Op op,
      byte @Nullable [] source,
      byte @Nullable [] target,
      List<Integer> changed) {
    this.op = op;
    this.source = source;
    this.target = target;
    this.changed = changed;
  }

  /** The side whose key is shown: the source, unless it lacks the row. */
  public Side getKeySide() {
    return source != null ? Side.SOURCE : Side.TARGET;
  }

  public byte @Nullable [] getRow(Side side) {
    return side == Side.SOURCE ? source : target;
  }

  public byte[] getKeyRow() {
    return source != null ? source : requireNonNull(target);
  }

  /** The output form of one side's cells from a position on; null if that side lacks the row. */
  public @Nullable List<String> renderCells(Side side, ColumnMapping mapping, int from) {
    byte[] row = getRow(side);
    return row == null ? null : mapping.render(side, row, from, mapping.pairs.size());
  }

  /** For a row's difference, not a group's. */
  public Difference toDifference(ColumnMapping mapping, ComparedKey comparedKey) {
    return new Difference(
        requireNonNull(op),
        mapping.render(getKeySide(), getKeyRow(), 0, mapping.keyCount),
        comparedKey.of(getKeySide(), getKeyRow()),
        changed,
        renderCells(Side.SOURCE, mapping, mapping.keyCount),
        renderCells(Side.TARGET, mapping, mapping.keyCount));
  }

  public void writeTo(ByteSink sink) {
    sink.putByte(op == null ? OPS.length : op.ordinal());
    if (source != null) {
      sink.putSized(source);
    }
    if (target != null) {
      sink.putSized(target);
    }
    sink.putVarint(changed.size());
    for (int i = 0; i < changed.size(); i++) {
      sink.putVarint(changed.get(i));
    }
  }

  /** Lazily decodes a {@code chunk} that {@link #writeTo} filled. */
  public static Iterable<EncodedDifference> read(byte[] chunk) {
    return () ->
        new Iterator<>() {
          private final ByteSource in = new ByteSource(chunk);

          @Override
          public boolean hasNext() {
            return in.hasMore();
          }

          @Override
          public EncodedDifference next() {
            return read(in);
          }
        };
  }

  private static EncodedDifference read(ByteSource in) {
    int code = in.getByte();
    Difference.Op op = code == OPS.length ? null : OPS[code];
    byte[] source = op == Difference.Op.D ? null : in.getSized();
    byte[] target = op == Difference.Op.I ? null : in.getSized();
    long remaining = in.getVarint();
    List<Integer> changed = remaining == 0 ? List.of() : new ArrayList<>();
    for (; remaining > 0; remaining--) {
      changed.add((int) in.getVarint());
    }
    return new EncodedDifference(op, source, target, changed);
  }
}
