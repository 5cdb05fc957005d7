package io.tieout.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.core.error.UserErrorException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A text file, plain or gzipped, as UTF-8 without a byte-order mark. */
public final class TextInput {
  private static final int BUFFER_SIZE = 1 << 16;

  private final DataFile file;
  public final Charset charset;

  /** The size of the byte-order mark. */
  final int startOffset;

  /** The charset is what the byte-order mark says, else {@code encoding}, else UTF-8. */
  public TextInput(DataFile file, @Nullable String encoding) throws IOException {
    this.file = file;
    try (BOMInputStream bytes =
        new BOMInputStream(
            openDecompressed(),
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE,
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE)) {
      this.startOffset = bytes.hasBOM() ? bytes.getBOM().length() : 0;
      this.charset =
          Charset.forName(
              bytes.hasBOM()
                  ? bytes.getBOMCharsetName()
                  : encoding != null ? encoding : UTF_8.name());
    }
  }

  /** Whether the file's bytes are the text's, so that it can be entered at an offset. */
  public boolean isSeekable() {
    return charset.equals(UTF_8) && !file.endsWith(".gz");
  }

  /**
   * Text that is not in another charset throws {@link CharacterCodingException}; UTF-8 is
   * unchecked.
   */
  public InputStream open() throws IOException {
    InputStream bytes = openDecompressed();
    return new BOMInputStream(
        charset.equals(UTF_8)
            ? bytes
            : new ReaderInputStream(
                new InputStreamReader(bytes, charset.newDecoder()), UTF_8, BUFFER_SIZE));
  }

  /** The decoder reads ahead of its consumer, so the file is rescanned for the line number. */
  public UserErrorException createEncodingError() throws IOException {
    long line = 1;
    try (Reader lenient = new BufferedReader(new InputStreamReader(openDecompressed(), charset))) {
      for (int c = lenient.read(); c >= 0 && c != '\ufffd'; c = lenient.read()) {
        line += c == '\n' ? 1 : 0;
      }
    }
    return file.createEncodingError(line, charset);
  }

  /** GZIPInputStream would end silently at a later member whose header is truncated or corrupt. */
  private InputStream openDecompressed() throws IOException {
    InputStream raw = file.openAt(0);
    try {
      return file.endsWith(".gz")
          ? new GzipCompressorInputStream(new BufferedInputStream(raw, BUFFER_SIZE), true)
          : raw;
    } catch (IOException e) {
      raw.close();
      throw e;
    }
  }
}
