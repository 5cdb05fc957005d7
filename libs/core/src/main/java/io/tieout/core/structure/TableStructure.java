package io.tieout.core.structure;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** The parts of a table's definition that {@code structure: true} compares. */
public final class TableStructure {
  public final List<ColumnStructure> columns;
  public final List<KeyStructure> keys;

  public TableStructure(
      @JsonProperty("columns") List<ColumnStructure> columns,
      @JsonProperty("keys") List<KeyStructure> keys) {
    this.columns = List.copyOf(columns);
    this.keys = List.copyOf(keys);
  }
}
