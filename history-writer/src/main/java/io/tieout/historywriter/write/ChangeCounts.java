package io.tieout.historywriter.write;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import io.tieout.historywriter.stage.StagedRows;
import io.tieout.historywriter.stage.StagingTable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;

/** The number of staged rows of each change type. */
public final class ChangeCounts {
  public final long inserts;
  public final long updates;
  /** Keys in which only overwritten columns changed. */
  public final long overwrites;

  public final long deletes;

  /** The number of staged rows of any change type. */
  public final long rowCount;

  private ChangeCounts(long inserts, long updates, long overwrites, long deletes, long rowCount) {
    this.rowCount = rowCount;
    this.inserts = inserts;
    this.updates = updates;
    this.overwrites = overwrites;
    this.deletes = deletes;
  }

  /**
   * Counts the rows of the batches that {@code batchFilter} accepts. SQL stages rows in batch 0.
   */
  public static ChangeCounts countStaged(
      StagedRows staged, TargetSession db, boolean onlyInserts, LongPredicate batchFilter)
      throws SQLException {
    Map<String, Long> counts = new HashMap<>();
    // An initial load has only inserts, so grouping by change type is skipped.
    String batch = "s." + StagingTable.BATCH;
    String groups = onlyInserts ? batch : batch + ", " + StagedRows.OP;
    db.session.streamRows(
        "select count(*), " + groups + " from " + staged.aliasedTable + " group by " + groups,
        List.of(LogicalType.INTEGER, LogicalType.INTEGER, LogicalType.TEXT)
            .subList(0, onlyInserts ? 2 : 3),
        row -> {
          if (batchFilter.test(row.isNull(1) ? 0 : row.getLong(1))) {
            counts.merge(
                onlyInserts ? "I" : ((Value.TextValue) row.get(2)).text, row.getLong(0), Long::sum);
          }
        });
    return new ChangeCounts(
        counts.getOrDefault("I", 0L),
        counts.getOrDefault("U", 0L),
        counts.getOrDefault("O", 0L),
        counts.getOrDefault("D", 0L),
        counts.values().stream().mapToLong(Long::longValue).sum());
  }

  public long getTotal() {
    return inserts + updates + overwrites + deletes;
  }

  public static ChangeCounts ofInserts(long inserts) {
    return new ChangeCounts(inserts, 0, 0, 0, inserts);
  }

  public static ChangeCounts ofDeletes(long deletes) {
    return new ChangeCounts(0, 0, 0, deletes, deletes);
  }
}
