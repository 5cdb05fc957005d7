package io.tieout.core.equality;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.core.cell.CellSyntax;
import io.tieout.core.cell.PlainCellParser;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Parses text as the type of the column that it is compared with. */
public final class TextParser {
  /** The length limits prevent the expansion of a value such as 1e999999999. */
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,9999}(\\.\\d{0,9999})?|\\.\\d{1,9999})([eE][+-]?\\d{1,4})?");

  private static final String TIME = "(\\d{1,3}):([0-5]\\d)(?::([0-5]\\d)(?:[.,](\\d{1,9})0*)?)?";
  private static final Pattern SIGNED_TIME = Pattern.compile("(-)?" + TIME);
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "([+-]?\\d{4,7})-(\\d\\d)-(\\d\\d)(?:[Tt ]"
              + TIME
              + " ?([Zz]|UTC|[+-]\\d\\d(?::?\\d\\d){0,2})?)?");
  private static final Pattern HEX = Pattern.compile("\\\\x\\p{XDigit}*");
  private static final Pattern UUID_DIGITS =
      Pattern.compile(
          "\\{?(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})\\}?");

  private TextParser() {}

  /** Returns {@code text} parsed as {@code kind}, or as a text value if it is invalid. */
  public static Value parse(String text, LogicalType kind) {
    Value parsed = null;
    if (kind.isNumber()) {
      parsed = parseNumber(text.strip(), kind);
    } else if (kind.isDateTime()) {
      parsed = parseTimestamp(text.strip());
    } else if (kind == LogicalType.TIME) {
      parsed = parseTime(text.strip());
    } else if (kind == LogicalType.BOOLEAN) {
      parsed = parseBoolean(text.strip());
    } else if (kind == LogicalType.UUID) {
      parsed = parseUuid(text.strip());
    } else if (kind == LogicalType.BINARY) {
      parsed = new Value.BinaryValue(text.getBytes(UTF_8));
    }
    return parsed == null ? new Value.TextValue(text) : parsed;
  }

  /** Parses a file's {@code cell} in the {@code syntax} of its column. */
  public static Value parse(String cell, CellSyntax syntax, LogicalType kind) {
    if (kind == LogicalType.BINARY && HEX.matcher(cell).matches() && cell.length() % 2 == 0) {
      return new Value.BinaryValue(parseHex(cell.substring(2)));
    }
    String standard = syntax.normalize(cell);
    return standard == null ? new Value.TextValue(cell) : parse(standard, kind);
  }

  private static @Nullable Value parseNumber(String text, LogicalType kind) {
    if (!isSimpleDecimal(text) && !NUMBER.matcher(text).matches()) {
      return parseNonFinite(text);
    }
    BigDecimal exact = new BigDecimal(text);
    if (!kind.isFloat()) {
      return new Value.DecimalValue(exact);
    }
    double nearest = kind == LogicalType.REAL ? Float.parseFloat(text) : Double.parseDouble(text);
    boolean outOfRange = Double.isInfinite(nearest) || (nearest == 0 && exact.signum() != 0);
    return outOfRange
        ? new Value.DecimalValue(exact)
        : new Value.FloatValue(nearest, kind == LogicalType.REAL);
  }

  /** A fast path that avoids the regular expression. */
  private static boolean isSimpleDecimal(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return new PlainCellParser().parseDecimal(bytes, 0, bytes.length, '.');
  }

  public static byte[] parseHex(String digits) {
    byte[] bytes = new byte[digits.length() / 2];
    for (int index = 0; index < bytes.length; index++) {
      bytes[index] = (byte) Integer.parseInt(digits, 2 * index, 2 * index + 2, 16);
    }
    return bytes;
  }

  private static @Nullable Value parseNonFinite(String text) {
    switch (text.toLowerCase(Locale.ROOT)) {
      case "nan":
        return new Value.FloatValue(Double.NaN, false);
      case "infinity":
      case "+infinity":
      case "inf":
        return new Value.FloatValue(Double.POSITIVE_INFINITY, false);
      case "-infinity":
      case "-inf":
        return new Value.FloatValue(Double.NEGATIVE_INFINITY, false);
      default:
        return null;
    }
  }

  private static @Nullable Value parseBoolean(String text) {
    switch (text.toLowerCase(Locale.ROOT)) {
      case "true":
      case "t":
      case "1":
        return new Value.DecimalValue(BigDecimal.ONE);
      case "false":
      case "f":
      case "0":
        return new Value.DecimalValue(BigDecimal.ZERO);
      default:
        return null;
    }
  }

  private static @Nullable Value parseTimestamp(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    PlainCellParser plain = new PlainCellParser();
    if (plain.parseTimestamp(bytes, 0, bytes.length)) {
      return new Value.TimestampValue(
          LocalDateTime.ofEpochSecond(plain.getEpochSecond(), plain.getNanos(), ZoneOffset.UTC));
    }
    Matcher match = TIMESTAMP.matcher(text);
    if (!match.matches()) {
      return null;
    }
    long nanos = match.group(4) == null ? 0 : parseNanos(match, 4);
    if (nanos > TimeUnit.DAYS.toNanos(1)) {
      return null;
    }
    String zone = match.group(8);
    try {
      LocalDate date =
          LocalDate.of(
              Integer.parseInt(match.group(1)),
              Integer.parseInt(match.group(2)),
              Integer.parseInt(match.group(3)));
      int offset =
          zone == null || Character.isLetter(zone.charAt(0))
              ? 0
              : ZoneOffset.of(zone).getTotalSeconds();
      return new Value.TimestampValue(date.atStartOfDay().plusNanos(nanos).minusSeconds(offset));
    } catch (DateTimeException invalidDate) {
      // A zero date is a distinct value that, like any date, equals its midnight.
      String date = text.substring(0, match.end(3));
      String time = nanos == 0 ? "" : "T" + new Value.TimeValue(nanos).render(LogicalType.TIME);
      return zone == null ? new Value.TextValue(date + time) : null;
    }
  }

  private static @Nullable Value parseTime(String text) {
    Matcher match = SIGNED_TIME.matcher(text);
    return match.matches()
        ? new Value.TimeValue((match.group(1) == null ? 1 : -1) * parseNanos(match, 2))
        : null;
  }

  private static long parseNanos(Matcher match, int hourGroup) {
    long minutes =
        Long.parseLong(match.group(hourGroup)) * 60 + Long.parseLong(match.group(hourGroup + 1));
    String seconds = match.group(hourGroup + 2);
    String fraction = match.group(hourGroup + 3);
    return TimeUnit.SECONDS.toNanos(minutes * 60 + (seconds == null ? 0 : Long.parseLong(seconds)))
        + (fraction == null ? 0 : Long.parseLong((fraction + "00000000").substring(0, 9)));
  }

  private static @Nullable Value parseUuid(String text) {
    Matcher match = UUID_DIGITS.matcher(text);
    return match.matches()
        ? new Value.TextValue(match.replaceFirst("$1-$2-$3-$4-$5").toLowerCase(Locale.ROOT))
        : null;
  }
}
