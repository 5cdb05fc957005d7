package io.tieout.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.error.InternalErrorException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * A binary-encoded row. Each value has one prefix-free encoding (1.50 is written as 1.5, true as 1,
 * a date as its midnight), so two rows have equal values exactly when they have equal bytes.
 * Readers reuse one instance and allocate nothing.
 */
public final class Row {
  public static final long NOT_SMALL = Long.MIN_VALUE;

  static final int NULL = 0;
  static final int INTEGER = 1;
  static final int FRACTION = 2;
  static final int BIG = 3;
  static final int REAL = 4;
  static final int DOUBLE = 5;
  static final int TEXT = 6;
  static final int BINARY = 7;
  static final int TIMESTAMP = 8;
  static final int TIME = 9;
  static final int AVERAGE = 10;

  private static final long SMALL_LIMIT = 1_000_000_000;
  private static final long[] POWERS_OF_TEN = {1, 10, 100, 1000, 10_000, 100_000, 1_000_000};

  private final ByteSink bytes = new ByteSink();
  private int[] offsets = new int[16];
  private int cellCount;

  public void clear() {
    bytes.truncate(0);
    cellCount = 0;
  }

  /** Replaces the content with {@code encoded}, a result of {@link #toArray}. */
  public Row load(byte[] encoded) {
    clear();
    bytes.putRaw(encoded);
    for (ByteSource source = new ByteSource(encoded); source.hasMore(); CellDecoder.skip(source)) {
      addOffset(source.getPosition());
    }
    return this;
  }

  /** The size in bytes of the first {@code cellCount} cells of {@code encoded}. */
  public static int getPrefixSize(byte[] encoded, int cellCount) {
    ByteSource source = new ByteSource(encoded);
    for (int cell = 0; cell < cellCount; cell++) {
      CellDecoder.skip(source);
    }
    return source.getPosition();
  }

  public void addNull() {
    beginCell(NULL);
  }

  public void addInteger(long value) {
    beginCell(INTEGER).putLong(value);
  }

  /** Adds {@code unscaled} divided by ten to the power of {@code scale}, which is not negative. */
  public void addDecimal(long unscaled, int scale) {
    long digits = unscaled;
    int fractionDigits = scale;
    while (fractionDigits > 0 && digits % 10 == 0) {
      digits /= 10;
      fractionDigits--;
    }
    if (fractionDigits == 0) {
      addInteger(digits);
    } else {
      beginCell(FRACTION).putVarint(fractionDigits).putLong(digits);
    }
  }

  public void addDecimal(BigDecimal value) {
    BigDecimal plain = value.scale() > 0 ? value.stripTrailingZeros() : value;
    plain = plain.scale() < 0 ? plain.setScale(0) : plain;
    BigInteger unscaled = plain.unscaledValue();
    if (unscaled.bitLength() < Long.SIZE) {
      addDecimal(unscaled.longValue(), plain.scale());
    } else {
      beginCell(BIG).putVarint(plain.scale()).putSized(unscaled.toByteArray());
    }
  }

  public void addReal(float value) {
    beginCell(Float.isFinite(value) ? REAL : DOUBLE).putLong(toBits(value));
  }

  /** Also adds the NaN and the infinities of a decimal column. */
  public void addDouble(double value) {
    beginCell(DOUBLE).putLong(toBits(value));
  }

  public void addText(byte[] utf8, int offset, int length) {
    beginCell(TEXT).putSized(utf8, offset, length);
  }

  /** Also used for special dates, such as {@code infinity} and {@code 0000-00-00}. */
  public void addText(String text) {
    beginCell(TEXT).putSized(text.getBytes(UTF_8));
  }

  public void addBinary(byte[] from, int offset, int length) {
    beginCell(BINARY).putSized(from, offset, length);
  }

  /** A date, a timestamp or an instant, counted from 1970 in UTC. */
  public void addTimestamp(long epochSecond, int nanos) {
    beginCell(TIMESTAMP).putLong(epochSecond).putVarint(nanos);
  }

  /** A time of day, which some engines let be negative or longer than a day. */
  public void addTime(long nanos) {
    beginCell(TIME).putLong(nanos);
  }

  /** Replaces the last two cells, a sum and a count, by one that holds their exact quotient. */
  public void foldAverage() {
    int start = offsets[cellCount - 2];
    byte[] parts = Arrays.copyOfRange(bytes.array(), start, bytes.size());
    bytes.truncate(start);
    cellCount -= 2;
    if (parts[0] == NULL) {
      addNull();
    } else {
      beginCell(AVERAGE).putSized(parts);
    }
  }

  public void addCell(Row from, int cell) {
    addOffset(bytes.size());
    bytes.putRaw(
        from.array(), from.getOffset(cell), from.getOffset(cell + 1) - from.getOffset(cell));
  }

  public int getCellCount() {
    return cellCount;
  }

  /** The byte offset of {@code cell}, which is the size of the preceding cells. */
  public int getOffset(int cell) {
    return cell == cellCount ? bytes.size() : offsets[cell];
  }

  public Value get(int cell) {
    return CellDecoder.read(new ByteSource(bytes.array(), offsets[cell]));
  }

