package io.tieout.core.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** A reusable, growable byte buffer. {@link ByteSource} reads what it writes. */
public final class ByteSink {
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

  private static final int MAX_LONG_DIGITS = 19;
  private static final int SHORT_COPY_BYTES = 2 * Long.BYTES;

  private byte[] bytes = new byte[256];
  private int size;

  public ByteSink putByte(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
    return this;
  }

  public ByteSink putShort(int value) {
    reserve(Short.BYTES);
    bytes[size++] = (byte) (value >> 8);
    bytes[size++] = (byte) value;
    return this;
  }

  public ByteSink putInt(int value) {
    reserve(Integer.BYTES);
    setInt(size, value);
    size += Integer.BYTES;
    return this;
  }

  /** Overwrites what {@link #putInt} wrote at an offset. */
  public void setInt(int offset, int value) {
    INTS.set(bytes, offset, value);
  }

  public ByteSink putLong(long value) {
    reserve(Long.BYTES);
    LONGS.set(bytes, size, value);
    size += Long.BYTES;
    return this;
  }

  /** Writes 7 bits per byte, so that a small non-negative {@code value} is short. */
  public ByteSink putVarint(long value) {
    reserve(10);
    long remaining = value;
    while ((remaining & ~0x7fL) != 0) {
      bytes[size++] = (byte) (remaining | 0x80);
      remaining >>>= 7;
    }
    bytes[size++] = (byte) remaining;
    return this;
  }

  public ByteSink putRaw(byte[] from, int offset, int length) {
    reserve(length);
    if (length <= SHORT_COPY_BYTES
        && offset <= from.length - SHORT_COPY_BYTES
        && size <= bytes.length - SHORT_COPY_BYTES) {
      // Copying two words, with whatever follows the value, takes no call and no branch on the
      // length.
      long first = (long) LONGS.get(from, offset);
      long second = (long) LONGS.get(from, offset + Long.BYTES);
      LONGS.set(bytes, size, first);
      LONGS.set(bytes, size + Long.BYTES, second);
    } else {
      System.arraycopy(from, offset, bytes, size, length);
    }
    size += length;
    return this;
  }

  public ByteSink putRaw(byte[] from) {
    return putRaw(from, 0, from.length);
  }

  public ByteSink putText(String text) {
    return putRaw(text.getBytes(UTF_8));
  }

  /** Writes the absolute value in decimal, zero-padded to {@code minDigits} digits. */
  public ByteSink putDigits(long number, int minDigits) {
    // Computed on the negative value, since Long.MIN_VALUE cannot be negated.
    long remaining = number < 0 ? number : -number;
    int digits = 1;
    for (long power = -10; digits < MAX_LONG_DIGITS && remaining <= power; power *= 10) {
      digits++;
    }
    int length = Math.max(digits, minDigits);
    reserve(length);
    for (int index = size + length - 1; index >= size; index--, remaining /= 10) {
      bytes[index] = (byte) ('0' - remaining % 10);
    }
    size += length;
    return this;
  }

  /** Writes {@code length} as a varint, then the bytes. */
  public ByteSink putSized(byte[] from, int offset, int length) {
    return putVarint(length).putRaw(from, offset, length);
  }

  public ByteSink putSized(byte[] from) {
    return putSized(from, 0, from.length);
  }

  /** Writes a list of strings, any of which may be null. */
  public ByteSink putStrings(List<String> values) {
    putVarint(values.size());
    for (String value : values) {
      putByte(value == null ? 0 : 1);
      if (value != null) {
        putSized(value.getBytes(UTF_8));
      }
    }
    return this;
  }

  /** The backing array, valid up to {@link #size} and until the next write. */
  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** The bytes from an offset on, as UTF-8. */
  public String readText(int offset) {
    return new String(bytes, offset, size - offset, UTF_8);
  }

  private void reserve(int byteCount) {
    if (byteCount > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, byteCount), size + size / 2));
    }
  }
}
