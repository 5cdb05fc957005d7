package io.tieout.connectors.file;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;

/** Decompresses Parquet pages. Not thread-safe. */
final class ParquetCodecs {
  /** Hadoop puts the uncompressed and the compressed length before each block. */
  private static final int BLOCK_HEADER_BYTES = 8;

  private final Map<CompressionCodec, Decompressor> decompressors =
      new EnumMap<>(CompressionCodec.class);

  /** Decompresses {@code input} from {@code offset} on, into exactly {@code size} bytes. */
  byte[] decompress(CompressionCodec codec, byte[] input, int offset, int size) throws IOException {
    int length = input.length - offset;
    if (codec == CompressionCodec.UNCOMPRESSED || size == 0) {
      return offset == 0 && size > 0 ? input : Arrays.copyOfRange(input, offset, offset + size);
    }
    byte[] output = new byte[size];
    int count;
    if (codec == CompressionCodec.GZIP || codec == CompressionCodec.BROTLI) {
      InputStream compressed = new ByteArrayInputStream(input, offset, length);
      try (InputStream stream =
          codec == CompressionCodec.GZIP
              ? new GZIPInputStream(compressed, Math.max(1, length))
              : new BrotliInputStream(compressed)) {
        count = stream.readNBytes(output, 0, size);
      }
    } else {
      Decompressor decompressor =
          decompressors.computeIfAbsent(codec, ParquetCodecs::createDecompressor);
      // Some writers gave their LZ4 pages no headers.
      count =
          (codec == CompressionCodec.LZ4 || codec == CompressionCodec.LZO)
                  && hasHadoopBlocks(input, offset, size)
              ? decompressBlocks(decompressor, input, offset, output)
              : decompressor.decompress(input, offset, length, output, 0, size);
    }
    if (count != size) {
      throw new IOException("a page has " + count + " bytes instead of " + size);
    }
    return output;
  }

  private static Decompressor createDecompressor(CompressionCodec codec) {
    switch (codec) {
      case SNAPPY:
        return new SnappyDecompressor();
      case ZSTD:
        return new ZstdDecompressor();
      case LZO:
        return new LzoDecompressor();
      default:
        return new Lz4Decompressor();
    }
  }

  private static boolean hasHadoopBlocks(byte[] input, int offset, int size) {
    ByteBuffer blocks = ByteBuffer.wrap(input);
    long position = offset;
    long total = 0;
    while (position + BLOCK_HEADER_BYTES <= input.length) {
      total += blocks.getInt((int) position);
      position +=
          BLOCK_HEADER_BYTES
              + Integer.toUnsignedLong(blocks.getInt((int) position + Integer.BYTES));
    }
    return position == input.length && total == size;
  }

  private static int decompressBlocks(
      Decompressor decompressor, byte[] input, int offset, byte[] output) {
    int count = 0;
    for (int position = offset; position < input.length; ) {
      int length = ByteBuffer.wrap(input).getInt(position + Integer.BYTES);
      count +=
          decompressor.decompress(
              input, position + BLOCK_HEADER_BYTES, length, output, count, output.length - count);
      position += BLOCK_HEADER_BYTES + length;
    }
    return count;
  }
}
