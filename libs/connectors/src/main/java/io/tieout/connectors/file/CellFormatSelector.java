package io.tieout.connectors.file;

import static java.util.Objects.requireNonNull;

import io.tieout.core.cell.CellFormat;
import io.tieout.core.cell.CellSyntax;
import io.tieout.core.cell.InferredFormat;
import java.util.function.Supplier;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Selects which of two formats fits a whole column. A cell that fits neither, such as {@code n/a},
 * excludes neither: it is a difference under both.
 */
final class CellFormatSelector {
  private final CellSyntax first;
  private final CellSyntax second;
  private final boolean isExplicit;
  private boolean firstFits = true;
  private boolean secondFits = true;
  private @Nullable String ambiguity;

  /** Whether an ambiguous cell is a fraction in that format. */
  private boolean firstGivesFraction;

  private boolean secondGivesFraction;

  /**
   * {@code stated} is null unless the job states the column's format as one of this kind, or text.
   */
  CellFormatSelector(
      CellFormat first, CellFormat second, @Nullable CellFormat stated, int century) {
    boolean statesAnother = stated != null && stated != second;
    this.first =
        new CellSyntax(
            statesAnother && stated != CellFormat.TEXT ? requireNonNull(stated) : first,
            "",
            century);
    this.second = new CellSyntax(second, "", century);
    this.isExplicit = stated != null;
    if (isExplicit) {
      firstFits = stated == this.first.format;
      secondFits = stated == second;
    }
  }

  /**
   * Returns the canonical form of {@code cell} in a format that is still a candidate, or null.
   * {@code location} describes the cell's line.
   */
  @Nullable String observeCell(String cell, Supplier<String> location) {
    String asFirst = firstFits ? first.normalize(cell) : null;
    if (asFirst != null && !secondFits) {
      return asFirst;
    }
    String asSecond = secondFits ? second.normalize(cell) : null;
    if (isExplicit || (asSecond != null && !firstFits)) {
      return asSecond;
    }
    if (asFirst != null && asSecond != null) {
      if (!asFirst.equals(asSecond)) {
        firstGivesFraction |= isFraction(asFirst);
        secondGivesFraction |= isFraction(asSecond);
        ambiguity =
            ambiguity != null
                ? ambiguity
                : "`"
                    + cell
                    + "` on "
                    + location.get()
                    + " could be "
                    + asFirst
                    + " or "
                    + asSecond;
      }
    } else if ((firstFits || secondFits)
        && (first.normalize(cell) != null || second.normalize(cell) != null)) {
      firstFits = asFirst != null;
      secondFits = asSecond != null;
    }
    return asFirst != null ? asFirst : asSecond;
  }

  /** Adds what {@code later} observed in the cells that follow this one's. */
  void merge(CellFormatSelector later) {
    firstFits &= later.firstFits;
    secondFits &= later.secondFits;
    firstGivesFraction |= later.firstGivesFraction;
    secondGivesFraction |= later.secondGivesFraction;
    ambiguity = ambiguity != null ? ambiguity : later.ambiguity;
  }

  /**
   * Records a cell known to be in the first format. Returns false if the job specifies the second.
   */
  boolean observeFirstFormat() {
    if (isExplicit && secondFits) {
      return false;
    }
    secondFits = false;
    return true;
  }

  /** Whether both give the same format, given that neither is ambiguous. */
  boolean selectsSameFormat(CellFormatSelector other) {
    return firstFits == other.firstFits && (firstFits || secondFits == other.secondFits);
  }

  boolean mayBeSecond() {
    return secondFits;
  }

  /** The one format that fits; null if both or neither do. */
  @Nullable CellFormat findOnlyFormat() {
    return firstFits == secondFits ? null : firstFits ? first.format : second.format;
  }

  boolean isAmbiguous() {
    return firstFits && secondFits && ambiguity != null;
  }

  /** Whether every parsable cell has a single interpretation. */
  boolean isDetermined() {
    return (firstFits || secondFits) && !isAmbiguous();
  }

  /**
   * With {@code isInteger}, a format that gives fractions does not fit where the other gives none.
   */
  InferredFormat inferFormat(String column, String table, String currency, boolean isInteger) {
    boolean isDecidedByFractions =
        isAmbiguous() && isInteger && firstGivesFraction != secondGivesFraction;
    if (isAmbiguous() && !isDecidedByFractions) {
      return InferredFormat.ofError(
          String.format(
              "The column `%1$s` of `%2$s` is ambiguous: %3$s. In the job's dataset, state `formats: {%1$s: %4$s}` or `formats: {%1$s: %5$s}`.",
              column,
              table,
              ambiguity,
              first.format.getConfigName(),
              second.format.getConfigName()));
    }
    boolean isFirst = isDecidedByFractions ? secondGivesFraction : firstFits;
    CellFormat format = isFirst ? first.format : secondFits ? second.format : CellFormat.TEXT;
    return new InferredFormat(new CellSyntax(format, currency, first.century), null);
  }

  private static boolean isFraction(String canonical) {
    return canonical.indexOf('.') >= 0 && !canonical.matches(".*\\.0*");
  }
}
