package io.tieout.core.equality;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tieout.core.cell.CellSyntax;
import io.tieout.core.cell.PlainCellParser;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.util.Arrays;

/**
 * Parses a file's cells as {@link TextParser} does, the plain ones without decoding them. Not
 * thread-safe.
 */
public final class CellConverter {
  /** A decimal of at most this many digits is the shortest form of its nearest float. */
  private static final int DOUBLE_DIGITS = 15;

  private static final int REAL_DIGITS = 6;

  private static final byte[] TRUE = "true".getBytes(UTF_8);
  private static final byte[] FALSE = "false".getBytes(UTF_8);

  private final PlainCellParser parser = new PlainCellParser();
  private final CellSyntax syntax;
  private final LogicalType kind;
  private final char decimalMark;
  private final int maxDigits;

  public CellConverter(CellSyntax syntax, LogicalType kind) {
    this.syntax = syntax;
    this.kind = kind;
    this.decimalMark = syntax.format.getDecimalMark();
    this.maxDigits =
        kind == LogicalType.DOUBLE
            ? DOUBLE_DIGITS
            : kind == LogicalType.REAL ? REAL_DIGITS : Integer.MAX_VALUE;
  }

  /** Adds the value of the text {@code cell} to {@code output}. The type must not be a float. */
  public void convert(Row raw, int cell, Row output) {
    if (!tryConvert(raw, cell, output)) {
      TextParser.parse(requireNonNull(raw.render(cell, LogicalType.TEXT)), syntax, kind)
          .addTo(output);
    }
  }

  /** Adds a plain cell's value, a float as the decimal that it stands for; else returns false. */
  boolean tryConvert(Row raw, int cell, Row output) {
    int from = raw.findShortText(cell);
    if (from < 0) {
      return false;
    }
    byte[] bytes = raw.array();
    int to = raw.getOffset(cell + 1);
    if (kind.isNumber()) {
      boolean isPlain =
          parser.parseDecimal(bytes, from, to, decimalMark) && parser.getDigitCount() <= maxDigits;
      if (isPlain) {
        output.addDecimal(parser.getUnscaled(), parser.getScale());
      }
      return isPlain;
    }
    if (kind.isDateTime() && parser.parseTimestamp(bytes, from, to)) {
      output.addTimestamp(parser.getEpochSecond(), parser.getNanos());
      return true;
    }
    int truth = kind == LogicalType.BOOLEAN ? parseBoolean(bytes, from, to) : -1;
    if (truth >= 0) {
      output.addInteger(truth);
    }
    return truth >= 0;
  }

  /** Returns 1, 0, or -1 for any other spelling than the shortest or the lower-case one. */
  private static int parseBoolean(byte[] bytes, int from, int to) {
    if (to - from == 1) {
      return bytes[from] == 't' || bytes[from] == '1'
          ? 1
          : bytes[from] == 'f' || bytes[from] == '0' ? 0 : -1;
    }
    if (Arrays.equals(bytes, from, to, TRUE, 0, TRUE.length)) {
      return 1;
    }
    return Arrays.equals(bytes, from, to, FALSE, 0, FALSE.length) ? 0 : -1;
  }
}
