package io.tieout.connectors.dialect;

import java.sql.SQLException;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Reads the indexes whose ranges a database can scan, with the order of their columns. */
public interface IndexCatalog {
  /** One column of one index. */
  final class IndexEntry {
    public final String index;
    public final boolean unique;
    /** Whether the engine always stores the rows in this index's order. */
    public final boolean clustered;

    public final String column;
    /** As in {@link OrderedIndex.KeyPart}; null if the index cannot serve ranges of the column. */
    public final @Nullable String ordering;

    public IndexEntry(
        String index, boolean unique, boolean clustered, String column, @Nullable String ordering) {
      this.index = index;
      this.unique = unique;
      this.clustered = clustered;
      this.column = column;
      this.ordering = ordering;
    }
  }

  /** The orderings that every engine shares. */
  String INTEGERS = "integer";

  String DECIMALS = "decimal";
  String DATES = "date";
  String MICROSECOND_TIMESTAMPS = "timestamp";
  String BYTES = "binary";

  /** Each index's columns in order, the primary key's first. */
  List<IndexEntry> listEntries(DatabaseSession session, TableName table) throws SQLException;

  /**
   * A condition that {@code columns} sort after {@code values}, at which an index scan can start.
   */
  String buildAfter(List<String> columns, List<String> values);
}
