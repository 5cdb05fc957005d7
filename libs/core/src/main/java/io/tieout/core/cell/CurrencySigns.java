package io.tieout.core.cell;

import java.util.regex.Pattern;

/** Finds the currency sign of an amount such as {@code -$5}, {@code ($5)} or {@code 5,00 €}. */
public final class CurrencySigns {
  private static final String SPACE = "[ \u00a0\u202f]*";
  private static final Pattern SIGN =
      Pattern.compile(
          "(?<=^ {0,9}[-+(\u2212]?)\\p{Sc}" + SPACE + "|" + SPACE + "\\p{Sc}(?=[-)]? *$)");

  private CurrencySigns() {}

  /** Empty unless {@code cell} starts or ends with a currency sign. */
  public static String findSign(String cell) {
    for (int index = 0; index < cell.length(); index++) {
      if (Character.getType(cell.charAt(index)) == Character.CURRENCY_SYMBOL) {
        return SIGN.matcher(cell).find() ? cell.substring(index, index + 1) : "";
      }
    }
    return "";
  }

  public static String removeSign(String cell) {
    return SIGN.matcher(cell).replaceFirst("");
  }
}
