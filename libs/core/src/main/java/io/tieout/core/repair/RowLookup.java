package io.tieout.core.repair;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.plan.Column;
import java.util.List;

/** A query for some columns of the target rows that a repair deletes. */
public final class RowLookup {
  /** The rows that a lookup found. */
  public static final class Result {
    public final List<Column> columns;

    /** For each condition, its rows in output form. */
    public final List<List<List<String>>> rows;

    public Result(
        @JsonProperty("columns") List<Column> columns,
        @JsonProperty("rows") List<List<List<String>>> rows) {
      this.columns = columns;
      this.rows = rows;
    }
  }

  /** Quoted, as are the columns. */
  public final String table;

  public final List<String> columns;

  /** SQL conditions, of which a row meets at most one. */
  public final List<String> conditions;

  public RowLookup(
      @JsonProperty("table") String table,
      @JsonProperty("columns") List<String> columns,
      @JsonProperty("conditions") List<String> conditions) {
    this.table = table;
    this.columns = List.copyOf(columns);
    this.conditions = List.copyOf(conditions);
  }
}
