package io.tieout.connectors.mariadb;

import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.IndexCatalog;
import io.tieout.connectors.dialect.TableName;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.checkerframework.checker.nullness.qual.Nullable;

/** MariaDB's B-tree indexes. InnoDB stores the rows in the primary key. */
final class MariaDbIndexCatalog implements IndexCatalog {
  /** An index on a prefix, or a descending one, cannot serve ORDER BY. */
  @Override
  public List<IndexEntry> listEntries(DatabaseSession session, TableName table)
      throws SQLException {
    String name = session.getDialect().quoteTable(table);
    String server = session.describeServer();
    Map<String, String> orderings = new HashMap<>();
    session.queryRows(
        "show full columns from " + name,
        row ->
            orderings.put(
                row.getString("Field"),
                findOrdering(row.getString("Type"), row.getString("Collation"), server)));
    return session.queryRows(
        "show index from " + name + " where index_type = 'BTREE'",
        row -> {
          String index = row.getString("Key_name");
          String column = Objects.toString(row.getString("Column_name"), "");
          boolean isOrdered =
              row.getString("Sub_part") == null && "A".equals(row.getString("Collation"));
          return new IndexEntry(
              index,
              !row.getBoolean("Non_unique"),
              index.equals("PRIMARY"),
              column,
              isOrdered ? orderings.get(column) : null);
        });
  }

  /** The optimizer makes ranges of this form, but not of a row comparison. */
  @Override
  public String buildAfter(List<String> columns, List<String> values) {
    String after = columns.get(0) + " > " + values.get(0);
    if (columns.size() == 1) {
      return after;
    }
    return String.format(
        "(%s or (%s = %s and %s))",
        after,
        columns.get(0),
        values.get(0),
        buildAfter(columns.subList(1, columns.size()), values.subList(1, values.size())));
  }

  /**
   * An ENUM or SET sorts by its number but compares as text, and so does not qualify. Nor does a
   * CHAR with a NO PAD collation, whose index is padded. The order of a UUID column depends on the
   * release that created it, so it is shared with no other column. Nor is the order of text whose
   * equal values can have different bytes.
   */
  private static @Nullable String findOrdering(
      String type, @Nullable String collation, String server) {
    if (type.matches("(tiny|small|medium|big)?int\\b.*")) {
      return INTEGERS;
    }
    if (type.startsWith("decimal")) {
      return DECIMALS;
    }
    if (type.matches("(var)?binary.*")) {
      return BYTES;
    }
    if (type.equals("date") || type.equals("datetime(6)")) {
      return type.equals("date") ? DATES : MICROSECOND_TIMESTAMPS;
    }
    if (type.matches("(datetime|timestamp|varchar)\\b.*")
        || (type.startsWith("char") && !String.valueOf(collation).matches(".*(nopad|0900).*"))) {
      return collation != null && MariaDbText.hasDuplicateEncodings(collation)
          ? ""
          : server + " " + type + " " + collation;
    }
    return type.equals("uuid") ? "" : null;
  }
}
