package io.tieout.connectors.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dataset.StepInput.InputColumn;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.RowAddresses;
import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.core.partition.KeyRanges;
import io.tieout.core.partition.RangeBoundaries;
import io.tieout.core.partition.ScanFilter;
import io.tieout.core.value.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The SQL of one scan's ranges of {@link RangeBoundaries}. */
final class BoundedRanges {
  private final RangeBoundaries boundaries;
  private final KeyRanges ranges;
  private final DatasetDivider divider;
  private final SqlDialect dialect;

  BoundedRanges(Relation relation, ScanFilter filter, DatabaseSession session) {
    this.boundaries = requireNonNull(filter.boundaries);
    this.ranges = requireNonNull(filter.ranges);
    this.divider = new DatasetDivider(relation, session);
    this.dialect = session.getDialect();
  }

  /** One restriction for each statement; a single null if the ranges are the whole table. */
  List<RangeRestriction> getRestrictions() throws SQLException {
    List<RangeRestriction> restrictions = new ArrayList<>();
    if (ranges.size() == 1
        && boundaries.getStart(ranges.getLow(0)) == null
        && boundaries.getStart(ranges.getHigh(0) + 1) == null) {
      restrictions.add(null);
      return restrictions;
    }
    PartitionStrategy split = divider.requireStrategy(boundaries.columns);
    if (boundaries.isPhysical()) {
      for (int range = 0; range < ranges.size(); range++) {
        long start = getAddress(ranges.getLow(range));
        long end = getAddress(ranges.getHigh(range) + 1);
        restrictions.add(
            new RangeRestriction(
                split, address -> getAddresses().buildCondition(address, start, end)));
      }
      return restrictions;
    }
    // An optimizer would scan the whole table for a range that is a large part of it.
    List<InputColumn> fields = divider.findFields(boundaries.columns);
    for (long range : ranges.toValues()) {
      for (int index = 0; index < buildConditions(fields, "", range).size(); index++) {
        int condition = index;
        restrictions.add(
            new RangeRestriction(
                split, leading -> buildConditions(fields, leading, range).get(condition)));
      }
    }
    return restrictions;
  }

  /** Whether {@link #buildJoin} replaces many statements. */
  boolean prefersJoin() {
    return boundaries.isPhysical() && ranges.size() > 1;
  }

  /**
   * A FROM clause that runs {@code query}, as {@code d}, for each run of adjacent address ranges.
   */
  String buildJoin(Function<RangeRestriction, String> query) throws SQLException {
    return buildJoin(ranges, query);
  }

  /** A query for the number, row count and sum of {@code hash} of each non-empty address range. */
  String buildRangeSums(String hash, Function<RangeRestriction, String> query) throws SQLException {
    long[] numbers = ranges.toValues();
    String sums =
        buildJoin(
            KeyRanges.ofSingleValues(numbers),
            restriction ->
                "select count(*), sum(" + hash + ") from (" + query.apply(restriction) + ") d");
    return String.format(
        "select (%s::int8[])[tieout_range.number], d.count, d.sum from %s where d.count > 0",
        LongStream.of(numbers).mapToObj(Long::toString).collect(joining(",", "'{", "}'")), sums);
  }

  private String buildJoin(KeyRanges joined, Function<RangeRestriction, String> query)
      throws SQLException {
    PartitionStrategy split = divider.requireStrategy(List.of());
    return getAddresses()
        .buildRangeJoin(
            IntStream.range(0, joined.size())
                .mapToLong(range -> getAddress(joined.getLow(range)))
                .toArray(),
            IntStream.range(0, joined.size())
                .mapToLong(range -> getAddress(joined.getHigh(range) + 1))
                .toArray(),
            condition -> query.apply(new RangeRestriction(split, condition)));
  }

  /**
   * {@code leading} replaces the first column, since it may be an equal column of a joined table.
   */
  private List<String> buildConditions(List<InputColumn> fields, String leading, long range) {
    List<String> columns = new ArrayList<>(List.of(leading));
    fields.stream().skip(1).forEach(field -> columns.add(field.sql));
    return new BoundarySql(columns)
        .buildConditions(getLiterals(fields, range), getLiterals(fields, range + 1));
  }

  private List<String> getLiterals(List<InputColumn> fields, long range) {
    Row start = boundaries.getStart(range);
    return start == null
        ? List.of()
        : BoundarySql.toLiterals(start, DatasetDivider.toColumns(fields), dialect);
  }

  private long getAddress(long range) {
    Row start = boundaries.getStart(range);
    if (start == null) {
      return range == 0 ? 0 : Long.MAX_VALUE;
    }
    return start.getLong(0);
  }

  private RowAddresses getAddresses() {
    return requireNonNull(dialect.getRowAddresses());
  }
}
