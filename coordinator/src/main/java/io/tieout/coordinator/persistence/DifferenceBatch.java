package io.tieout.coordinator.persistence;

import net.jpountz.lz4.LZ4CompressorWithLength;
import net.jpountz.lz4.LZ4DecompressorWithLength;
import net.jpountz.lz4.LZ4Factory;

/** Consecutive differences of one attempt, as a row of the state database holds them. */
public final class DifferenceBatch {
  /** The native library would need a temporary directory with execute permission. */
  private static final LZ4Factory LZ4 = LZ4Factory.fastestJavaInstance();

  /** The 1-based number of the batch's last difference. */
  final long lastNumber;

  public final int count;
  final byte[] compressedLines;
  final byte[] terms;
  final byte[] identities;

  DifferenceBatch(long lastNumber, int count, byte[] lines, byte[] terms, byte[] identities) {
    this.lastNumber = lastNumber;
    this.count = count;
    this.compressedLines = compress(lines);
    this.terms = terms;
    this.identities = identities;
  }

  static byte[] compress(byte[] bytes) {
    return new LZ4CompressorWithLength(LZ4.fastCompressor()).compress(bytes);
  }

  /** The JSON Lines, each ending in a line feed. */
  public static byte[] decompress(byte[] compressedLines) {
    return new LZ4DecompressorWithLength(LZ4.safeDecompressor()).decompress(compressedLines);
  }
}
