package io.tieout.core.cell;

import java.util.Locale;

/** The format of the values in a file's column. */
public enum CellFormat {
  DECIMAL_POINT,
  DECIMAL_COMMA,
  DAY_FIRST,
  MONTH_FIRST,
  /** Matters only for a two-digit year, as in {@code 22-01-31}. It is never inferred. */
  YEAR_FIRST,
  /** Only canonical formats are parsed, and the column's SQL type is text. */
  TEXT;

  public boolean isNumber() {
    return this == DECIMAL_POINT || this == DECIMAL_COMMA;
  }

  public boolean isDate() {
    return !isNumber() && this != TEXT;
  }

  public char getDecimalMark() {
    return this == DECIMAL_COMMA ? ',' : '.';
  }

  /** The name in a job file. */
  public String getConfigName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
