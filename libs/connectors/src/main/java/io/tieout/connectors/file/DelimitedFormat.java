package io.tieout.connectors.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.FileOptions;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Delimited text, optionally compressed with gzip. Detects the delimiter unless it is stated. */
final class DelimitedFormat implements FileFormat {
  static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

  private static final int SIGNATURE_BYTES = 10;
  private static final String GZIP_SIGNATURE = "\037\213";

  /** For each binary format, a regular expression for its first bytes. */
  private static final Map<String, String> SIGNATURES =
      Map.of(
          "a ZIP archive", "PK\\x03\\x04",
          "compressed with bzip2", "BZh\\d1AY&SY",
          "compressed with Zstandard", "\\x28\\xb5\\x2f\\xfd",
          "compressed with xz", "\\xfd7zXZ",
          "an xls or encrypted workbook", "\\xd0\\xcf\\x11\\xe0",
          "an Avro file", "Obj\\x01");

  @Override
  public List<String> getExtensions() {
    return List.of(".csv", ".tsv", ".csv.gz", ".tsv.gz");
  }

  @Override
  public FileContent open(DataFile file, ReadOptions options) throws IOException {
    if (file.endsWith(".xls") || file.endsWith(".ods")) {
      throw file.createError("save it as xlsx or CSV.");
    }
    if (ParquetFormat.hasMagicNumber(file)) {
      return new ParquetFormat().open(file, options);
    }
    rejectArchive(file);
    TextInput text = new TextInput(file, options.stated.encoding);
    if (FileFormat.findByExtension(file.name).isEmpty() && startsWithJsonObject(text)) {
      return new JsonLinesTable(file, text, options);
    }
    return new DelimitedTable(file, text, detectLayout(file, text, options.stated), options);
  }

  /** Otherwise the error would ask for an {@code encoding}. */
  private static void rejectArchive(DataFile file) throws IOException {
    String head = new String(file.readBytes(0, SIGNATURE_BYTES), ISO_8859_1);
    if (head.startsWith(GZIP_SIGNATURE) && !file.endsWith(".gz")) {
      throw file.createError("it is compressed with gzip. Add `.gz` to its name.");
    }
    for (Map.Entry<String, String> format : SIGNATURES.entrySet()) {
      if (head.matches("(?s)" + format.getValue() + ".*")) {
        throw file.createError(
            "it is "
                + format.getKey()
                + ", not text. The formats are CSV, TSV and JSON Lines, plain or gzipped, Parquet, and xlsx with that extension.");
      }
    }
  }

  /** Hive and Kinesis Data Firehose give JSON Lines files no extension. */
  private static boolean startsWithJsonObject(TextInput text) throws IOException {
    if (!text.charset.equals(UTF_8)) {
      return false;
    }
    try (InputStream input = text.open()) {
      return new String(input.readNBytes(2), UTF_8).equals("{\"");
    }
  }

  private static FileLayout detectLayout(DataFile file, TextInput text, FileOptions options)
      throws IOException {
    if ((options.delimiter == null || options.delimiter == '|') && isFramed(file, text)) {
      return openText(file, text, TextFormat.ofFramedList(text.charset), options);
    }
    if (options.delimiter != null) {
      return tryDelimiter(file, text, options, options.delimiter);
    }

    List<FileLayout> candidates = new ArrayList<>();
    for (char delimiter : DELIMITERS) {
      FileLayout layout = tryDelimiter(file, text, options, delimiter);
      if (layout.head.declaresDelimiter()) {
        return layout;
      }
      candidates.add(layout);
    }
    if (file.endsWith(".tsv") || file.endsWith(".tsv.gz")) {
      // Another delimiter is used only if there are no tabs and it yields a table.
      FileLayout tabs = candidates.get(DELIMITERS.indexOf('\t'));
      if (tabs.head.getWidth() > 1
          || candidates.stream().noneMatch(layout -> layout.head.isTable())) {
        return tabs;
      }
    }
    return selectLayout(candidates, file);
  }

  private static boolean isFramed(DataFile file, TextInput text) throws IOException {
    try (RecordReader lines =
        new TextRecordReader(file, text, TextFormat.ofFramedList(text.charset).withoutFrame())) {
      return FramedListReader.isFramed(lines);
    } catch (UserErrorException notText) {
      // The scan reports the error, once the delimiter is known.
      return false;
    }
  }

  private static FileLayout tryDelimiter(
      DataFile file, TextInput text, FileOptions options, char delimiter) throws IOException {
    TextFormat format = TextFormat.of(text.charset, options, delimiter);
    FileLayout unspaced = openText(file, text, format, options);
    return unspaced.head.isSpaced() ? openText(file, text, format.withSpaces(), options) : unspaced;
  }

  private static FileLayout openText(
      DataFile file, TextInput text, TextFormat format, FileOptions options) throws IOException {
    return new FileLayout(() -> new TextRecordReader(file, text, format), format, options);
  }

  /** Returns the only layout that yields a table; if none does, the one with the most columns. */
  private static FileLayout selectLayout(List<FileLayout> candidates, DataFile file) {
    List<FileLayout> tables =
        candidates.stream().filter(layout -> layout.head.isTable()).collect(toList());
    if (tables.isEmpty()) {
      return candidates.stream()
          .max(Comparator.comparingInt(layout -> layout.head.getWidth()))
          .orElseThrow();
    }
    for (FileLayout table : tables) {
      if (tables.stream().allMatch(other -> other.equals(table) || rulesOut(table, other, file))) {
        return table;
      }
    }
    throw file.createError(
        tables.get(0).head.getHeader(file).number,
        "and the rows below it can be split in two ways. State the `delimiter`: comma, semicolon, tab or pipe.");
  }

  /**
   * Whether {@code other} only splits this table's cells, as the comma does in {@code 1;Smith,
   * John}: it would skip this header as a title. Or it splits only this table's title and some of
   * its cells.
   */
  private static boolean rulesOut(FileLayout layout, FileLayout other, DataFile file) {
    long lineNumber = layout.head.getHeader(file).number;
    long otherLineNumber = other.head.getHeader(file).number;
    if (lineNumber < otherLineNumber) {
      return other.head.hasTypeContrast()
          ? layout.head.isRectangular() && layout.head.hasTypeContrast()
          : layout.head.isRectangular() || layout.head.hasTypeContrast();
    }
    return lineNumber > otherLineNumber
        && layout.head.isRectangular()
        && !other.head.isRectangular()
        && !other.head.hasTypeContrast();
  }
}
