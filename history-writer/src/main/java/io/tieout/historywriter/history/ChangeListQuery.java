package io.tieout.historywriter.history;

import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.TargetSession;
import io.tieout.core.job.Target.MetadataColumn;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.historywriter.table.TargetTable;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Presents the versions of an {@code scd2} table as the rows that the writer {@code insert} logs.
 */
final class ChangeListQuery {
  final Column timeColumn;
  private final Column typeColumn;
  private final TargetTable table;
  private final TargetSession db;

  ChangeListQuery(TargetTable table, TargetSession db) {
    this.table = table;
    this.db = db;
    Column start = table.getMetadataColumn(MetadataColumn.VALID_FROM);
    this.timeColumn =
        start.withProjection(findFreeName("change_time"), -1, Aggregate.NONE, Column.Origin.STORED);
    this.typeColumn = table.getMetadataColumn(MetadataColumn.CHANGE_TYPE);
  }

  /**
   * Returns a FROM item with the changes whose times pass {@code timeFilter}. A version's start is
   * an {@code I} or a {@code U}, and its end a {@code B} or a {@code D}.
   */
  String buildFrom(
      List<Column> dataColumns, String keyCondition, UnaryOperator<String> timeFilter) {
    String start = table.quoteMetadataColumn(MetadataColumn.VALID_FROM);
    String end = table.quoteMetadataColumn(MetadataColumn.VALID_TO);
    String columns =
        dataColumns.stream().map(column -> "t." + db.quote(column.name)).collect(joining(", "));
    return String.format(
        "(%s union all %s and not (%s)) changes",
        selectBounds(columns, start, end, "'U' else 'I'")
            + keyCondition
            + " and "
            + timeFilter.apply("t." + start),
        selectBounds(columns, end, start, "'B' else 'D'")
            + keyCondition
            + " and "
            + timeFilter.apply("t." + end),
        table.buildIsCurrent("t."));
  }

  /** The type depends on whether another version has the same time as its {@code otherBound}. */
  private String selectBounds(String columns, String bound, String otherBound, String types) {
    return String.format(
        "select t.%1$s as %2$s, case when exists (select 1 from %3$s v where v.%4$s = t.%4$s and v.%5$s = t.%1$s) then %6$s end as %7$s, %8$s from %3$s t where ",
        bound,
        db.quote(timeColumn.name),
        table.sql,
        table.quoteMetadataColumn(MetadataColumn.KEY_HASH),
        otherBound,
        types,
        db.quote(typeColumn.name),
        columns);
  }

  private String findFreeName(String name) {
    return table.matchColumns(List.of(name)).get(0) == null ? name : findFreeName(name + "_1");
  }
}
