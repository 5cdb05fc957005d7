package io.tieout.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.core.error.UserErrorException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.BitSet;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Splits UTF-8 into records and cells as RFC 4180 describes, with any line terminator. It works on
 * bytes, so that a cell is hashed without becoming a string and a file can be entered at an offset.
 */
final class CsvTokenizer implements RecordReader {
  /** A character takes at most three bytes. */
  static final int MAX_CELL_BYTES = 3 * MAX_CELL_CHARS;

  private static final int MAX_RECORD_BYTES = 64 << 20;
  private static final int INITIAL_BUFFER_BYTES = 64 << 10;
  private static final String QUOTE_ADVICE = " If quote characters are data, state `quote: none`.";
  private static final int PADDING = SpecialByteFinder.BLOCK_BYTES;
  private static final int INCOMPLETE = -1;

  private final DataFile file;
  private final InputStream input;
  private final byte[] delimiter;
  private final byte quote;
  private final SpecialByteFinder specials;
  private final boolean spaced;
  private final RecordBuffer record = new RecordBuffer();

  /** The cells of the current record that contain a doubled quote. */
  private final BitSet escapedCells = new BitSet();

  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private final CharBuffer decoded = CharBuffer.allocate(1024);

  /** A line feed follows the data, and ends every search. */
  private byte[] buffer = new byte[INITIAL_BUFFER_BYTES + PADDING];

  private int position;
  private int limit;
  private long bufferOffset;
  private boolean isAtEnd;
  private boolean terminated;

  /** {@code input} starts at a record, which is at {@code offset} and {@code firstLine}. */
  CsvTokenizer(DataFile file, InputStream input, TextFormat format, long offset, long firstLine) {
    this.bufferOffset = offset;
    this.file = file;
    this.input = input;
    this.delimiter = String.valueOf(format.delimiter).getBytes(UTF_8);
    this.quote = format.quote;
    this.spaced = format.spaced;
    this.specials = new SpecialByteFinder(delimiter[0], quote);
    record.line = firstLine;
  }

  @Override
  public @Nullable RecordBuffer next() throws IOException {
    record.line += record.lineCount;
    record.lineCount = 0;
    int end = INCOMPLETE;
    while (position == limit || (end = parseRecord()) == INCOMPLETE) {
      if (isAtEnd) {
        return null;
      }
      refill();
    }
    record.bytes = buffer;
    if (specials.mayHaveNonAscii(position)) {
      requireUtf8(end);
    }
    if (!escapedCells.isEmpty()) {
      escapedCells.stream().forEach(this::unescape);
    }
    if (end - position > MAX_CELL_CHARS) {
      requireShortCells();
    }
    record.offset = getOffset();
    record.byteCount = end - position;
    position = end;
    return record;
  }

  @Override
  public boolean isTerminated() {
    return terminated;
  }

  /** The offset of the end of the last record. */
  long getOffset() {
    return bufferOffset + position;
  }

  /** Whether the last record ended with a line feed. */
  boolean isAfterLineFeed() {
    return position > 0 && buffer[position - 1] == '\n';
  }

  @Override
  public void close() throws IOException {
    input.close();
  }

  /** Returns the index after the record's terminator, unless the buffer ends before that. */
  private int parseRecord() {
    byte[] bytes = buffer;
    byte separator = delimiter[0];
    boolean isSimple = delimiter.length == 1 && !spaced;
    escapedCells.clear();
    record.lineCount = 1;
    int start = position;
    for (int cell = 0; cell < MAX_COLUMNS; cell++) {
      int index = specials.next();
      record.starts[cell] = start;
      record.ends[cell] = index;
      if (bytes[index] == separator && isSimple) {
        start = index + 1;
        continue;
      }
      index =
          index == start && bytes[index] == quote
              ? parseQuotedCell(cell)
              : parseUnquotedCell(cell, index);
      if (index == INCOMPLETE) {
        return INCOMPLETE;
      }
      if (bytes[index] != separator) {
        record.cellCount = cell + 1;
        return skipTerminator(index);
      }
      start = index + delimiter.length;
      start += spaced && bytes[start] == ' ' ? 1 : 0;
    }
    throw file.createCellLimitError(record.line);
  }

