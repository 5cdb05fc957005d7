package io.tieout.core.cell;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.value.LogicalType;

/** The inferred formats and type of a file's column. */
public final class FileColumn {
  /** The column's name in its file; empty for an expression. */
  public final String name;

  /** Identifies the state of the files at the time of inference. */
  public final String version;

  /** Whether the file stores untyped cells, which cannot tell NULL from empty text. */
  public final boolean hasCells;

  public final InferredFormat numbers;

  /** Like {@link #numbers}, but a format that gives fractions does not fit. */
  public final InferredFormat integers;

  public final InferredFormat dates;

  /** The cells' type in SQL: the type that every cell parses as, else text. */
  public final LogicalType sqlType;

  public FileColumn(
      @JsonProperty("name") String name,
      @JsonProperty("version") String version,
      @JsonProperty("hasCells") boolean hasCells,
      @JsonProperty("numbers") InferredFormat numbers,
      @JsonProperty("integers") InferredFormat integers,
      @JsonProperty("dates") InferredFormat dates,
      @JsonProperty("inSql") LogicalType sqlType) {
    this.name = name;
    this.version = version;
    this.hasCells = hasCells;
    this.numbers = numbers;
    this.integers = integers;
    this.dates = dates;
    this.sqlType = sqlType;
  }

  /** For the result of a SQL expression, or for a column of a format that has types. */
  public static FileColumn ofStandard(String version, boolean hasCells) {
    return of("", version, hasCells, InferredFormat.STANDARD);
  }

  /** For cells whose formats were not inferred. */
  public static FileColumn ofUnscanned(String name, String version) {
    return of(name, version, true, InferredFormat.UNKNOWN);
  }

  private static FileColumn of(
      String name, String version, boolean hasCells, InferredFormat format) {
    return new FileColumn(name, version, hasCells, format, format, format, LogicalType.TEXT);
  }

  /** Returns the syntax for parsing cells as {@code kind}. Throws if it is ambiguous. */
  public CellSyntax getSyntaxFor(LogicalType kind) {
    InferredFormat numeric = kind == LogicalType.INTEGER ? integers : numbers;
    return (kind.isNumber() ? numeric : kind.isDateTime() ? dates : InferredFormat.STANDARD)
        .requireSyntax();
  }

  public boolean isUnscanned() {
    return numbers.isUnknown();
  }
}
