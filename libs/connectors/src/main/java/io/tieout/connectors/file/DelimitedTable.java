package io.tieout.connectors.file;

import static java.util.Objects.requireNonNull;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.error.UserErrorException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.input.BoundedInputStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Delimited text, whose parts can be read concurrently if it is plain UTF-8. */
final class DelimitedTable extends RecordTable {
  private static final Map<Character, String> DELIMITER_NAMES =
      Map.of(',', "comma", ';', "semicolon", '\t', "tab", '|', "pipe");

  private final TextInput text;
  private final TextFormat format;
  private final @Nullable QuotingCheck quoting;
  private @Nullable RecordBoundaries boundaries;

  DelimitedTable(DataFile file, TextInput text, FileLayout layout, ReadOptions options) {
    super(file, layout, options);
    this.text = text;
    this.format = requireNonNull(layout.textFormat);
    this.quoting =
        stated.quote != null
            ? null
            : new QuotingCheck(file, text, format, layout.head.getHeader(file));
  }

  @Override
  public boolean isSplittable() {
    return text.isSeekable() && !format.framed;
  }

  @Override
  public List<InferredSetting> listInferred(String label) {
    List<InferredSetting> settings = new ArrayList<>();
    if (stated.encoding == null || !Charset.forName(stated.encoding).equals(text.charset)) {
      settings.add(
          new InferredSetting(label, "encoding", text.charset.name().toLowerCase(Locale.ROOT)));
    }
    if (stated.delimiter == null) {
      settings.add(
          new InferredSetting(
              label, "delimiter", requireNonNull(DELIMITER_NAMES.get(format.delimiter))));
    }
    if (format.framed) {
      settings.add(new InferredSetting(label, "layout", "framed list"));
    }
    settings.addAll(super.listInferred(label));
    return settings;
  }

  @Override
  void readRecords(long from, long to, RecordVisitor visitor) throws IOException {
    if (!isSplittable() || (from == 0 && to >= file.size)) {
      super.readRecords(from, to, visitor);
      return;
    }
    try {
      long start = Math.max(text.startOffset, getBoundaries().findBoundary(from));
      InputStream part =
          new BoundedInputStream(file.openAt(start), getBoundaries().findBoundary(to) - start);
      visitRecords(
          new CsvTokenizer(file, part, format, start, from == 0 ? 1 : header.line + 1), visitor);
    } catch (UserErrorException e) {
      // Only a scan from the start finds the first error, and knows its line.
      super.readRecords(0, file.size, record -> true);
      throw e;
    }
  }

  /** Visits the data rows in {@code records}, which are copies of whole records of this file. */
  void readCopiedRecords(ByteSink records, RecordVisitor visitor) throws IOException {
    InputStream input = new ByteArrayInputStream(records.array(), 0, records.size());
    visitRecords(new CsvTokenizer(file, input, format, 0, header.line + 1), visitor);
  }

  @Override
  void checkMultilineRecord(RecordBuffer record) throws IOException {
    if (quoting != null) {
      quoting.checkRecord(record);
    }
  }

  private synchronized RecordBoundaries getBoundaries() throws IOException {
    if (boundaries == null) {
      try (CsvTokenizer head = new CsvTokenizer(file, text.open(), format, text.startOffset, 1)) {
        RecordBuffer record = head.next();
        while (record != null && (record.line < header.line || !head.isAfterLineFeed())) {
          record = head.next();
        }
        boundaries = new RecordBoundaries(file, format, head.getOffset());
      }
    }
    return boundaries;
  }
}
