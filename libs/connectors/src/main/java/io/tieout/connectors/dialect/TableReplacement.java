package io.tieout.connectors.dialect;

import java.util.Map;

/** How a staging table becomes the new, empty target, so that each row is written once. */
public final class TableReplacement {
  public final TableName table;
  public final TableName staging;

  /**
   * The staging columns that have another name in the target, by that name. In the target, they and
   * any identity follow the columns that keep their names, and precede those with a constant value.
   */
  public final Map<String, String> stagedNames;

  public TableReplacement(TableName table, TableName staging, Map<String, String> stagedNames) {
    this.table = table;
    this.staging = staging;
    this.stagedNames = Map.copyOf(stagedNames);
  }
}
