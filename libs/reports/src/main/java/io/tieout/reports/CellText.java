package io.tieout.reports;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Formats values so that different values look different and none contains terminal control codes.
 * Ambiguous text is quoted and escaped.
 */
public final class CellText {
  public static final String NULL = "NULL";
  /** Long enough for a UUID, a zoned timestamp or a 38-digit decimal. */
  public static final int SHORT_LENGTH = 40;

  public static final String ELLIPSIS = "…";

  /** An escape has four digits, or five for a tag character or a musical format control. */
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\([nrt\"\\\\]|u(?:e0[01]\\p{XDigit}{2}|1d17\\p{XDigit}|\\p{XDigit}{4}))");

  private CellText() {}

  public static String formatValue(@Nullable String value) {
    return formatValue(value, SHORT_LENGTH);
  }

  /** At most {@code length} characters of a value, from its start. */
  public static String formatValue(@Nullable String value, int length) {
    return value == null ? NULL : formatExcerpt(value, 0, length, false);
  }

  public static String formatAgainst(@Nullable String value, @Nullable String other) {
    return formatAgainst(value, other, SHORT_LENGTH);
  }

  /** At most {@code length} characters around the first mismatch with {@code other}. */
  public static String formatAgainst(@Nullable String value, @Nullable String other, int length) {
    if (value == null || other == null) {
      return formatValue(value, length);
    }
    int[] codePoints = value.codePoints().toArray();
    int[] otherCodePoints = other.codePoints().toArray();
    int mismatchIndex = Arrays.mismatch(codePoints, otherCodePoints);
    int maxLength = Math.max(codePoints.length, otherCodePoints.length);
    int start =
        mismatchIndex < length ? 0 : Math.min(mismatchIndex - length / 2, maxLength - length);
    boolean sameInNfc = mismatchIndex >= 0 && toNfc(value).equals(toNfc(other));
    return formatExcerpt(value, start, length, sameInNfc);
  }

  /**
   * The value that {@link #formatValue} shows as {@code text}; empty unless {@code text} is quoted.
   */
  public static Optional<String> parseQuoted(String text) {
    if (text.length() < 2 || !text.startsWith("\"") || !text.endsWith("\"")) {
      return Optional.empty();
    }
    return Optional.of(
        ESCAPE
            .matcher(text.substring(1, text.length() - 1))
            .replaceAll(match -> Matcher.quoteReplacement(unescape(match.group(1)))));
  }

  private static String unescape(String sequence) {
    return Character.toString(
        sequence.length() == 1
            ? "\n\r\t\"\\".charAt("nrt\"\\".indexOf(sequence))
            : Integer.parseInt(sequence.substring(1), 16));
  }

  /** Escapes invisible characters, without truncating. */
  public static String formatName(String name) {
    return name.codePoints()
        .mapToObj(c -> isInvisible(c) ? escape(c) : Character.toString(c))
        .collect(joining());
  }

  public static String formatNames(List<String> names) {
    return formatName(String.join(", ", names));
  }

  /** How many terminal cells the text takes. */
  public static int getWidth(String text) {
    return text.codePoints().map(CellText::getWidth).sum();
  }

  private static int getWidth(int c) {
    int type = Character.getType(c);
    if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK) {
      return 0;
    }
    boolean wide =
        (c >= 0x1100 && c <= 0x115F) // Hangul initials
            || (c >= 0x2E80 && c <= 0xA4CF) // CJK and kana
            || (c >= 0xAC00 && c <= 0xD7A3) // Hangul
            || (c >= 0xFF01 && c <= 0xFF60) // full-width forms
            || (c >= 0x1F300 && c <= 0x1FAFF) // emoji
            || Character.isIdeographic(c);
    return wide ? 2 : 1;
  }

  private static String formatExcerpt(String value, int start, int length, boolean asciiOnly) {
    int[] part = value.codePoints().skip(start).limit(length).toArray();
    boolean quoted =
        value.isEmpty()
            || value.equals(NULL)
            || value.startsWith("\"")
            || value.startsWith(" ")
            || value.endsWith(" ")
            || Arrays.stream(part).anyMatch(c -> needsEscape(c, asciiOnly));
    StringBuilder text = new StringBuilder(start > 0 ? ELLIPSIS : "");
    for (int c : part) {
      if (needsEscape(c, asciiOnly) || (quoted && (c == '"' || c == '\\'))) {
        text.append(escape(c));
      } else {
        text.appendCodePoint(c);
      }
    }
    if (start + length < value.codePointCount(0, value.length())) {
      text.append(ELLIPSIS);
    }
    return quoted ? "\"" + text + "\"" : text.toString();
  }

  private static boolean needsEscape(int c, boolean asciiOnly) {
    return isInvisible(c) || (asciiOnly && c > '~');
  }

  private static boolean isInvisible(int c) {
    int type = Character.getType(c);
    return type == Character.CONTROL
        || type == Character.FORMAT
        || type == Character.SURROGATE
        || (c != ' ' && Character.isSpaceChar(c));
  }

  private static String escape(int c) {
    int index = "\n\r\t\"\\".indexOf(c);
    return index >= 0 ? "\\" + "nrt\"\\".charAt(index) : String.format("\\u%04x", c);
  }

  private static String toNfc(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }
}
