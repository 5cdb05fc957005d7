package io.tieout.historywriter.changelog;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.load.StagingSpec;
import io.tieout.historywriter.table.LoadHistoryTable;
import java.sql.SQLException;
import java.time.Duration;

/**
 * Returns the space of pruned rows to the file system, which a DELETE does not. A table is
 * rewritten once it has lost more rows than it holds, so the cost for each log row stays constant.
 */
public final class LogCompactor {
  private static final long MIN_DELETED_ROWS = 1000;

  private LogCompactor() {}

  /**
   * Needs a transaction of its own. If a table is in use it fails, and the next run tries again.
   */
  public static void rewriteShrunkTables(StagingSpec staging, TargetSession db)
      throws SQLException {
    LoadHistoryTable loadHistory = LoadHistoryTable.of(staging, db);
    LogCatalog catalog = new LogCatalog(loadHistory, db);
    for (String logName : catalog.getLogNames()) {
      long deletedRowCount =
          catalog.getReaders(logName).stream().mapToLong(reader -> reader.deletedRowCount).sum();
      AppliedRows applied = new AppliedRows(loadHistory, logName, db);
      if (deletedRowCount >= MIN_DELETED_ROWS
          && deletedRowCount > db.queryLong("select count(*) from " + applied.sql)) {
        loadHistory.lock();
        db.createDdlRunner()
            .runStatements(
                db.getDdl().buildRewrite(applied.name, AppliedRows.READER), Duration.ZERO);
        catalog.resetDeletedRowCount(logName);
      }
    }
  }
}
