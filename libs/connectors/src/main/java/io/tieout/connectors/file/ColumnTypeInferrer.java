package io.tieout.connectors.file;

import io.tieout.core.cell.CellFormat;
import io.tieout.core.cell.CellSyntax;
import io.tieout.core.cell.CurrencySigns;
import io.tieout.core.cell.FileColumn;
import io.tieout.core.cell.InferenceScope;
import io.tieout.core.cell.InferredFormat;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.cell.PlainCellParser;
import io.tieout.core.equality.TextParser;
import io.tieout.core.job.FileOptions;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Infers a column's value formats and SQL type from all of its cells. Not thread-safe. */
final class ColumnTypeInferrer {
  private static final int LONG_DIGITS = 18;
  private static final int MAX_DIGITS = 1000;
  private static final int YEAR_DIGITS = 4;
  private static final Pattern POINT_BEFORE_THOUSANDS =
      Pattern.compile(" *[-+]?[1-9]\\d{0,2}\\.\\d{3} *");

  final String name;
  private final String table;
  private final FileOptions.@Nullable Format stated;
  private final CellFormatSelector numbers;
  private final CellFormatSelector dates;
  private final PlainCellParser plain = new PlainCellParser();
  private boolean empty = true;
  private boolean allNumbers;
  private boolean allTimestamps;
  private boolean allBooleans;
  private boolean allMidnight = true;

  /** Whether a cell is a code such as 01234 or +4930, which a numeric type would alter. */
  private boolean hasCodes;

  private boolean hasLocalDates;
  private boolean hasShortYears;

  /** The sign that all numbers so far have, which is empty for none; null before the first. */
  private @Nullable String currency;

  private boolean hasMixedCurrencies;

  /** The first cell like 1.234, which SQL would cast to a fraction, with its line. */
  private @Nullable String ambiguousCell;

  private int integerDigits = 1;
  private int scale;

  ColumnTypeInferrer(String name, String table, FileOptions.@Nullable Format stated) {
    CellFormat format = stated == null ? null : stated.format;
    boolean statesNumber = format != null && format.isNumber();
    boolean statesDate = format != null && format.isDate();
    int century =
        stated == null || stated.century == null ? CellSyntax.DEFAULT_CENTURY : stated.century;
    this.name = name;
    this.table = table;
    this.stated = stated;
    this.numbers =
        new CellFormatSelector(
            CellFormat.DECIMAL_POINT,
            CellFormat.DECIMAL_COMMA,
            statesDate ? null : format,
            century);
    this.dates =
        new CellFormatSelector(
            CellFormat.DAY_FIRST, CellFormat.MONTH_FIRST, statesNumber ? null : format, century);
    this.allBooleans = format == null;
    this.allNumbers = format == null || statesNumber;
    this.allTimestamps = format == null || statesDate;
  }

  /** The cell must not be NULL. */
  void observeCell(DataFile file, RecordBuffer record, int index) {
    if (empty || !observePlainCell(record.bytes, record.starts[index], record.ends[index])) {
      empty = false;
      String cell = record.getCell(index);
      if (record.storedNumbers.get(index)
          && cell.indexOf('.') >= 0
          && !numbers.observeFirstFormat()) {
        throw file.createError(
            record.line,
            "holds `" + name + "` as a number, to which decimal_comma does not apply.");
      }
      observeText(
          cell,
          () -> "line " + record.line + (file.name.equals(table) ? "" : " of `" + file.name + "`"));
    }
  }

  /** Adds what {@code later} observed in the cells that follow this one's. */
  void merge(ColumnTypeInferrer later) {
    numbers.merge(later.numbers);
    dates.merge(later.dates);
    empty &= later.empty;
    allNumbers &= later.allNumbers;
    allTimestamps &= later.allTimestamps;
    allBooleans &= later.allBooleans;
    allMidnight &= later.allMidnight;
    hasCodes |= later.hasCodes;
    hasLocalDates |= later.hasLocalDates;
    hasShortYears |= later.hasShortYears;
    hasMixedCurrencies |= later.hasMixedCurrencies;
    if (later.currency != null) {
      observeCurrency(later.currency);
    }
    ambiguousCell = ambiguousCell != null ? ambiguousCell : later.ambiguousCell;
    integerDigits = Math.max(integerDigits, later.integerDigits);
    scale = Math.max(scale, later.scale);
  }

  /** Whether an error message may quote a line number. */
  boolean quotesLine() {
    return numbers.isAmbiguous() || dates.isAmbiguous() || findAmbiguousText() != null;
  }

  /** Whether the column is read as {@code sample}, which must not be ambiguous, implies. */
  boolean agreesWith(ColumnTypeInferrer sample) {
    return !quotesLine()
        && inferType() == sample.inferType()
        && isAllNumbers() == sample.isAllNumbers()
        && isAllTimestamps() == sample.isAllTimestamps()
        && numbers.selectsSameFormat(sample.numbers)
        && dates.selectsSameFormat(sample.dates)
        && formatInferred().equals(sample.formatInferred());
  }

  FileColumn toFileColumn(String version, InferenceScope scope) {
    boolean lacksCentury =
        scope.requiresCentury && hasShortYears && (stated == null || stated.century == null);
    return new FileColumn(
        name,
        version,
        true,
        numbers.inferFormat(name, table, getCurrency(), false),
        numbers.inferFormat(name, table, getCurrency(), true),
        lacksCentury ? createCenturyError() : dates.inferFormat(name, table, "", false),
        lacksCentury ? LogicalType.TEXT : inferType());
  }

  /** The formats that the cells implied, other than the canonical ones. */
  List<InferredSetting> listInferred() {
    String value = formatInferred();
    return value.isEmpty()
        ? List.of()
        : List.of(new InferredSetting(table, "formats." + name, value));
  }

