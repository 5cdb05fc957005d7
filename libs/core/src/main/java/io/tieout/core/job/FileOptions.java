package io.tieout.core.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.cell.CellFormat;
import io.tieout.core.error.UserErrorException;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A dataset's file options. A null option is detected from each file. */
public final class FileOptions {
  public static final FileOptions NONE =
      new FileOptions(null, null, null, null, null, List.of(), List.of(), List.of());

  /** The format of one column, named as in the file. */
  public static final class Format {
    public final SourceText column;
    public final CellFormat format;

    /** The first of the 100 years that a two-digit year can stand for; null if not stated. */
    public final @Nullable Integer century;

    public Format(
        @JsonProperty("column") SourceText column,
        @JsonProperty("format") CellFormat format,
        @JsonProperty("century") @Nullable Integer century) {
      this.century = century;
      this.column = column;
      this.format = format;
    }
  }

  public final @Nullable Character delimiter;
  /** One character, or empty for a file without quoting. */
  public final @Nullable String quote;
  /** The name of a character set. */
  public final @Nullable String encoding;

  public final @Nullable String sheet;
  /** Counted from 1. */
  public final @Nullable Integer headerLine;
  /** Empty unless the file has no header. */
  public final List<String> columnNames;

  public final List<Format> formats;

  /** The cells that are NULL, beside the empty one and {@code \N}. */
  public final List<String> nullValues;

  public FileOptions(
      @JsonProperty("delimiter") @Nullable Character delimiter,
      @JsonProperty("quote") @Nullable String quote,
      @JsonProperty("encoding") @Nullable String encoding,
      @JsonProperty("sheet") @Nullable String sheet,
      @JsonProperty("headerLine") @Nullable Integer headerLine,
      @JsonProperty("columnNames") List<String> columnNames,
      @JsonProperty("formats") List<Format> formats,
      @JsonProperty("nullValues") List<String> nullValues) {
    this.nullValues = List.copyOf(nullValues);
    this.quote = quote;
    this.columnNames = List.copyOf(columnNames);
    this.delimiter = delimiter;
    this.encoding = encoding;
    this.sheet = sheet;
    this.headerLine = headerLine;
    this.formats = List.copyOf(formats);
  }

  /** Parses a map of the file fields of a dataset, in YAML or JSON. */
  public static FileOptions parse(String fields) {
    List<UserErrorException> errors = new ArrayList<>();
    FileOptions options =
        FileOptionsParser.parse(
            YamlField.ofRoot(new YamlDocument(fields).compose(), errors)
                .asSection(FileOptionsParser.FIELDS));
    if (!errors.isEmpty()) {
      throw new UserErrorException(String.valueOf(errors.get(0).getMessage()));
    }
    return options;
  }

  public boolean hasAnyOption() {
    return delimiter != null
        || quote != null
        || !columnNames.isEmpty()
        || encoding != null
        || sheet != null
        || headerLine != null
        || !formats.isEmpty()
        || !nullValues.isEmpty();
  }

  /** These options for a joined file, whose header has a line of its own. */
  public FileOptions withoutHeaderLine() {
    return new FileOptions(delimiter, quote, encoding, sheet, null, List.of(), formats, nullValues);
  }
}
