package io.tieout.core.cell;

import static java.util.stream.Collectors.toSet;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Parses localized dates. */
final class DateFormatParser {
  private static final int MIN_LENGTH = "1/1/22".length();
  private static final String TIME = "(?:(?:,? +|T)(?<time>\\d.*))?";
  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\d\\d?)([./-]) ?(\\d\\d?)\\2 ?(\\d{4})" + TIME);
  /** With points, every field has two digits, so that a version such as 1.2.10 is not a date. */
  private static final Pattern SHORT_YEAR =
      Pattern.compile(
          "(?=\\d\\d\\.\\d\\d\\.|\\d\\d?[/-])(\\d\\d?)([./-])(\\d\\d?)\\2(\\d\\d)" + TIME);

  private static final Pattern[] UNAMBIGUOUS = {
    Pattern.compile("(?<year>\\d{4})([./-])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)" + TIME),
    Pattern.compile("(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)" + TIME),
    Pattern.compile("(?<day>\\d\\d?)[ -](?<month>[A-Za-z]{3,9})[ -](?<year>\\d{4}|\\d\\d)" + TIME),
    Pattern.compile("(?<month>[A-Za-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})" + TIME)
  };
  private static final Set<String> MONTH_PREFIXES =
      Stream.of(Month.values()).map(month -> month.name().substring(0, 3)).collect(toSet());
  private static final Pattern TWELVE_HOURS =
      Pattern.compile("(0?[1-9]|1[0-2])(:[\\d:.]+)[ \u202f]?([AaPp])[Mm]");

  private DateFormatParser() {}

  static @Nullable String normalize(String text, CellFormat order, int century) {
    if (text.length() < MIN_LENGTH || isIso(text) || !mayBeDate(text)) {
      return text;
    }
    Matcher match = YEAR_LAST.matcher(text);
    if (match.matches() || match.usePattern(SHORT_YEAR).matches()) {
      if (order == CellFormat.YEAR_FIRST) {
        return match.group(1).length() == 2 && match.group(4).length() == 2
            ? toIso(match.group(1), match.group(3), match.group(4), match, century)
            : null;
      }
      boolean dayFirst = order == CellFormat.DAY_FIRST;
      return toIso(
          match.group(4),
          match.group(dayFirst ? 3 : 1),
          match.group(dayFirst ? 1 : 3),
          match,
          century);
    }
    for (Pattern form : UNAMBIGUOUS) {
      if (match.usePattern(form).matches()) {
        String iso =
            toIso(match.group("year"), match.group("month"), match.group("day"), match, century);
        return iso == null ? text : iso;
      }
    }
    return text;
  }

  private static boolean isIso(String text) {
    return text.length() >= "2022-01-31".length()
        && text.charAt(4) == '-'
        && text.charAt(7) == '-'
        && Character.isDigit(text.charAt(9))
        && Character.toUpperCase(text.charAt(text.length() - 1)) != 'M';
  }

  /** A fast check that avoids the regular expressions for most non-dates. */
  private static boolean mayBeDate(String text) {
    int start = skipDigits(text, 0);
    if (start == 0) {
      return MONTH_PREFIXES.contains(text.substring(0, 3).toUpperCase(Locale.ROOT));
    }
    boolean number = start == text.length() || skipDigits(text, start + 1) == text.length();
    return start == "20220131".length() || (start <= 4 && !number);
  }

  private static int skipDigits(String text, int from) {
    int end = from;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end;
  }

  private static @Nullable String toIso(
      String year, String month, String day, Matcher match, int century) {
    int written = Integer.parseInt(year);
    int fullYear = year.length() > 2 ? written : century + Math.floorMod(written - century, 100);
    String time = match.group("time");
    try {
      return LocalDate.of(fullYear, parseMonth(month), Integer.parseInt(day))
          + (time == null ? "" : "T" + to24HourTime(time));
    } catch (DateTimeException invalidDate) {
      return null;
    }
  }

  /** Returns 0 if {@code text} is not a number or an English month name. */
  private static int parseMonth(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Integer.parseInt(text);
    }
    for (Month month : Month.values()) {
      if (month.name().startsWith(text.toUpperCase(Locale.ROOT))) {
        return month.getValue();
      }
    }
    return 0;
  }

  private static String to24HourTime(String time) {
    Matcher match = TWELVE_HOURS.matcher(time);
    if (!match.matches()) {
      return time;
    }
    int hour = Integer.parseInt(match.group(1)) % 12;
    return (match.group(3).equalsIgnoreCase("p") ? hour + 12 : hour) + match.group(2);
  }
}
