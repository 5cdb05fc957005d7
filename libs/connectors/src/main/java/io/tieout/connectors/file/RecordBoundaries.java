package io.tieout.connectors.file;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Finds where the records of a seekable text file start, so that its parts can be read
 * concurrently. A line feed ends a record unless it is inside quotes, which is usually disproved by
 * the next quote: one that closes a cell has a delimiter or a terminator after it.
 */
final class RecordBoundaries {
  private final DataFile file;
  private final TextFormat format;

  /** Offsets, with the boundary that each has. */
  private final ConcurrentNavigableMap<Long, Long> boundaries = new ConcurrentSkipListMap<>();

  /** {@code firstBoundary} is where the record after the table's first line starts. */
  RecordBoundaries(DataFile file, TextFormat format, long firstBoundary) {
    this.file = file;
    this.format = format;
    boundaries.put(firstBoundary, firstBoundary);
  }

  /** The first record start from {@code offset} on that follows a line feed, or the file's size. */
  long findBoundary(long offset) throws IOException {
    if (offset == 0 || offset >= file.size) {
      return Math.min(offset, file.size);
    }
    Map.Entry<Long, Long> earlier = boundaries.floorEntry(offset);
    if (earlier == null || earlier.getValue() >= offset) {
      return earlier == null ? boundaries.firstKey() : earlier.getValue();
    }
    long boundary;
    try (Window window = new Window(file.openAt(offset - 1), offset - 1)) {
      window.skipPast((byte) '\n', Long.MAX_VALUE);
      boundary = window.getOffset();
      if (mayBeInsideQuotes(window)) {
        boundary = parseUpTo(earlier.getValue(), offset);
      }
    }
    boundaries.put(offset, boundary);
    return boundary;
  }

  private boolean mayBeInsideQuotes(Window window) throws IOException {
    long maxOffset = window.getOffset() + CsvTokenizer.MAX_CELL_BYTES + 1;
    while (format.quote != TextFormat.NO_QUOTE && window.skipPast(format.quote, maxOffset)) {
      int next = window.read();
      if (next != format.quote) {
        return next <= ' ' || next >= 0x80 || next == format.delimiter;
      }
    }
    return false;
  }

  private long parseUpTo(long start, long offset) throws IOException {
    try (CsvTokenizer records = new CsvTokenizer(file, file.openAt(start), format, start, 1)) {
      while (records.next() != null) {
        if (records.getOffset() >= offset && records.isAfterLineFeed()) {
          return records.getOffset();
        }
      }
      return file.size;
    }
  }

  /** A buffered stream that knows its offset in the file. */
  private static final class Window implements Closeable {
    private final InputStream input;
    private final byte[] buffer = new byte[1 << 16];
    private long bufferOffset;
    private int position;
    private int limit;

    Window(InputStream input, long offset) {
      this.input = input;
      this.bufferOffset = offset;
    }

    long getOffset() {
      return bufferOffset + position;
    }

    /** Returns -1 at the end. */
    int read() throws IOException {
      return fill() ? buffer[position++] & 0xff : -1;
    }

    /** Returns false if there is no {@code target} up to about {@code maxOffset}. */
    boolean skipPast(byte target, long maxOffset) throws IOException {
      while (getOffset() <= maxOffset && fill()) {
        for (int index = position; index < limit; index++) {
          if (buffer[index] == target) {
            position = index + 1;
            return true;
          }
        }
        position = limit;
      }
      return false;
    }

    @Override
    public void close() throws IOException {
      input.close();
    }

    private boolean fill() throws IOException {
      if (position == limit) {
        bufferOffset += limit;
        position = 0;
        limit = input.readNBytes(buffer, 0, buffer.length);
      }
      return position < limit;
    }
  }
}
