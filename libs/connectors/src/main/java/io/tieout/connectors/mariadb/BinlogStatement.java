package io.tieout.connectors.mariadb;

import io.tieout.connectors.dialect.TableName;
import java.util.Locale;
import java.util.regex.Pattern;

/** A statement that the binary log carries as SQL text, and the tables that it may have changed. */
final class BinlogStatement {
  /** Comments, except those whose content the server runs. */
  private static final Pattern LEADING_COMMENTS =
      Pattern.compile("(?s)^(?:\\s|/\\*m?!\\d*|/\\*.*?\\*/|(?:#|--\\s)[^\\n]*+)*+");

  private static final Pattern ENDS_TRANSACTION = Pattern.compile("(commit|rollback)\\s*");
  private static final Pattern HARMLESS =
      Pattern.compile(
          "$|(begin|commit|rollback|savepoint|release|xa (start|end|rollback)|grant|revoke|flush|analyze|optimize|set (password|default role))\\b");
  private static final Pattern CREATE_AS_SELECT =
      Pattern.compile(
          "(?s)create\\s+(or\\s+replace\\s+)?(temporary\\s+)?table\\b.*\\b(select|as\\s+values)\\b");
  private static final Pattern CREATES_NEW_OBJECT =
      Pattern.compile("create\\s+(temporary\\s+)?table\\b");
  private static final Pattern DDL =
      Pattern.compile("(create|alter|drop|rename|truncate|repair)\\b");
  private static final Pattern REPLACES_DATABASE =
      Pattern.compile("(drop|create\\s+or\\s+replace)\\s+(database|schema)\\b");

  private final String defaultSchema;
  private final String sql;

  BinlogStatement(String defaultSchema, String sql) {
    this.defaultSchema = defaultSchema;
    this.sql = LEADING_COMMENTS.matcher(sql.toLowerCase(Locale.ROOT)).replaceFirst("");
  }

  boolean endsTransaction() {
    return ENDS_TRANSACTION.matcher(sql).matches();
  }

  /**
   * Whether it may have written any table. A write in statement format can reach one that it does
   * not name through a trigger, a view or a function. XA COMMIT makes rows visible that were logged
   * earlier.
   */
  boolean mayWriteAnyTable() {
    return !HARMLESS.matcher(sql).lookingAt()
        && (!DDL.matcher(sql).lookingAt() || CREATE_AS_SELECT.matcher(sql).lookingAt());
  }

  /** Whether it is DDL that may refer to {@code table}. */
  boolean mayAlter(TableName table) {
    if (!DDL.matcher(sql).lookingAt() || CREATES_NEW_OBJECT.matcher(sql).lookingAt()) {
      return false;
    }
    if (REPLACES_DATABASE.matcher(sql).lookingAt()) {
      return mayContainName(table.schema);
    }
    return mayContainName(table.name)
        && (defaultSchema.equalsIgnoreCase(table.schema) || mayContainName(table.schema));
  }

  /** A name with other characters may be escaped, or in the client's character set. */
  private boolean mayContainName(String name) {
    return !name.matches("[ -~&&[^`\"]]+")
        || Pattern.compile(
                "(?<![a-z_$])" + Pattern.quote(name.toLowerCase(Locale.ROOT)) + "(?![\\w$])")
            .matcher(sql)
            .find();
  }
}
