package io.tieout.historywriter.changelog;

import static io.tieout.historywriter.stage.StagingTable.KEY_ID;
import static io.tieout.historywriter.stage.StagingTable.OP;
import static io.tieout.historywriter.stage.StagingTable.ORDER;
import static io.tieout.historywriter.stage.StagingTable.PATTERN;

import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.equality.ContentHash;
import io.tieout.core.load.Md5;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.value.LogicalType;
import io.tieout.historywriter.table.AuxiliaryDdl;
import io.tieout.historywriter.table.LoadHistoryTable;
import io.tieout.historywriter.table.TypeWidening;
import io.tieout.historywriter.table.ValueTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * The table {@code tieout_applied_TARGET_LOG}. It has a row for each applied row that is still in
 * the log. Of the pruned rows it keeps only those that a late row could need: the last for each key
 * and for each delete pattern.
 */
final class AppliedRows {
  /** The id of the {@link LogReader} that last read the row, or one of the two values below. */
  static final String READER = "tieout_reader";

  static final int PRUNED = 0;
  /** Pruned since the last run, and not yet in {@link PrunedOrders}. */
  static final int NEWLY_PRUNED = -1;

  static final String IS_IN_LOG = READER + " > " + PRUNED;

  private static final int LOG_ID_LENGTH = 12;
  /** The run that applied the row; NULL if that is not known. */
  private static final Column RUN_COLUMN = AuxiliaryDdl.declareBigint(AuxiliaryDdl.RUN);

  final String logId;
  final TableName name;
  final String sql;
  private final TargetSession db;

  AppliedRows(LoadHistoryTable loadHistory, String logName, TargetSession db) {
    TableName prefix = loadHistory.getAppliedTableName();
    this.logId = new Md5().hashValues(List.of(logName)).substring(0, LOG_ID_LENGTH);
    this.name = new TableName(prefix.schema, prefix.name + "_" + logId);
    this.sql = db.quoteTable(name);
    this.db = db;
  }

  /**
   * Creates the table or widens its order column, since rounded orders could collide. Returns that
   * column.
   */
  Column createOrWiden(Column sourceOrder) throws SQLException {
    if (!db.session.hasTable(name)) {
      Column order = sourceOrder.withProjection(ORDER, -1, Aggregate.NONE, Column.Origin.STORED);
      AuxiliaryDdl.createTable(
          name,
          List.of(
              order.kind == LogicalType.INTEGER
                  ? order.withType(LogicalType.INTEGER, Column.BIGINT_DIGITS, 0)
                  : order,
              AuxiliaryDdl.declareBigint(KEY_ID),
              AuxiliaryDdl.declareBigint(ContentHash.COLUMN),
              AuxiliaryDdl.declareInteger(READER),
              Column.ofDeclared(OP, LogicalType.TEXT, 1),
              AuxiliaryDdl.declareText(PATTERN),
              RUN_COLUMN),
          1,
          db);
      return OrderColumn.readColumn(sql, db);
    }
    if (!hasRunColumn()) {
      AuxiliaryDdl.addColumns(name, List.of(RUN_COLUMN), db);
    }
    Column stored = OrderColumn.readColumn(sql, db);
    Optional<Column> wider = TypeWidening.findWiderType(stored, sourceOrder);
    if (wider.isEmpty() || !db.getDdl().canWiden(stored, wider.get())) {
      return stored;
    }
    db.runDdl(
        db.getDdl()
            .widenColumn(name, stored.name, db.getDdl().toSqlType(wider.get(), false, true)));
    return OrderColumn.readColumn(sql, db);
  }

  /** Records the staged rows, aliased {@code s}, that {@code from} selects. */
  void insertStaged(String from, LogReader reader, @Nullable Long runNumber) throws SQLException {
    List<String> copied = List.of(ORDER, KEY_ID, ContentHash.COLUMN, OP, PATTERN);
    db.run(
        String.format(
            "insert into %s (%s, %s, %s) select s.%s, %s, %s from %s",
            sql,
            String.join(", ", copied),
            READER,
            AuxiliaryDdl.RUN,
            String.join(", s.", copied),
            reader.id,
            runNumber,
            from));
  }

  /** Deletes the records of the runs after {@code runNumber}, whose rows are then new again. */
  void deleteRunsAfter(long runNumber) throws SQLException {
    if (hasRunColumn()) {
      ValueTable.deleteRuns(name, "> " + runNumber, db);
    }
  }

  private boolean hasRunColumn() throws SQLException {
    return IdentifierMatcher.indexOf(
            AuxiliaryDdl.RUN, Column.getNames(db.session.describeQuery("select * from " + sql)))
        >= 0;
  }
}