  /** Returns the index of the delimiter or terminator after the cell. */
  private int parseUnquotedCell(int cell, int firstSpecial) {
    int index = firstSpecial;
    while (!isCellEnd(index)) {
      index = specials.next();
    }
    record.ends[cell] = index;
    return index;
  }

  private boolean isCellEnd(int index) {
    byte next = buffer[index];
    if (next == delimiter[0]) {
      return delimiter.length == 1
          || Arrays.equals(buffer, index, index + delimiter.length, delimiter, 0, delimiter.length);
    }
    return next == '\n' || next == '\r';
  }

  /** Returns the index of the delimiter or terminator after the cell. */
  private int parseQuotedCell(int cell) {
    int start = ++record.starts[cell];
    while (true) {
      int index = specials.next();
      if (index - start > MAX_CELL_BYTES) {
        throw createCellSizeError();
      }
      if (index >= limit) {
        if (isAtEnd) {
          throw file.createError(record.line, "opens a quote that is never closed." + QUOTE_ADVICE);
        }
        return INCOMPLETE;
      }
      if (buffer[index] == '\n') {
        record.lineCount++;
      } else if (buffer[index] == quote && buffer[index + 1] == quote) {
        escapedCells.set(cell);
        specials.next();
      } else if (buffer[index] == quote) {
        record.ends[cell] = index;
        return skipAfterQuote(index + 1);
      }
    }
  }

  private int skipAfterQuote(int from) {
    int index = from;
    while (!isCellEnd(index) && (buffer[index] == ' ' || buffer[index] == '\t')) {
      index++;
    }
    if (isCellEnd(index)) {
      for (int special = -1; special < index; ) {
        special = specials.next();
      }
      return index;
    }
    if (index + delimiter.length > limit && !isAtEnd) {
      return INCOMPLETE;
    }
    throw file.createError(
        record.line,
        "opens a quote that is not closed, or has one inside quotes that is not doubled."
            + QUOTE_ADVICE);
  }

  private int skipTerminator(int index) {
    terminated = index < limit;
    boolean isReturn = buffer[index] == '\r';
    if (!isAtEnd && index + (isReturn ? 1 : 0) >= limit) {
      return INCOMPLETE;
    }
    return Math.min(limit, (isReturn && buffer[index + 1] == '\n' ? specials.next() : index) + 1);
  }

  private void refill() throws IOException {
    int pending = limit - position;
    int capacity = buffer.length - PADDING;
    if (pending > MAX_RECORD_BYTES) {
      throw file.createError(
          record.line, "is over the limit of " + (MAX_RECORD_BYTES >> 20) + " MB.");
    }
    byte[] next =
        pending > capacity / 2
            ? new byte[pending + Math.max(pending / 2, capacity / 2) + 1 + PADDING]
            : buffer;
    System.arraycopy(buffer, position, next, 0, pending);
    buffer = next;
    bufferOffset += position;
    position = 0;
    int requested = buffer.length - PADDING - pending;
    int count = input.readNBytes(buffer, pending, requested);
    limit = pending + count;
    isAtEnd = count < requested;
    buffer[limit] = '\n';
    specials.reset(buffer);
  }

  private void unescape(int cell) {
    int end = record.starts[cell];
    for (int index = end; index < record.ends[cell]; ) {
      byte next = buffer[index];
      buffer[end++] = next;
      index += next == quote ? 2 : 1;
    }
    record.ends[cell] = end;
  }

  private void requireUtf8(int end) {
    ByteBuffer bytes = ByteBuffer.wrap(buffer, position, end - position);
    decoder.reset();
    while (bytes.hasRemaining()) {
      if (decoder.decode(bytes, decoded.clear(), true).isError()) {
        throw file.createEncodingError(record.line, UTF_8);
      }
    }
  }

  private void requireShortCells() {
    for (int cell = 0; cell < record.cellCount; cell++) {
      if (record.getCell(cell).length() > MAX_CELL_CHARS) {
        throw createCellSizeError();
      }
    }
  }

  private UserErrorException createCellSizeError() {
    return file.createError(
        record.line,
        "opens a quote that is never closed, or has a cell over the limit of "
            + MAX_CELL_CHARS
            + " characters.");
  }
}
