package io.tieout.connectors.file;

import io.tieout.core.error.UserErrorException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.Charset;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import org.apache.commons.io.function.IOFunction;

/** One version of a file in a {@link FileStore}. */
public abstract class DataFile {
  /** Relative to the store's root. */
  public final String name;

  public final long size;

  /** Equal on every extractor, as long as the file is unchanged. */
  public final String version;

  /** Delimited text, unless another format claims the extension. */
  final FileFormat format;

  protected DataFile(String name, long size, String version) {
    this.name = name;
    this.size = size;
    this.version = version;
    this.format = FileFormat.findByExtension(name).orElseGet(DelimitedFormat::new);
  }

  public abstract SeekableByteChannel openChannel() throws IOException;

  /**
   * For a library that reads only local files. The path may be deleted once {@code opener} returns.
   */
  public abstract <T> T withLocalPath(IOFunction<Path, T> opener) throws IOException;

  /** Throws unless all that was read so far is of this version. */
  public abstract void requireUnchanged();

  /** Whether a read at another offset costs about as much as a sequential one. */
  boolean hasFastSeeks() {
    return false;
  }

  /** Reads from {@code offset} to the end. */
  public InputStream openAt(long offset) throws IOException {
    return Channels.newInputStream(openChannel().position(offset));
  }

  /** Returns fewer than {@code length} bytes only at the end. */
  public byte[] readBytes(long offset, int length) throws IOException {
    try (InputStream input = openAt(offset)) {
      return input.readNBytes(length);
    }
  }

  public boolean endsWith(String extension) {
    return name.toLowerCase(Locale.ROOT).endsWith(extension);
  }

  public UserErrorException createError(String problem) {
    return new UserErrorException("Cannot read `" + name + "`: " + problem);
  }

  public UserErrorException createError(long line, String problem) {
    return createError("line " + line + " " + problem);
  }

  public UserErrorException createError(IOException cause) {
    if (cause instanceof NoSuchFileException) {
      return createError("it was removed during the run.");
    }
    if (cause instanceof AccessDeniedException) {
      return createError("permission denied.");
    }
    String reason = Objects.requireNonNullElse(cause.getMessage(), "unexpected end of file");
    return createError(
        "it is corrupt, truncated or not in the format of its extension (" + reason + ").");
  }

  public UserErrorException createCellLimitError(long line) {
    return createError(
        line, "has more than " + RecordReader.MAX_COLUMNS + " cells, which is the limit.");
  }

  public UserErrorException createEncodingError(long line, Charset charset) {
    return createError(
        line,
        "is not "
            + charset.name()
            + " text. State the file's `encoding`, such as windows-1252 or utf-16.");
  }

  public UserErrorException createChangedError() {
    return createError("it changed during the run. Run again once it is complete.");
  }
}
