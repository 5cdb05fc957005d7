package io.tieout.core.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.replication.DatabaseIdentity;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A dataset's columns, keys and statistics, as an extractor reports them. */
public final class DatasetMetadata {
  public final String engine;
  public final String engineId;
  /** Datasets with the same non-empty scheme can be fingerprinted by their databases. */
  public final String nativeHashScheme;

  public final List<Column> columns;
  public final UnreadableColumns unreadableColumns;
  /** The columns that hold the table's primary key; empty unless they are all there. */
  public final List<String> primaryKey;
  /** The database's estimate, or -1 where it has none. */
  public final long estimatedRows;
  /** The last step has aggregates or a {@code having}. */
  public final boolean grouped;
  /** A sample suggests that the groups are far fewer than the rows behind them. */
  public final boolean fewGroups;
  /** Each row is one row of one table, so that a key range costs no more than its rows. */
  public final boolean wholeTable;
  /** In order of preference. */
  public final List<PartitionColumn> partitionColumns;
  /** The dataset as one query. */
  public final String sql;
  /** Null unless statements on one table would change the dataset row for row. */
  public final @Nullable BaseTable table;
  /** The first table's name, independent of how the job writes it; null for a query. */
  public final @Nullable String canonicalName;

  public final DatabaseIdentity database;

  public final TableLocking locking;

  /** Empty unless the dataset is made of files. */
  public final List<InferredSetting> inferred;

  public DatasetMetadata(
      @JsonProperty("engine") String engine,
      @JsonProperty("engineId") String engineId,
      @JsonProperty("nativeHashScheme") String nativeHashScheme,
      @JsonProperty("columns") List<Column> columns,
      @JsonProperty("unreadableColumns") UnreadableColumns unreadableColumns,
      @JsonProperty("primaryKey") List<String> primaryKey,
      @JsonProperty("estimatedRows") long estimatedRows,
      @JsonProperty("grouped") boolean grouped,
      @JsonProperty("fewGroups") boolean fewGroups,
      @JsonProperty("wholeTable") boolean wholeTable,
      @JsonProperty("splitters") List<PartitionColumn> partitionColumns,
      @JsonProperty("sql") String sql,
      @JsonProperty("table") @Nullable BaseTable table,
      @JsonProperty("canonicalName") @Nullable String canonicalName,
      @JsonProperty("database") DatabaseIdentity database,
      @JsonProperty("locking") TableLocking locking,
      @JsonProperty("inferred") List<InferredSetting> inferred) {
    this.inferred = List.copyOf(inferred);
    this.locking = locking;
    this.database = database;
    this.engine = engine;
    this.engineId = engineId;
    this.nativeHashScheme = nativeHashScheme;
    this.columns = List.copyOf(columns);
    this.unreadableColumns = unreadableColumns;
    this.primaryKey = List.copyOf(primaryKey);
    this.estimatedRows = estimatedRows;
    this.grouped = grouped;
    this.fewGroups = fewGroups;
    this.wholeTable = wholeTable;
    this.partitionColumns = List.copyOf(partitionColumns);
    this.sql = sql;
    this.table = table;
    this.canonicalName = canonicalName;
  }

  public boolean isFiles() {
    return columns.get(0).file != null;
  }
}
