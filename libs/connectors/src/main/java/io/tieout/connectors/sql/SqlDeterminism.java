package io.tieout.connectors.sql;

import io.tieout.connectors.dialect.SqlSyntax;
import io.tieout.core.job.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Checks that a SQL expression depends only on the columns of its row or group. */
public final class SqlDeterminism {
  /**
   * Built-in functions that depend only on their arguments, and keywords that a parenthesis may
   * follow.
   */
  private static final Set<String> CALLABLE =
      Set.of(
          ("abs all and any array as ascii avg between bigint binary bit bit_length bool_and bool_or btrim case cast ceil ceiling char char_length"
                  + " character character_length chr coalesce concat concat_ws convert count date date_add date_format date_part date_sub date_trunc"
                  + " datediff datetime day dayofmonth decimal decode distinct div else encode escape exp extract filter float floor for from greatest hex hour if"
                  + " ifnull ilike in initcap instr isnull json_extract json_unquote json_value jsonb_extract_path_text lcase least left length like ln locate log lower lpad"
                  + " ltrim make_date max md5 min minute mod month not nullif numeric octet_length or position pow power quarter regexp regexp_replace"
                  + " regexp_substr repeat replace reverse right round row rpad rtrim second sha1 sha2 sha256 sign some split_part sqrt starts_with"
                  + " str_to_date strpos substr substring substring_index sum then time timestamp timestamptz timezone to_char to_date to_number to_timestamp"
                  + " translate trim trunc truncate ucase unhex upper varchar varying when where xor year")
              .split(" ", -1));

  /** Words that read other rows, the clock, the session or the catalog, without a parenthesis. */
  private static final Pattern UNSTABLE_WORD =
      Pattern.compile(
          "select|table|over|current_(date|time|timestamp|user|role|schema|catalog)|localtime(stamp)?|(session_|system_)?user|sysdate|utc_(date|time|timestamp)"
              + "|next|previous|nextval|currval|rownum|ctid|[cx]m(in|ax)|tableoid|reg(class|type|proc|procedure|role|namespace)");

  /** PostgreSQL reads these literals as times that are relative to the clock. */
  private static final Pattern RELATIVE_TIME =
      Pattern.compile("\\b(now|today|tomorrow|yesterday)\\b");

  private SqlDeterminism() {}

  /**
   * Returns the first token of {@code sql} that is not known to be deterministic. {@code names} has
   * the tables and columns in scope, in lower case.
   */
  public static Optional<String> findUnstableToken(
      SourceText sql, SqlText text, Set<String> names) {
    List<String> tokens = new ArrayList<>(List.of(""));
    text.tokenize(new SourceText(text.bindVariables(sql), sql.line)).stream()
        .filter(token -> !token.isBlank())
        .forEach(token -> tokens.add(token.toLowerCase(Locale.ROOT)));
    tokens.add("");
    return IntStream.range(1, tokens.size() - 1)
        .filter(
            index ->
                isUnstable(tokens.get(index - 1), tokens.get(index), tokens.get(index + 1), names))
        .mapToObj(tokens::get)
        .findFirst();
  }

  private static boolean isUnstable(String previous, String token, String next, Set<String> names) {
    char first = token.charAt(0);
    if (first == '"' || first == '`') {
      return next.equals("(");
    }
    if (token.endsWith("'") || first == '$') {
      return RELATIVE_TIME.matcher(token).find();
    }
    if (first == '@') {
      // Anything but PostgreSQL's containment operators may be a session variable.
      return !previous.equals("<") && !next.equals(">");
    }
    if (Character.isDigit(first) || !SqlSyntax.isNamePart(first)) {
      return false;
    }
    if (previous.equals(".")) {
      // In PostgreSQL, `row.name` calls the function `name` if there is no such column.
      return next.equals("(") || !names.contains(token);
    }
    return next.equals("(") ? !CALLABLE.contains(token) : UNSTABLE_WORD.matcher(token).matches();
  }
}
