package io.tieout.connectors.dataset;

import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a range of index columns as conditions that are each one range of the index. Together they
 * match each row of the range once, with NULL before every value.
 *
 * <p>The range of (a, b, c) from (1, 'x', 7) up to (1, 'z', 4) becomes these three, since a row
 * comparison would scan every row with a = 1:
 *
 * <pre>{@code
 * a = 1 and b = 'x' and c >= 7 and (b, c) before ('z', 4)
 * a = 1 and b > 'x' and b < 'z'
 * a = 1 and b = 'z' and b > 'x' and (c is null or c < 4)
 * }</pre>
 *
 * <p>The last terms of the first and third keep them right if a collation makes 'x' equal 'z'.
 */
final class BoundarySql {
  /** MariaDB compares a much longer literal as a float. */
  private static final int MAX_DIGITS = 38;

  private final List<String> columns;

  /** {@code columns} is the SQL of the index's columns. */
  BoundarySql(List<String> columns) {
    this.columns = columns;
  }

  /** Whether each cell of {@code key} has a literal that every engine reads back as that value. */
  static boolean hasLiterals(Row key, List<Column> keyColumns) {
    return IntStream.range(0, keyColumns.size())
        .allMatch(cell -> hasLiteral(key.get(cell), keyColumns.get(cell).kind));
  }

  static List<String> toLiterals(Row key, List<Column> keyColumns, SqlDialect dialect) {
    return IntStream.range(0, keyColumns.size())
        .mapToObj(cell -> KeyFilterSql.toLiteral(key.get(cell), keyColumns.get(cell).kind, dialect))
        .collect(toList());
  }

  /** {@code start} and {@code end} are literals; one of them may be empty, for an open end. */
  List<String> buildConditions(List<String> start, List<String> end) {
    int last = columns.size() - 1;
    int split = 0;
    StringBuilder prefix = new StringBuilder();
    for (;
        split < last
            && !start.isEmpty()
            && !end.isEmpty()
            && start.get(split).equals(end.get(split));
        split++) {
      prefix.append(compare(split, "=", start)).append(" and ");
    }
    List<String> conditions = new ArrayList<>();
    String after = start.isEmpty() ? "" : compare(split, split == last ? ">=" : ">", start);
    if (start.isEmpty()) {
      conditions.add(buildLess(split, end));
    } else {
      conditions.add(end.isEmpty() ? after : after + " and " + compare(split, "<", end));
    }
    if (split < last && !start.isEmpty()) {
      conditions.add(
          compare(split, "=", start)
              + " and "
              + buildAtLeast(split + 1, start)
              + (end.isEmpty() ? "" : " and " + buildBefore(split, end)));
    }
    if (split < last && !end.isEmpty()) {
      conditions.add(
          compare(split, "=", end)
              + (start.isEmpty() ? "" : " and " + after)
              + " and "
              + buildBefore(split + 1, end));
    }
    conditions.replaceAll(condition -> prefix + condition);
    return conditions;
  }

  private String buildAtLeast(int from, List<String> values) {
    String atLeast = compare(from, ">=", values);
    return from == columns.size() - 1
        ? atLeast
        : String.format(
            "%s and (%s or (%s))",
            atLeast, compare(from, ">", values), buildAtLeast(from + 1, values));
  }

  private String buildBefore(int from, List<String> values) {
    String less = buildLess(from, values);
    return from == columns.size() - 1
        ? less
        : String.format(
            "(%s or (%s and %s))", less, compare(from, "=", values), buildBefore(from + 1, values));
  }

  private String buildLess(int column, List<String> values) {
    return "(" + columns.get(column) + " is null or " + compare(column, "<", values) + ")";
  }

  private String compare(int column, String operator, List<String> values) {
    return columns.get(column) + " " + operator + " " + values.get(column);
  }

  private static boolean hasLiteral(Value value, LogicalType kind) {
    if (value.isNull() || !KeyFilter.hasLiteral(value, kind)) {
      return false;
    }
    if (value instanceof Value.DecimalValue) {
      return Value.toPlainString(((Value.DecimalValue) value).number).length() <= MAX_DIGITS;
    }
    // Invalid UTF-8 is decoded as U+FFFD.
    return !(value instanceof Value.TextValue)
        || ((Value.TextValue) value).text.indexOf('\ufffd') < 0;
  }
}
