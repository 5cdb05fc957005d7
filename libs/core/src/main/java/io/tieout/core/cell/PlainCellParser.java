package io.tieout.core.cell;

import java.time.LocalDate;
import java.util.stream.IntStream;

/**
 * Parses the commonest forms of numbers and times straight from UTF-8, without allocating. A cell
 * that it declines may still be valid. Not thread-safe.
 */
public final class PlainCellParser {
  private static final int MAX_DIGITS = 18;
  private static final int DATE_LENGTH = "2022-01-31".length();
  private static final int TIMESTAMP_LENGTH = "2022-01-31 13:05:09".length();
  private static final int NANO_DIGITS = 9;
  private static final int SECONDS_PER_DAY = 86_400;

  private static final int FIRST_TABULATED_MONTH = 1970 * 12;

  /** The starts of the months of a century. */
  private static final long[] MONTH_STARTS =
      IntStream.range(0, 1200)
          .mapToLong(index -> computeMonthStart(FIRST_TABULATED_MONTH + index))
          .toArray();

  private long unscaled;
  private int scale;
  private int digitCount;
  private long epochSecond;
  private int nanos;

  /** Accepts up to 18 digits, with an optional minus sign, and {@code mark} between two of them. */
  public boolean parseDecimal(byte[] bytes, int from, int to, char mark) {
    boolean negative = from < to && bytes[from] == '-';
    int start = negative ? from + 1 : from;
    int markIndex = -1;
    long digits = 0;
    for (int index = start; index < to; index++) {
      int digit = bytes[index] - '0';
      if (digit >= 0 && digit <= 9) {
        digits = digits * 10 + digit;
      } else if (bytes[index] == mark && markIndex < 0 && index > start && index < to - 1) {
        markIndex = index;
      } else {
        return false;
      }
    }
    scale = markIndex < 0 ? 0 : to - markIndex - 1;
    digitCount = to - start - (markIndex < 0 ? 0 : 1);
    unscaled = negative ? -digits : digits;
    return digitCount > 0 && digitCount <= MAX_DIGITS;
  }

  /** Accepts an ISO date, optionally with a time to the second or a fraction, in UTC. */
  public boolean parseTimestamp(byte[] bytes, int from, int to) {
    int length = to - from;
    if (length < DATE_LENGTH || bytes[from + 4] != '-' || bytes[from + 7] != '-') {
      return false;
    }
    int century = readTwoDigits(bytes, from);
    int yearOfCentury = readTwoDigits(bytes, from + 2);
    int month = readTwoDigits(bytes, from + 5);
    int day = readTwoDigits(bytes, from + 8);
    if ((century | yearOfCentury) < 0 || month < 1 || month > 12 || day < 1) {
      return false;
    }
    int monthIndex = (century * 100 + yearOfCentury) * 12 + month - 1;
    long epochDay = getMonthStart(monthIndex) + day - 1;
    if (epochDay >= getMonthStart(monthIndex + 1)) {
      return false;
    }
    epochSecond = epochDay * SECONDS_PER_DAY;
    nanos = 0;
    return length == DATE_LENGTH
        || (length >= TIMESTAMP_LENGTH && parseTime(bytes, from + DATE_LENGTH, to));
  }

  public long getUnscaled() {
    return unscaled;
  }

  public int getScale() {
    return scale;
  }

  /** Counts leading zeros too. */
  public int getDigitCount() {
    return digitCount;
  }

  public long getEpochSecond() {
    return epochSecond;
  }

  public int getNanos() {
    return nanos;
  }

  public boolean isMidnight() {
    return nanos == 0 && epochSecond % SECONDS_PER_DAY == 0;
  }

  /** {@code from} is the index of the separator before the time. */
  private boolean parseTime(byte[] bytes, int from, int to) {
    int hour = readTwoDigits(bytes, from + 1);
    int minute = readTwoDigits(bytes, from + 4);
    int second = readTwoDigits(bytes, from + 7);
    if ((bytes[from] != ' ' && bytes[from] != 'T')
        || bytes[from + 3] != ':'
        || bytes[from + 6] != ':'
        || (hour | minute | second) < 0
        || hour > 23
        || minute > 59
        || second > 59) {
      return false;
    }
    epochSecond += hour * 3600 + minute * 60 + second;
    int fraction = from + TIMESTAMP_LENGTH - DATE_LENGTH;
    int end = to - getUtcSuffixLength(bytes, fraction, to);
    if (fraction == end) {
      return true;
    }
    int fractionDigits = end - fraction - 1;
    if (bytes[fraction] != '.' || fractionDigits < 1 || fractionDigits > NANO_DIGITS) {
      return false;
    }
    nanos = readDigits(bytes, fraction + 1, fractionDigits);
    for (int digit = fractionDigits; digit < NANO_DIGITS; digit++) {
      nanos *= 10;
    }
    return nanos >= 0;
  }

  /** The length of a final {@code Z} or {@code +00}, or 0. */
  private static int getUtcSuffixLength(byte[] bytes, int from, int to) {
    if (to - from >= 3 && bytes[to - 3] == '+' && readTwoDigits(bytes, to - 2) == 0) {
      return 3;
    }
    return bytes[to - 1] == 'Z' ? 1 : 0;
  }

  /** The epoch day on which a month starts. {@code monthIndex} counts from January of year 0. */
  private static long getMonthStart(int monthIndex) {
    int index = monthIndex - FIRST_TABULATED_MONTH;
    return index >= 0 && index < MONTH_STARTS.length
        ? MONTH_STARTS[index]
        : computeMonthStart(monthIndex);
  }

  private static long computeMonthStart(int monthIndex) {
    return LocalDate.of(monthIndex / 12, monthIndex % 12 + 1, 1).toEpochDay();
  }

  /** Returns -1 unless both bytes are digits. */
  private static int readTwoDigits(byte[] bytes, int from) {
    int tens = bytes[from] - '0';
    int ones = bytes[from + 1] - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
  }

  /** Returns -1 unless the bytes are all digits. */
  private static int readDigits(byte[] bytes, int from, int count) {
    int number = 0;
    for (int index = from; index < from + count; index++) {
      int digit = bytes[index] - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      number = number * 10 + digit;
    }
    return number;
  }
}
