package io.tieout.connectors.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;

/** Apache Parquet. The library's decoders are used without its Hadoop layer. */
final class ParquetFormat implements FileFormat {
  private static final String MAGIC = "PAR1";
  private static final String ENCRYPTED_MAGIC = "PARE";

  /** The footer's length, and the magic number. */
  private static final int TAIL_BYTES = 8;

  private static final int MAX_FOOTER_BYTES = 64 << 20;

  @Override
  public List<String> getExtensions() {
    return List.of(".parquet", ".parq", ".pq");
  }

  /** Hive and Impala give their files no extension. */
  static boolean hasMagicNumber(DataFile file) throws IOException {
    String magic = readMagic(file, 0);
    return List.of(MAGIC, ENCRYPTED_MAGIC).contains(magic)
        && file.size > TAIL_BYTES
        && readMagic(file, file.size - magic.length()).equals(magic);
  }

  @Override
  public FileContent open(DataFile file, ReadOptions options) throws IOException {
    if (!hasMagicNumber(file)) {
      throw file.createError("it is truncated, or not a Parquet file.");
    }
    if (!readMagic(file, 0).equals(MAGIC)) {
      throw file.createError("it is encrypted.");
    }
    int length =
        ByteBuffer.wrap(file.readBytes(file.size - TAIL_BYTES, Integer.BYTES))
            .order(ByteOrder.LITTLE_ENDIAN)
            .getInt();
    if (length < 0 || length > Math.min(MAX_FOOTER_BYTES, file.size - TAIL_BYTES)) {
      throw file.createError(
          "its footer is corrupt, or over the limit of " + (MAX_FOOTER_BYTES >> 20) + " MB.");
    }
    FileMetaData metadata =
        Util.readFileMetaData(
            new ByteArrayInputStream(file.readBytes(file.size - TAIL_BYTES - length, length)));
    if (metadata.isSetEncryption_algorithm()) {
      throw file.createError("it is encrypted.");
    }
    return new ParquetTable(file, metadata, options.isOneOfSeveral);
  }

  private static String readMagic(DataFile file, long offset) throws IOException {
    return new String(file.readBytes(offset, MAGIC.length()), US_ASCII);
  }
}
