package io.tieout.historywriter.history;

import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Target;
import io.tieout.core.job.Target.MetadataColumn;
import io.tieout.core.plan.Column;
import io.tieout.core.result.Preview;
import io.tieout.historywriter.table.DbtColumns;
import io.tieout.historywriter.table.LoadHistoryTable;
import io.tieout.historywriter.table.RecordedRun;
import io.tieout.historywriter.table.TargetLayout;
import io.tieout.historywriter.table.TargetTable;
import io.tieout.historywriter.table.TargetTimes;
import io.tieout.protocol.WriterTask;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads a target's history: a key's versions, the rows at a time, or the changes between two. */
public final class HistoryQuery {
  private final WriterTask.QueryHistory task;
  private final TargetSession db;

  public HistoryQuery(WriterTask.QueryHistory task, TargetSession db) {
    this.task = task;
    this.db = db;
  }

  public Preview run() throws SQLException {
    Target target = task.target;
    TargetTable targetTable = TargetTable.inspect(TargetLayout.of(target), db);
    Optional<RecordedRun> lastRun =
        targetTable.exists()
            ? new LoadHistoryTable(targetTable.name, db).findLastRun()
            : Optional.empty();
    if (lastRun.isEmpty()) {
      throw target.table.toError(
          "`" + target.table + "` has no history: it has not been loaded yet.");
    }
    TargetTable table = TargetTable.inspectHistory(target, db).orElse(targetTable);
    boolean isScd2 = table.layout.writer == Target.Writer.SCD2;
    if (!isScd2 && table.layout.writer != Target.Writer.INSERT) {
      throw target.table.toError(
          "`"
              + target.table
              + "` keeps no history: that needs the writer `scd2` or `insert`, or a `history` table.");
    }
    List<Column> keys = table.matchColumns(lastRun.get().keys);
    if (task.since != null) {
      return listChanges(table, keys, task.since);
    }
    String startColumn =
        table.quoteMetadataColumn(isScd2 ? MetadataColumn.VALID_FROM : MetadataColumn.CHANGE_TIME);
    String from = table.sql + " where " + buildKeyCondition(keys);
    if (task.asOf != null) {
      if (isScd2) {
        from += " and " + new TargetTimes(table, target, db).buildIsValidAt(task.asOf);
      } else {
        String entryFilter =
            startColumn + " <= " + db.toTimeLiteral(task.asOf) + " and " + buildKeyCondition(keys);
        from = "(" + table.selectLatest(keys, entryFilter, "1 = 1") + ") rows_then";
      }
    }
    String order =
        keys.stream().map(key -> db.quote(key.name)).collect(joining(", "))
            + ", "
            + startColumn
            + (isScd2 ? "" : ", " + table.quoteMetadataColumn(MetadataColumn.CHANGE_TYPE));
    List<Column> columns = new ArrayList<>(table.columns);
    Stream.of(MetadataColumn.KEY_HASH, MetadataColumn.ROW_HASH)
        .forEach(hash -> table.findMetadataColumn(hash).ifPresent(columns::remove));
    return readRows(columns, from + " order by " + order);
  }

  /** Lists changes as the writer {@code insert} logs them, in the order of their times. */
  private Preview listChanges(TargetTable table, List<Column> keys, Instant since)
      throws SQLException {
    List<Column> columns = new ArrayList<>(table.getUserColumns());
    Arrays.stream(MetadataColumn.values())
        .forEach(metadata -> table.findMetadataColumn(metadata).ifPresent(columns::remove));
    columns.removeAll(DbtColumns.findColumns(table));
    UnaryOperator<String> isInPeriod =
        time ->
            time
                + " > "
                + db.toTimeLiteral(since)
                + (task.asOf == null ? "" : " and " + time + " <= " + db.toTimeLiteral(task.asOf));
    Column time;
    String from;
    if (table.layout.writer == Target.Writer.SCD2) {
      ChangeListQuery changes = new ChangeListQuery(table, db);
      time = changes.timeColumn;
      from = changes.buildFrom(columns, buildKeyCondition(keys), isInPeriod);
    } else {
      time = table.getMetadataColumn(MetadataColumn.CHANGE_TIME);
      from =
          table.sql
              + " changes where "
              + buildKeyCondition(keys)
              + " and "
              + isInPeriod.apply(db.quote(time.name));
    }
    Column type = table.getMetadataColumn(MetadataColumn.CHANGE_TYPE);
    columns.addAll(0, List.of(time, type));
    return readRows(
        columns,
        from
            + Stream.of(List.of(time), keys, List.of(type))
                .flatMap(List::stream)
                .map(column -> "changes." + db.quote(column.name))
                .collect(joining(", ", " order by ", "")));
  }

  private Preview readRows(List<Column> columns, String from) throws SQLException {
    Preview.Builder preview = new Preview.Builder(columns);
    db.session.selectFirst(task.limit, columns, from, preview::add);
    return preview.build();
  }

  private String buildKeyCondition(List<Column> keys) {
    if (task.key.isEmpty()) {
      return "1 = 1";
    }
    if (task.key.size() != keys.size()) {
      throw new UserErrorException(
          String.format(
              "The key of `%s` is %s: give one value for each, in that order.",
              task.target.table, Column.getNames(keys)));
    }
    List<String> conditions = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      conditions.add(db.quote(keys.get(i).name) + " = " + db.toLiteral(task.key.get(i)));
    }
    return String.join(" and ", conditions);
  }
}