  /** Returns an integer cell's value, clamped to the range of a long. */
  public long getLong(int cell) {
    if (bytes.array()[offsets[cell]] == INTEGER) {
      return ByteSource.getLongAt(bytes.array(), offsets[cell] + 1);
    }
    return ((Value.DecimalValue) get(cell)).number.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
  }

  /** The output form of a cell in a column of that kind; null for NULL. */
  public @Nullable String render(int cell, LogicalType kind) {
    return ValueFormatter.readText(new ByteSource(bytes.array(), offsets[cell]), kind);
  }

  public boolean isNull(int cell) {
    return bytes.array()[offsets[cell]] == NULL;
  }

  /**
   * A number of under ten digits and up to six decimals, in millionths; else {@link #NOT_SMALL}.
   */
  public long findMillionths(int cell) {
    byte[] array = bytes.array();
    int offset = offsets[cell];
    int scale = array[offset] == INTEGER ? 0 : array[offset] == FRACTION ? array[++offset] : -1;
    if (scale < 0 || scale >= POWERS_OF_TEN.length) {
      return NOT_SMALL;
    }
    long unscaled = ByteSource.getLongAt(array, offset + 1);
    long bound = SMALL_LIMIT * POWERS_OF_TEN[scale];
    return unscaled > -bound && unscaled < bound
        ? unscaled * POWERS_OF_TEN[POWERS_OF_TEN.length - 1 - scale]
        : NOT_SMALL;
  }

  /** The offset of the UTF-8 of a text cell that is shorter than 128 bytes; otherwise -1. */
  public int findShortText(int cell) {
    byte[] array = bytes.array();
    int offset = offsets[cell];
    return array[offset] == TEXT && array[offset + 1] >= 0 ? offset + 2 : -1;
  }

  /**
   * False only if none of the first {@code count} cells is a text that is empty or starts with
   * {@code firstByte}. It has no branch on the cells, whose types a processor predicts badly.
   */
  public boolean mayHaveEmptyOrPrefixedText(int count, byte firstByte) {
    byte[] array = bytes.array();
    if (array.length - bytes.size() < 2) {
      return true;
    }
    int minMismatch = 1;
    for (int cell = 0; cell < count; cell++) {
      int offset = offsets[cell];
      int textMismatch = Math.min(array[offset + 1] & 0xff, (array[offset + 2] ^ firstByte) & 0xff);
      minMismatch = Math.min(minMismatch, (array[offset] ^ TEXT) | textMismatch);
    }
    return minMismatch == 0;
  }

  /** Whether the cell is an integer that fits a long. */
  public boolean isInteger(int cell) {
    return bytes.array()[offsets[cell]] == INTEGER;
  }

  public boolean isTimestamp(int cell) {
    return bytes.array()[offsets[cell]] == TIMESTAMP;
  }

  public double getDouble(int cell) {
    return Double.longBitsToDouble(openPayload(cell, REAL, DOUBLE).getLong());
  }

  /** Returns a time cell's value in nanoseconds. */
  public long getTime(int cell) {
    return openPayload(cell, TIME, TIME).getLong();
  }

  /** Returns a timestamp cell's epoch second. */
  public long getSeconds(int cell) {
    return openPayload(cell, TIMESTAMP, TIMESTAMP).getLong();
  }

  /** Returns a timestamp cell's nanosecond of the second. */
  public int getNanos(int cell) {
    ByteSource timestamp = openPayload(cell, TIMESTAMP, TIMESTAMP);
    timestamp.skip(Long.BYTES);
    return (int) timestamp.getVarint();
  }

  /** Copies a cell's UTF-8 text or its bytes. */
  public void copyBytes(int cell, ByteSink to) {
    openPayload(cell, TEXT, BINARY).copySized(to);
  }

  public boolean cellEquals(int cell, Row other) {
    return Arrays.equals(
        array(),
        getOffset(cell),
        getOffset(cell + 1),
        other.array(),
        other.getOffset(cell),
        other.getOffset(cell + 1));
  }

  /** The backing array, valid up to {@link #size} and until the next write. */
  public byte[] array() {
    return bytes.array();
  }

  public int size() {
    return bytes.size();
  }

  public byte[] toArray() {
    return bytes.toArray();
  }

  private ByteSource openPayload(int cell, int tag, int otherTag) {
    int actualTag = bytes.array()[offsets[cell]];
    if (actualTag != tag && actualTag != otherTag) {
      throw new InternalErrorException(
          "Internal error: a cell has the tag " + actualTag + ", expected " + tag);
    }
    return new ByteSource(bytes.array(), offsets[cell] + 1);
  }

  private ByteSink beginCell(int tag) {
    addOffset(bytes.size());
    return bytes.putByte(tag);
  }

  private void addOffset(int start) {
    if (cellCount == offsets.length) {
      offsets = Arrays.copyOf(offsets, cellCount * 2);
    }
    offsets[cellCount++] = start;
  }

  /** Adding zero turns -0 into 0, and {@code doubleToLongBits} canonicalizes NaN. */
  private static long toBits(double value) {
    return Double.doubleToLongBits(value + 0.0);
  }
}
