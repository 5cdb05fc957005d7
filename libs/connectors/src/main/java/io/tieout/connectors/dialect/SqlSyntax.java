package io.tieout.connectors.dialect;

import java.util.Locale;
import java.util.regex.Pattern;

/** The lexical rules and clauses of standard SQL. An engine overrides those that differ. */
public class SqlSyntax {
  private static final boolean[] IS_SAFE_ASCII = listSafeAscii();

  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z]\\w*");

  public String quote(String identifier) {
    return '"' + identifier.replace("\"", "\"\"") + '"';
  }

  /** Returns a literal of exactly {@code text}, whose type is inferred from its context. */
  public String toLiteral(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** Returns the end of the quoted token at {@code pos}; {@code pos} if none; -1 if unclosed. */
  public int skipQuoted(String sql, int pos) {
    char c = sql.charAt(pos);
    return c == '\'' || c == '"' ? skipQuotes(sql, pos, false) : pos;
  }

  /** Returns the end of the comment at {@code pos}; {@code pos} if none; -1 if unclosed. */
  public int skipComment(String sql, int pos) {
    if (sql.startsWith("/*", pos)) {
      return skipPast(sql, "*/", pos + 2);
    }
    return sql.startsWith("--", pos) ? findLineEnd(sql, pos) : pos;
  }

  /** The first rows of a query that starts with {@code select}. */
  public String addLimit(String query, long rowCount) {
    return query + " limit " + rowCount;
  }

  /** Selects the single row at the index {@code offset} of an ordered query. */
  public String selectRowAt(String query, long offset) {
    return query + " limit 1 offset " + offset;
  }

  public String toBooleanLiteral(boolean value) {
    return String.valueOf(value);
  }

  /** The FROM clause of a query that reads no table. */
  public String getEmptyFrom() {
    return "";
  }

  /** Formats an internal lower-case alias so that its quoted form refers to it. */
  public String toAlias(String word) {
    return word;
  }

  /** Applies the engine's case folding for unquoted identifiers. */
  public String foldCase(String name) {
    return name;
  }

  /** Returns the index after the quote that closes the one at {@code pos}, or -1. */
  public static int skipQuotes(String sql, int pos, boolean backslashEscapes) {
    char quote = sql.charAt(pos);
    int i = pos + 1;
    while (i < sql.length()) {
      char c = sql.charAt(i);
      boolean doubled = c == quote && i + 1 < sql.length() && sql.charAt(i + 1) == quote;
      if (c == quote && !doubled) {
        return i + 1;
      }
      i += doubled || (backslashEscapes && c == '\\') ? 2 : 1;
    }
    return -1;
  }

  public static boolean isNamePart(char c) {
    return c == '_' || c == '$' || c > 127 || Character.isLetterOrDigit(c);
  }

  /** Whether {@code c} has no special meaning, inside or outside a string literal. */
  public static boolean isSafeChar(int c) {
    return c >= IS_SAFE_ASCII.length || IS_SAFE_ASCII[c];
  }

  public static boolean hasOnlySafeChars(String text) {
    for (int index = 0; index < text.length(); index++) {
      if (!isSafeChar(text.charAt(index))) {
        return false;
      }
    }
    return true;
  }

  private static boolean[] listSafeAscii() {
    boolean[] isSafe = new boolean[128];
    for (int c = 0; c < isSafe.length; c++) {
      isSafe[c] = Character.isLetterOrDigit(c) || " -_.,:+@%".indexOf(c) >= 0;
    }
    return isSafe;
  }

  /** Returns the end of a block comment that may contain nested comments. */
  public static int skipNestedComment(String sql, int pos) {
    int depth = 0;
    int i = pos;
    while (i < sql.length()) {
      int change = sql.startsWith("/*", i) ? 1 : sql.startsWith("*/", i) ? -1 : 0;
      depth += change;
      i += change == 0 ? 1 : 2;
      if (depth == 0) {
        return i;
      }
    }
    return -1;
  }

  /** Folds an unquoted identifier as standard SQL does. */
  protected static String toUpperCase(String name) {
    return PLAIN_NAME.matcher(name).matches() ? name.toUpperCase(Locale.ROOT) : name;
  }

  protected static int skipPast(String sql, String delimiter, int from) {
    int index = sql.indexOf(delimiter, from);
    return index < 0 ? -1 : index + delimiter.length();
  }

  protected static int findLineEnd(String sql, int pos) {
    int newline = sql.indexOf('\n', pos);
    return newline < 0 ? sql.length() : newline;
  }
}
