package io.tieout.historywriter.changelog;

import io.tieout.connectors.dialect.TableName;
import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.load.Md5;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import io.tieout.historywriter.stage.SpooledInsert;
import io.tieout.historywriter.table.AuxiliaryDdl;
import io.tieout.historywriter.table.LoadHistoryTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** The table {@code tieout_pruned_TARGET}: the orders of applied rows that have left their log. */
final class PrunedOrders {
  static final String PURPOSE = "pruned";

  private static final List<Column> COLUMNS =
      List.of(
          Column.ofDeclared("tieout_log_id", LogicalType.TEXT, Md5.LENGTH),
          AuxiliaryDdl.declareInteger("tieout_range"),
          AuxiliaryDdl.declareText("tieout_low"),
          AuxiliaryDdl.declareText("tieout_high"));

  private final TableName table;
  private final String logId;
  private final TargetSession db;

  PrunedOrders(LoadHistoryTable loadHistory, String logId, TargetSession db) {
    this.table = loadHistory.getAuxiliaryName(PURPOSE);
    this.logId = logId;
    this.db = db;
  }

  void createIfMissing() throws SQLException {
    if (!db.session.hasTable(table)) {
      AuxiliaryDdl.createTable(table, COLUMNS, 2, db);
    }
  }

  OrderRanges readRanges(boolean integral) throws SQLException {
    OrderRanges ranges = new OrderRanges(integral);
    db.session.streamRows(
        "select tieout_low, tieout_high from " + selectLogRows(),
        List.of(LogicalType.TEXT, LogicalType.TEXT),
        row ->
            ranges.addRange(
                row.isNull(0) ? null : new BigDecimal(row.render(0, LogicalType.TEXT)),
                new BigDecimal(row.render(1, LogicalType.TEXT))));
    return ranges;
  }

  void writeRanges(OrderRanges ranges) throws SQLException {
    db.run("delete from " + selectLogRows());
    try (SpooledInsert insert = new SpooledInsert()) {
      BigDecimal floor = ranges.getFloor();
      if (floor != null) {
        insert.add(buildRow(0, Value.NULL, floor));
      }
      int index = 1;
      for (Map.Entry<BigDecimal, BigDecimal> range : ranges.getRanges().entrySet()) {
        insert.add(
            buildRow(
                index++,
                new Value.TextValue(Value.toPlainString(range.getKey())),
                range.getValue()));
      }
      insert.insertInto(table, Column.getNames(COLUMNS), db);
    }
  }

  private Row buildRow(int index, Value low, BigDecimal high) {
    Row row = new Row();
    row.addText(logId);
    row.addInteger(index);
    low.addTo(row);
    row.addText(Value.toPlainString(high));
    return row;
  }

  private String selectLogRows() {
    return db.quoteTable(table) + " where tieout_log_id = " + db.toLiteral(logId);
  }
}
