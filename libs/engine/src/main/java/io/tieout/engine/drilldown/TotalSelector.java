package io.tieout.engine.drilldown;

import io.tieout.core.equality.Normalizer;
import io.tieout.core.job.Compare;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.task.Rollup;
import io.tieout.core.value.LogicalType;
import java.util.ArrayList;
import java.util.List;

/** Chooses the columns that a drill-down rolls up. */
final class TotalSelector {
  /** With fingerprints, totals are only displayed, and each one costs query time. */
  private static final int MAX_DISPLAYED = 3;

  private TotalSelector() {}

  static List<Rollup.Total> of(ColumnMapping mapping, Compare compare) {
    List<Rollup.Total> totals = new ArrayList<>();
    for (int position = mapping.keyCount; position < mapping.significantCount; position++) {
      Aggregate function = selectFunction(mapping.pairs.get(position), compare.totalsOnly);
      if (function == Aggregate.NONE && compare.totalsOnly) {
        requireNoNumber(mapping.pairs.get(position), compare);
      }
      if (function != Aggregate.NONE && (compare.totalsOnly || totals.size() < MAX_DISPLAYED)) {
        totals.add(new Rollup.Total(position, function));
      }
    }
    if (compare.totalsOnly && totals.isEmpty()) {
      throw compare
          .drillDown
          .get(0)
          .toError(
              "Cannot use `totals_only`: no compared column is a number, a sum, a count, a min or a max, so there are no totals.");
    }
    return totals;
  }

  /** Rejects a numeric column with no total, which would otherwise be silently skipped. */
  private static void requireNoNumber(ColumnPair pair, Compare compare) {
    if (pair.anyMatch(column -> column.kind.isNumber()) || isSummable(pair)) {
      throw compare
          .drillDown
          .get(0)
          .toError(
              "Cannot use `totals_only`: `"
                  + pair.source.name
                  + "` has no total, since "
                  + (pair.rule.map.isEmpty()
                      ? "it is a number on one side only. Cast it"
                      : "it has a `map`. Map it")
                  + " under `columns`, list it under `display` or `exclude`, or drop `totals_only`.");
    }
  }

  private static Aggregate selectFunction(ColumnPair pair, boolean totalsOnly) {
    // No other rule changes a number.
    if (!pair.rule.map.isEmpty()) {
      return Aggregate.NONE;
    }
    boolean numbers = pair.allMatch(column -> column.kind.isNumber());
    boolean averaged = pair.anyMatch(column -> column.origin == Column.Origin.AVERAGED);
    boolean ordered =
        numbers
            || (pair.allMatch(column -> column.kind.isOrdered()) && Normalizer.isIdentity(pair));
    for (Aggregate extreme : List.of(Aggregate.MIN, Aggregate.MAX)) {
      if (ordered && !averaged && pair.anyMatch(column -> column.aggregate == extreme)) {
        return extreme;
      }
    }
    // Only SQL can sum averages, and it does so only without fingerprints.
    boolean displayable =
        !averaged
            && pair.allMatch(column -> column.kind.isNumber() || hasNumberCells(column, pair));
    return (totalsOnly ? isSummable(pair) : displayable) ? Aggregate.SUM : Aggregate.NONE;
  }

  /** Whether {@code column} is a file's, and is read as numbers or looks like them. */
  private static boolean hasNumberCells(Column column, ColumnPair pair) {
    return column.file != null
        && column.kind.isText()
        && !column.file.numbers.isAmbiguous()
        && (column.file.sqlType.isNumber() || pair.anyMatch(side -> side.kind.isNumber()));
  }

  /** Whether one side has numbers, and SQL can read the other's values as numbers too. */
  private static boolean isSummable(ColumnPair pair) {
    return pair.anyMatch(
            column ->
                column.kind.isNumber() || (column.file != null && column.file.sqlType.isNumber()))
        && pair.allMatch(
            column ->
                column.kind.isNumber()
                    || column.kind == LogicalType.BOOLEAN
                    || (column.file != null && column.kind.isText()));
  }
}
