package io.tieout.core.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads what a {@link ByteSink} wrote. */
public final class ByteSource {
  private final byte[] bytes;
  private int position;

  public ByteSource(byte[] bytes) {
    this(bytes, 0);
  }

  public ByteSource(byte[] bytes, int position) {
    this.bytes = bytes;
    this.position = position;
  }

  /** The big-endian number in the eight bytes at an offset. */
  public static long getLongAt(byte[] bytes, int offset) {
    return (long) ByteSink.LONGS.get(bytes, offset);
  }

  public boolean hasMore() {
    return position < bytes.length;
  }

  public int getPosition() {
    return position;
  }

  public int peek() {
    return bytes[position];
  }

  public int getByte() {
    return bytes[position++];
  }

  public long getLong() {
    position += Long.BYTES;
    return getLongAt(bytes, position - Long.BYTES);
  }

  public long getVarint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public byte[] getSized() {
    int length = (int) getVarint();
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }

  /** Copies the next length-prefixed value to {@code to}. */
  public void copySized(ByteSink to) {
    int length = (int) getVarint();
    to.putRaw(bytes, position, length);
    position += length;
  }

  /** The length of the common prefix of the remaining bytes; -1 if they are equal. */
  public int findMismatch(ByteSource other) {
    return Arrays.mismatch(
        bytes, position, bytes.length, other.bytes, other.position, other.bytes.length);
  }

  public void skip(int length) {
    position += length;
  }

  /** Reads what {@link ByteSink#putStrings} wrote. */
  public List<String> getStrings() {
    List<String> values = new ArrayList<>();
    for (long remaining = getVarint(); remaining > 0; remaining--) {
      values.add(getByte() == 0 ? null : new String(getSized(), UTF_8));
    }
    return values;
  }
}
