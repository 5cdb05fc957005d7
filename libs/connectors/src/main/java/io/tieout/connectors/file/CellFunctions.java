package io.tieout.connectors.file;

import io.tieout.core.cell.CellFormat;
import io.tieout.core.cell.CellSyntax;
import io.tieout.core.equality.TextParser;
import io.tieout.core.value.LogicalType;
import java.math.BigDecimal;
import java.sql.SQLException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** User-defined functions for H2, which requires them to be public. */
public final class CellFunctions {
  private CellFunctions() {}

  /** Parses a cell of a text column as an operand of {@code sum}. */
  public static @Nullable BigDecimal parseNumber(
      @Nullable String cell, String format, String currency, String column) throws SQLException {
    if (cell == null) {
      return null;
    }
    BigDecimal number =
        TextParser.parse(
                cell,
                new CellSyntax(CellFormat.valueOf(format), currency, CellSyntax.DEFAULT_CENTURY),
                LogicalType.DECIMAL)
            .toDecimal();
    if (number == null) {
      throw new SQLException("`" + cell + "` in `" + column + "` is not a number.", "22018");
    }
    return number;
  }
}
