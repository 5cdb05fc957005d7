package io.tieout.reports.jobfile;

import static java.util.stream.Collectors.joining;

import io.tieout.reports.CellText;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Writes values into a job file. */
public final class YamlText {
  private static final Pattern NEEDS_NO_QUOTES =
      Pattern.compile("(?!(?i)null$)[\\p{L}_][\\p{L}\\p{N}_.]*");

  private YamlText() {}

  public static String toYamlList(List<String> names) {
    return names.stream().map(YamlText::toYamlScalar).collect(joining(", ", "[", "]"));
  }

  /** Always one line, so that {@code text} cannot escape from a YAML comment. */
  public static String toYamlScalar(String text) {
    if (NEEDS_NO_QUOTES.matcher(text).matches()
        && text.codePoints().allMatch(YamlText::isPrintable)) {
      return text;
    }
    if (text.codePoints().allMatch(YamlText::isPrintable)) {
      return "'" + text.replace("'", "''") + "'";
    }
    return text.codePoints()
        .mapToObj(
            c ->
                c == '"' || c == '\\'
                    ? "\\" + (char) c
                    : isPrintable(c)
                        ? Character.toString(c)
                        : String.format(Character.isBmpCodePoint(c) ? "\\u%04x" : "\\U%08x", c))
        .collect(joining("", "\"", "\""));
  }

  /** A map in flow style. A null value is YAML's null. */
  public static String toYamlMap(Map<String, String> values) {
    return values.entrySet().stream()
        .map(entry -> toYamlScalar(entry.getKey()) + ": " + toYamlValue(entry.getValue()))
        .collect(joining(", ", "{", "}"));
  }

  /** The job parser keeps the text of a number or a date, so these need no quotes. */
  private static String toYamlValue(@Nullable String value) {
    return value == null ? "null" : value.matches("-?\\d[\\d.-]*") ? value : toYamlScalar(value);
  }

  /** The YAML parser can split a surrogate pair between two reads, so those are escaped too. */
  private static boolean isPrintable(int codePoint) {
    String text = Character.toString(codePoint);
    return codePoint < 0xFFFD && CellText.formatName(text).equals(text);
  }
}
