package io.tieout.historywriter.write;

import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.catalog.ColumnDefinition.Generation;
import io.tieout.core.job.Target;
import io.tieout.core.job.Target.MetadataColumn;
import io.tieout.core.job.Target.Writer;
import io.tieout.core.load.LoadColumn.Role;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import io.tieout.historywriter.stage.StagedRows;
import io.tieout.historywriter.table.TargetTable;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Reads back written rows that a generated column or a trigger can modify, and rejects the run
 * unless they equal the staged rows.
 */
public final class WriteVerifier {
  private final TargetTable table;
  private final StagedRows staged;
  private final @Nullable Instant time;
  private final TargetSession db;
  /** False for a history table. */
  private final boolean isTarget;

  private final List<String> triggers;
  /** Whether the table's expected row count is known, and a trigger could lower it. */
  private final boolean countsRows;

  private final long rowCountBefore;

  /**
   * Must be created before the table is written. {@code time} is null if {@code staged} matches
   * individual rows, which need not be current.
   */
  public WriteVerifier(
      TargetTable table, StagedRows staged, Target target, @Nullable Instant time, TargetSession db)
      throws SQLException {
    this.table = table;
    this.staged = staged;
    this.time = time;
    this.db = db;
    this.isTarget = table.layout.table.text.equals(target.table.text);
    this.triggers = isTarget ? table.getProperties().triggers : List.of();
    this.countsRows = !triggers.isEmpty() && target.where == null && target.writer != Writer.UPDATE;
    this.rowCountBefore = countsRows ? countRows() : 0;
  }

  /** {@code rowCountChange} is the inserted row count minus the deleted row count. */
  public void verifyRows(ChangeCounts changes, long rowCountChange) throws SQLException {
    if (!triggers.isEmpty()) {
      db.fireDeferredTriggers();
    }
    List<Column> columns = new ArrayList<>();
    for (Column column : staged.getStoredColumns()) {
      if (!triggers.isEmpty() || getGeneration(column) != Generation.NONE) {
        columns.add(column);
      }
    }
    long expected = changes.inserts + changes.updates + changes.overwrites;
    if (!columns.isEmpty() && expected > 0) {
      verifyValues(columns, expected);
    }
    long missingCount = countsRows ? rowCountBefore + rowCountChange - countRows() : 0;
    if (missingCount > 0) {
      throw table.layout.buildError(
          String.format(
              "it has %s fewer rows than expected. Check its triggers %s. Nothing was changed.",
              missingCount, triggers));
    }
  }

  private void verifyValues(List<Column> columns, long expected) throws SQLException {
    long[] counts = new long[columns.size() + 1];
    String mismatchCounts = columns.stream().map(this::countMismatches).collect(joining(", "));
    db.session.streamRows(
        String.format(
            "select %s, cast(count(*) as decimal(19)) from %s t, %s where %s",
            mismatchCounts, selectWrittenRows(), staged.aliasedTable, staged.buildMatch("IUO")),
        Collections.nCopies(counts.length, LogicalType.DECIMAL),
        row ->
            Arrays.setAll(
                counts, index -> ((Value.DecimalValue) row.get(index)).number.longValue()));
    for (int index = 0; index < columns.size(); index++) {
      if (counts[index] > 0) {
        Column column = columns.get(index);
        String cause =
            getGeneration(column) == Generation.NONE
                ? "one of its triggers " + triggers + " assigns it"
                : "the database generates it";
        throw table.layout.buildError(
            String.format(
                "its column `%s` would differ from the source in %s rows, because %s. List it under the load's `exclude`. Nothing was changed.",
                column.name, counts[index], cause));
      }
    }
    if (counts[columns.size()] < expected) {
      throw table.layout.buildError(
          String.format(
              "only %s of the %s written rows have their key %s. Check whether the key is generated, and the triggers %s. Nothing was changed.",
              counts[columns.size()],
              expected,
              Column.getNames(staged.getColumns(Role.KEY)),
              triggers));
    }
  }

  /** An {@code O} writes only the overwritten columns. */
  private String countMismatches(Column column) {
    String written = staged.buildComparable("t", column);
    String expected = staged.buildComparable("s", column);
    boolean overwritten =
        Column.getNames(staged.getColumns(Role.OVERWRITTEN)).contains(column.name);
    return String.format(
        "cast(count(case when %1$s = %2$s or (%1$s is null and %2$s is null) then null when %3$s then 1 end) as decimal(19))",
        written, expected, StagedRows.hasOp(overwritten ? "IUO" : "IU"));
  }

  /** Aliases the columns to the target's names, which a history table's may differ from. */
  private String selectWrittenRows() {
    if (time == null) {
      return table.sql;
    }
    List<Column> stored = staged.getStoredColumns();
    List<Column> targetColumns = table.matchColumns(Column.getNames(stored));
    StringJoiner columns = new StringJoiner(", ");
    for (int i = 0; i < stored.size(); i++) {
      columns.add(db.quote(targetColumns.get(i).name) + " as " + db.quote(stored.get(i).name));
    }
    String condition =
        table.layout.writer == Writer.INSERT
            ? String.format(
                "%s in ('I', 'U') and %s = %s",
                table.quoteMetadataColumn(MetadataColumn.CHANGE_TYPE),
                table.quoteMetadataColumn(MetadataColumn.CHANGE_TIME),
                db.toTimeLiteral(time))
            : table.buildIsCurrent("");
    String hash =
        table.layout.writer == Writer.SCD2
            ? ", " + table.quoteMetadataColumn(MetadataColumn.KEY_HASH)
            : "";
    return "(select " + columns + hash + " from " + table.sql + " where " + condition + ")";
  }

  private Generation getGeneration(Column stagedColumn) throws SQLException {
    return table.getGeneration(
        isTarget ? stagedColumn.name : table.matchColumns(List.of(stagedColumn.name)).get(0).name);
  }

  private long countRows() throws SQLException {
    return db.queryLong("select count(*) from " + table.sql);
  }
}
