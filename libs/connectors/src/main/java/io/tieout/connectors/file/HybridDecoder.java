package io.tieout.connectors.file;

import java.nio.ByteBuffer;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/**
 * Decodes Parquet's mix of repeated and bit-packed integers, which holds levels and dictionary
 * indexes. Unlike the library's decoder, it passes over a run without visiting its values.
 */
final class HybridDecoder {
  private static final int GROUP_VALUES = 8;

  private final ByteBuffer input;
  private final int bitWidth;
  private final BytePacker packer;
  private final int[] group = new int[GROUP_VALUES];
  private final byte[] packed = new byte[Integer.SIZE];
  private final ByteBuffer packedView = ByteBuffer.wrap(packed);

  /** The next index into {@link #group}. */
  private int groupIndex = GROUP_VALUES;

  private int repeatedValue;
  private long repeatCount;

  /** The groups of the current bit-packed run that are not yet unpacked. */
  private long groupCount;

  HybridDecoder(ByteBuffer input, int bitWidth) {
    if (bitWidth < 0 || bitWidth > Integer.SIZE) {
      throw new IllegalArgumentException("a page has the bit width " + bitWidth);
    }
    this.input = input;
    this.bitWidth = bitWidth;
    this.packer = Packer.LITTLE_ENDIAN.newBytePacker(bitWidth);
  }

  static HybridDecoder ofZeros() {
    HybridDecoder zeros = new HybridDecoder(ByteBuffer.allocate(0), 0);
    zeros.repeatCount = Long.MAX_VALUE;
    return zeros;
  }

  int next() {
    while (repeatCount == 0 && groupIndex == GROUP_VALUES) {
      refill();
    }
    if (repeatCount > 0) {
      repeatCount--;
      return repeatedValue;
    }
    return group[groupIndex++];
  }

  /** Passes over {@code count} values, and returns how many of them equal {@code counted}. */
  int skipCounting(int count, int counted) {
    int matchCount = 0;
    for (int remaining = count; remaining > 0; ) {
      int repeated = (int) Math.min(repeatCount, remaining);
      repeatCount -= repeated;
      remaining -= Math.max(1, repeated);
      matchCount +=
          repeated > 0 ? (repeatedValue == counted ? repeated : 0) : (next() == counted ? 1 : 0);
    }
    return matchCount;
  }

  void skip(int count) {
    for (int remaining = count; remaining > 0; ) {
      int groups =
          groupIndex == GROUP_VALUES ? (int) Math.min(groupCount, remaining / GROUP_VALUES) : 0;
      input.position(input.position() + groups * bitWidth);
      groupCount -= groups;
      remaining -= groups * GROUP_VALUES;
      int singles = (int) Math.min(remaining, Math.max(1, repeatCount));
      skipCounting(singles, 0);
      remaining -= singles;
    }
  }

  private void refill() {
    if (groupCount == 0) {
      long header = readVarint();
      if ((header & 1) == 1) {
        groupCount = header >>> 1;
        return;
      }
      repeatCount = header >>> 1;
      repeatedValue = 0;
      for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
        repeatedValue |= (input.get() & 0xff) << shift;
      }
      return;
    }
    // A writer may leave out the padding of the last group, but not all of it.
    input.get(packed, 0, Math.min(bitWidth, Math.max(1, input.remaining())));
    packer.unpack8Values(packedView, 0, group, 0);
    groupCount--;
    groupIndex = 0;
  }

  private long readVarint() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = input.get();
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
