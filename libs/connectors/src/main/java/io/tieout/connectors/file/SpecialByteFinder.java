package io.tieout.connectors.file;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Steps through the bytes of a buffer that can end a cell: a delimiter, a quote, or a control
 * character up to CR. It classifies 64 bytes at a time with word arithmetic, which leaves one
 * branch for each block instead of one for each byte.
 */
final class SpecialByteFinder {
  /** The buffer must have this many bytes after the last special one that is asked for. */
  static final int BLOCK_BYTES = 64;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  /** Adding this to seven bits sets the eighth unless they are at most CR. */
  private static final long ABOVE_CONTROLS = (0x7f - '\r') * LOW_BITS;

  /** Multiplying by this gathers the high bits of a word's bytes in its top byte. */
  private static final long GATHER = 0x0002040810204081L;

  private final long delimiters;
  private final long quotes;
  private byte[] buffer = {};
  private int blockStart;

  /** A bit for each special byte of the block that has not been returned. */
  private long pending;

  /** The end of the last block with a byte outside ASCII. */
  private int nonAsciiEnd;

  SpecialByteFinder(byte delimiter, byte quote) {
    this.delimiters = (delimiter & 0xffL) * LOW_BITS;
    this.quotes = (quote & 0xffL) * LOW_BITS;
  }

  /** Restarts at the first byte of {@code newBuffer}. */
  void reset(byte[] newBuffer) {
    buffer = newBuffer;
    blockStart = -BLOCK_BYTES;
    pending = 0;
    nonAsciiEnd = 0;
  }

  /** The index of the next special byte, which must exist. */
  int next() {
    long bits = pending;
    while (bits == 0) {
      bits = classifyNextBlock();
    }
    pending = bits & (bits - 1);
    return blockStart + Long.numberOfTrailingZeros(bits);
  }

  /** False only if the bytes from {@code index} up to the last special one are ASCII. */
  boolean mayHaveNonAscii(int index) {
    return index < nonAsciiEnd;
  }

  private long classifyNextBlock() {
    blockStart += BLOCK_BYTES;
    long bits = 0;
    long union = 0;
    for (int offset = 0; offset < BLOCK_BYTES; offset += Long.BYTES) {
      long word = (long) WORDS.get(buffer, blockStart + offset);
      union |= word;
      long ordinary =
          markNonZero(word ^ delimiters)
              & markNonZero(word ^ quotes)
              & (((word & ~HIGH_BITS) + ABOVE_CONTROLS) | word);
      bits |= ((~ordinary & HIGH_BITS) * GATHER) >>> 56 << offset;
    }
    if ((union & HIGH_BITS) != 0) {
      nonAsciiEnd = blockStart + BLOCK_BYTES;
    }
    return bits;
  }

  /** Sets the high bit of each byte that is not zero. */
  private static long markNonZero(long word) {
    return ((word & ~HIGH_BITS) + ~HIGH_BITS) | word;
  }
}
