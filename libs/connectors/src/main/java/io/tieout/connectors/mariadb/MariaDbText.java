package io.tieout.connectors.mariadb;

import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.util.regex.Pattern;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Lossless transfer of text. Most legacy character sets have bytes with no Unicode character, such
 * as 0x81 in cp1250. A column accepts them, and the server sends each as a question mark. A value
 * that holds one is sent as its stored bytes instead, and is read as binary.
 */
final class MariaDbText {
  /** The character sets in which every valid sequence of bytes has a Unicode character. */
  private static final Pattern LOSSLESS_CHARSETS =
      Pattern.compile("utf.*|ucs2|latin[12]|koi8[ru]|cp85[02]|cp866");

  private static final Pattern DUPLICATE_ENCODING_COLLATIONS =
      Pattern.compile("(armscii8|big5|cp932|eucjpms|sjis|tis620|ujis)_.*");

  private static final String CHARSET_CLAUSE = " character set ";

  /** Precedes stored bytes. No UTF-8 text starts with it. */
  private static final byte STORED_BYTES_PREFIX = (byte) 0xff;

  private MariaDbText() {}

  /** Adds the character set of {@code collation} to the column's type name if it is lossy. */
  static Column markLossyCharset(Column column, @Nullable String collation) {
    if (column.kind != LogicalType.TEXT || collation == null) {
      return column;
    }
    String charset = collation.split("_", -1)[0];
    return LOSSLESS_CHARSETS.matcher(charset).matches()
        ? column
        : column.withTypeName(column.typeName + CHARSET_CLAUSE + charset);
  }

  /**
   * Whether {@code text} is known to have exactly one encoding in the character set of {@code
   * column}. Non-ASCII text may have none or several. A backslash has two in sjis and ujis, a tilde
   * in ujis, and other punctuation two in armscii8 or none in swe7.
   */
  static boolean hasOneEncoding(String text, Column column) {
    boolean remapsPunctuation =
        column.typeName.endsWith(CHARSET_CLAUSE + "armscii8")
            || column.typeName.endsWith(CHARSET_CLAUSE + "swe7");
    return text.chars()
        .allMatch(
            c ->
                c < 128
                    && (remapsPunctuation ? Character.isLetterOrDigit(c) : c != '\\' && c != '~'));
  }

  /** Whether {@code collation} orders two encodings of one Unicode character differently. */
  static boolean hasDuplicateEncodings(String collation) {
    return DUPLICATE_ENCODING_COLLATIONS.matcher(collation).matches();
  }

  /** A value is lossy if conversion adds question marks to it. */
  static String encode(String sql, Column column) {
    if (!column.typeName.contains(CHARSET_CLAUSE)) {
      return sql;
    }
    return String.format(
        "if(char_length(replace(%2$s, '?', '')) = char_length(replace(%1$s, '?', '')),"
            + " cast(%2$s as binary), concat(x'ff', cast(%1$s as binary)))",
        sql, "convert(" + sql + " using utf8mb4)");
  }

  static void decode(byte[] bytes, int offset, int length, Row row) {
    if (length > 0 && bytes[offset] == STORED_BYTES_PREFIX) {
      row.addBinary(bytes, offset + 1, length - 1);
    } else {
      row.addText(bytes, offset, length);
    }
  }
}
