package io.tieout.core.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Locale;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The table that a load writes, and how. */
public final class Target {
  /** The write mode. */
  public enum Writer {
    SCD2,
    UPSERT,
    UPDATE,
    INSERT;

    /** The name in a job file. */
    public String getConfigName() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** Whether the table has one row for each key. */
    public boolean isInPlace() {
      return this == UPSERT || this == UPDATE;
    }
  }

  /** The columns that a writer maintains. A job renames one with {@code <name>_column}. */
  public enum MetadataColumn {
    VERSION_ID,
    KEY_HASH,
    ROW_HASH,
    VALID_FROM,
    VALID_TO,
    IS_CURRENT,
    CHANGE_TYPE,
    CHANGE_TIME;

    /** The others are for {@code SCD2} alone. */
    public boolean supportsAllWriters() {
      return this == CHANGE_TYPE || this == CHANGE_TIME;
    }

    public String getDefaultName() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A job's name for a metadata column. */
  public static final class ColumnName {
    public final MetadataColumn column;
    public final SourceText name;

    public ColumnName(
        @JsonProperty("column") MetadataColumn column, @JsonProperty("name") SourceText name) {
      this.column = column;
      this.name = name;
    }
  }

  /** A surrogate key. */
  public static final class GeneratedKey {
    public final SourceText column;
    /** Null for an identity. */
    public final @Nullable SourceText sequence;

    public GeneratedKey(
        @JsonProperty("column") SourceText column,
        @JsonProperty("sequence") @Nullable SourceText sequence) {
      this.column = column;
      this.sequence = sequence;
    }
  }

  public final SourceText connection;
  public final SourceText table;
  public final Writer writer;
  /** Only {@code CHANGE_TYPE} and {@code CHANGE_TIME}, unless the writer is {@code SCD2}. */
  public final List<ColumnName> columnNames;
  /** What {@code valid_to} is while a version is current, in ISO 8601 and UTC; null for NULL. */
  public final @Nullable SourceText openEnd;

  public final @Nullable GeneratedKey generatedKey;
  /** A log beside an {@code UPSERT} or {@code UPDATE} table. */
  public final @Nullable SourceText historyTable;

  public final @Nullable SourceText where;
  public final boolean ignoreDeletes;
  /** Null for the default guard. */
  public final @Nullable CountLimit maxDeletes;
  /** Only with {@code UPSERT} or {@code INSERT}, and never for a change log. */
  public final boolean truncate;
  /** For how many runs the overwritten and deleted values are kept for an undo. */
  public final int undoRuns;

  public Target(
      @JsonProperty("connection") SourceText connection,
      @JsonProperty("table") SourceText table,
      @JsonProperty("writer") Writer writer,
      @JsonProperty("namings") List<ColumnName> columnNames,
      @JsonProperty("openEnd") @Nullable SourceText openEnd,
      @JsonProperty("generatedKey") @Nullable GeneratedKey generatedKey,
      @JsonProperty("historyTable") @Nullable SourceText historyTable,
      @JsonProperty("where") @Nullable SourceText where,
      @JsonProperty("ignoreDeletes") boolean ignoreDeletes,
      @JsonProperty("maxDeletes") @Nullable CountLimit maxDeletes,
      @JsonProperty("truncate") boolean truncate,
      @JsonProperty("undoRuns") int undoRuns) {
    this.undoRuns = undoRuns;
    this.connection = connection;
    this.table = table;
    this.writer = writer;
    this.columnNames = List.copyOf(columnNames);
    this.openEnd = openEnd;
    this.generatedKey = generatedKey;
    this.historyTable = historyTable;
    this.where = where;
    this.ignoreDeletes = ignoreDeletes;
    this.maxDeletes = maxDeletes;
    this.truncate = truncate;
  }
}
