package io.tieout.core.incremental;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.plan.Column;
import java.util.List;

/** A table whose changed keys are read from the log. */
public final class WatchedTable {
  public final String schema;

  public final String name;

  /** Empty if only the transactions that write the table are counted. */
  public final List<Column> keyColumns;

  public WatchedTable(
      @JsonProperty("schema") String schema,
      @JsonProperty("name") String name,
      @JsonProperty("keyColumns") List<Column> keyColumns) {
    this.schema = schema;
    this.name = name;
    this.keyColumns = List.copyOf(keyColumns);
  }

  /** Returns this table with only the key columns at {@code indexes}. */
  public WatchedTable selectKeyColumns(List<Integer> indexes) {
    return new WatchedTable(schema, name, indexes.stream().map(keyColumns::get).collect(toList()));
  }
}