  private String formatInferred() {
    List<String> values = new ArrayList<>();
    if (stated == null && numbers.findOnlyFormat() == CellFormat.DECIMAL_COMMA) {
      values.add(CellFormat.DECIMAL_COMMA.getConfigName());
    }
    CellFormat dateOrder = dates.findOnlyFormat();
    if (stated == null && dateOrder != null && hasLocalDates) {
      values.add(dateOrder.getConfigName());
    }
    if (hasShortYears && (stated == null || stated.century == null)) {
      values.add("years from " + CellSyntax.DEFAULT_CENTURY);
    }
    if (!getCurrency().isEmpty()) {
      values.add("without " + getCurrency());
    }
    return String.join(" ", values);
  }

  boolean isAllNumbers() {
    return allNumbers && !empty && !hasMixedCurrencies;
  }

  boolean isAllTimestamps() {
    return allTimestamps && !empty;
  }

  boolean isStatedText() {
    return stated != null && stated.format == CellFormat.TEXT;
  }

  /** A cell of a text column that SQL would parse as a fraction, although it may not be one. */
  @Nullable String findAmbiguousText() {
    return inferType() == LogicalType.TEXT && numbers.mayBeSecond() ? ambiguousCell : null;
  }

  String getDecimalType() {
    // A cell read before the format was determined may have three more integer digits.
    return "numeric(" + (integerDigits + scale + 3) + ", " + scale + ")";
  }

  /** The fast path: a common cell that cannot exclude a format. Returns false for any other. */
  private boolean observePlainCell(byte[] bytes, int from, int to) {
    if (bytes[from] > 0 && Character.isLetter(bytes[from])) {
      return !allNumbers && !allTimestamps && !allBooleans;
    }
    CellFormat format = numbers.findOnlyFormat();
    if (!allTimestamps
        && plain.parseDecimal(bytes, from, to, format == null ? '.' : format.getDecimalMark())) {
      if (format == null && plain.getScale() > 0) {
        return false;
      }
      observeCurrency("");
      allBooleans = false;
      hasCodes |= bytes[from] == '0' && to - from > 1;
      observeDigits(plain.getDigitCount() - plain.getScale(), plain.getScale());
      return true;
    }
    if (!plain.parseTimestamp(bytes, from, to)) {
      return false;
    }
    allNumbers = false;
    allBooleans = false;
    allMidnight &= plain.isMidnight();
    return true;
  }

  private void observeText(String cell, Supplier<String> location) {
    String sign = CurrencySigns.findSign(cell);
    String number =
        numbers.observeCell(sign.isEmpty() ? cell : CurrencySigns.removeSign(cell), location);
    BigDecimal value =
        number == null ? null : TextParser.parse(number, LogicalType.DECIMAL).toDecimal();
    if (value != null) {
      observeCurrency(sign);
      hasCodes |= cell.charAt(0) == '+' || (cell.charAt(0) == '0' && cell.length() > 1);
      // 1,234 counts as having scale 3 until the format is known.
      observeDigits(
          value.precision() - value.scale(),
          numbers.isAmbiguous() ? Math.max(3, value.scale()) : value.scale());
    }
    allNumbers &= value != null;
    if (ambiguousCell == null
        && numbers.mayBeSecond()
        && cell.indexOf('.') > 0
        && POINT_BEFORE_THOUSANDS.matcher(cell).matches()) {
      ambiguousCell = "`" + cell + "` on " + location.get();
    }
    observeDate(cell, dates.observeCell(cell, location));
    allBooleans = allBooleans && (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false"));
  }

  private void observeDate(String cell, @Nullable String canonical) {
    if (canonical != null && !canonical.equals(cell.strip()) && !isStatedText()) {
      hasLocalDates = true;
      hasShortYears |= !cell.contains(canonical.substring(0, YEAR_DIGITS));
    }
    Value value =
        allTimestamps && canonical != null
            ? TextParser.parse(canonical, LogicalType.TIMESTAMP)
            : Value.NULL;
    allTimestamps = value instanceof Value.TimestampValue;
    allMidnight &=
        allTimestamps
            && ((Value.TimestampValue) value).utc.toLocalTime().equals(LocalTime.MIDNIGHT);
  }

  private void observeDigits(int cellIntegerDigits, int cellScale) {
    integerDigits = Math.max(integerDigits, cellIntegerDigits);
    scale = Math.max(scale, cellScale);
  }

  private void observeCurrency(String sign) {
    hasMixedCurrencies |= currency != null && !currency.equals(sign);
    currency = sign;
  }

  private String getCurrency() {
    return currency == null || hasMixedCurrencies || isStatedText() ? "" : currency;
  }

  private InferredFormat createCenturyError() {
    return InferredFormat.ofError(
        String.format(
            "The column `%1$s` of `%2$s` has two-digit years, and a load does not guess their century. State it with the order of the fields, as in `formats: {%1$s: {format: day_first, century: 2000}}`.",
            name, table));
  }

  private LogicalType inferType() {
    boolean keepsValues = !hasCodes || scale > 0 || stated != null;
    if (isAllNumbers()
        && numbers.isDetermined()
        && keepsValues
        && integerDigits + scale <= MAX_DIGITS) {
      return scale == 0 && integerDigits <= LONG_DIGITS ? LogicalType.INTEGER : LogicalType.DECIMAL;
    }
    if (isAllTimestamps() && dates.isDetermined()) {
      return allMidnight ? LogicalType.DATE : LogicalType.TIMESTAMP;
    }
    return allBooleans && !empty ? LogicalType.BOOLEAN : LogicalType.TEXT;
  }
}
