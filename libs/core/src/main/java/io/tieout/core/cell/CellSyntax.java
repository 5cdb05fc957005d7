package io.tieout.core.cell;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.checkerframework.checker.nullness.qual.Nullable;

/** How the cells of one column are written. */
public final class CellSyntax {
  /** A two-digit year is in the 100 years from this one, unless the job states another. */
  public static final int DEFAULT_CENTURY = 1950;

  public static final CellSyntax STANDARD = new CellSyntax(CellFormat.TEXT, "", DEFAULT_CENTURY);

  public final CellFormat format;

  /** The sign that every number of the column has; empty for none. */
  public final String currency;

  /** The first of the 100 years that a two-digit year can stand for. */
  public final int century;

  public CellSyntax(
      @JsonProperty("format") CellFormat format,
      @JsonProperty("currency") String currency,
      @JsonProperty("century") int century) {
    this.format = format;
    this.currency = currency;
    this.century = century;
  }

  /**
   * Returns {@code cell} in canonical form ({@code 1.234,5} becomes {@code 1234.5}), or null if it
   * is invalid in this syntax. Other values, such as NaN, are returned unchanged.
   */
  public @Nullable String normalize(String cell) {
    String text =
        !currency.isEmpty() && CurrencySigns.findSign(cell).equals(currency)
            ? CurrencySigns.removeSign(cell)
            : cell;
    switch (format) {
      case DECIMAL_POINT:
      case DECIMAL_COMMA:
        return NumberFormatParser.normalize(text.strip(), format.getDecimalMark());
      case TEXT:
        return text;
      default:
        return DateFormatParser.normalize(text.strip(), format, century);
    }
  }
}
