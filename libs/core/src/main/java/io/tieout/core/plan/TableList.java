package io.tieout.core.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The tables of a schema that a connection's user can see. */
public final class TableList {
  /** A table that is not a partition of another table of its schema. */
  public static final class ListedTable {
    public static final long UNKNOWN_SIZE = -1;

    /** Without its schema. */
    public final String name;

    /** The catalog's estimate, which includes partitions and child tables. */
    public final long sizeBytes;

    /** It inherits from another table, which covers its rows but not all of its columns. */
    public final boolean child;

    public ListedTable(
        @JsonProperty("name") String name,
        @JsonProperty("sizeBytes") long sizeBytes,
        @JsonProperty("child") boolean child) {
      this.name = name;
      this.sizeBytes = sizeBytes;
      this.child = child;
    }

    public static ListedTable of(String name) {
      return new ListedTable(name, UNKNOWN_SIZE, false);
    }
  }

  /** The schema's exact name; null for the connection's default schema. */
  public final @Nullable String schema;

  public final List<ListedTable> tables;

  /** Why the schema may have more tables; null if the user's privileges prove that it has none. */
  public final @Nullable String restriction;

  public TableList(
      @JsonProperty("schema") @Nullable String schema,
      @JsonProperty("tables") List<ListedTable> tables,
      @JsonProperty("restriction") @Nullable String restriction) {
    this.schema = schema;
    this.tables = List.copyOf(tables);
    this.restriction = restriction;
  }
}
