package io.tieout.core.sort;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.value.Row;
import java.util.Arrays;

/** A row with the bytes that it is ordered by: its key's normal form, then its values'. */
public final class SortedRow {
  /** The heap overhead of the object and its arrays, in bytes. */
  private static final int OVERHEAD = 64;

  /** The row as it was read. */
  public final byte[] raw;
  /** Often the same array as {@link #raw}. */
  public final byte[] normalized;

  private final int keyLength;
  private final int length;

  private SortedRow(byte[] raw, byte[] normalized, int keyLength, int length) {
    this.raw = raw;
    this.normalized = normalized;
    this.keyLength = keyLength;
    this.length = length;
  }

  public static SortedRow of(Row raw, Row normalized, int keyCells, int orderedCells) {
    byte[] bytes = raw.toArray();
    byte[] normalBytes = normalized.equals(raw) ? bytes : normalized.toArray();
    return new SortedRow(
        bytes, normalBytes, normalized.getOffset(keyCells), normalized.getOffset(orderedCells));
  }

  /** For an encoded row that is its own normal form. */
  public static SortedRow ofNormalized(byte[] row, ColumnMapping mapping) {
    boolean allSignificant = mapping.significantCount == mapping.pairs.size();
    return new SortedRow(
        row,
        row,
        Row.getPrefixSize(row, mapping.keyCount),
        allSignificant ? row.length : Row.getPrefixSize(row, mapping.significantCount));
  }

  /** For a {@code payload} that is ordered by the normalized {@code key} alone. */
  public static SortedRow ofKey(byte[] key, byte[] payload) {
    return new SortedRow(payload, key, key.length, key.length);
  }

  /** No encoded key is a prefix of another, so rows with equal keys are adjacent. */
  public static int compare(SortedRow a, SortedRow b) {
    return Arrays.compareUnsigned(a.normalized, 0, a.length, b.normalized, 0, b.length);
  }

  public boolean hasSameKey(SortedRow other) {
    return Arrays.equals(normalized, 0, keyLength, other.normalized, 0, other.keyLength);
  }

  int estimateBytes() {
    return OVERHEAD + raw.length + (normalized == raw ? 0 : normalized.length);
  }

  void writeTo(ByteSink sink) {
    sink.putSized(raw)
        .putSized(normalized, 0, normalized == raw ? 0 : length)
        .putVarint(keyLength)
        .putVarint(length);
  }

  static SortedRow read(ByteSource source) {
    byte[] raw = source.getSized();
    byte[] normalized = source.getSized();
    int keyLength = (int) source.getVarint();
    return new SortedRow(
        raw, normalized.length == 0 ? raw : normalized, keyLength, (int) source.getVarint());
  }
}
