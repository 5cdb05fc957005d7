package io.tieout.connectors.dataset;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.dialect.SqlDialect;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.Side;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * Translates a key filter to SQL, for the columns that the database can test.
 *
 * <p>The keys (A, 1), (A, 2) and (B, NULL) become {@code (x in ('A') and (y in (1, 2))) or (x in
 * ('B') and (y is null))}: unlike a list of tuples, this matches NULL and needs no casts.
 */
final class KeyFilterSql {
  private final SqlDialect dialect;
  private final List<Column> columns;
  private final UnaryOperator<String> reference;

  private KeyFilterSql(SqlDialect dialect, List<Column> columns, UnaryOperator<String> reference) {
    this.dialect = dialect;
    this.columns = List.copyOf(columns);
    this.reference = reference;
  }

  /** Returns a condition that matches a superset of the rows of {@code filter}. */
  static Optional<String> buildCondition(
      KeyFilter filter,
      ColumnMapping mapping,
      Side side,
      SqlDialect dialect,
      UnaryOperator<String> reference) {
    List<Column> columns =
        filter.columns.stream().map(pair -> mapping.pairs.get(pair).get(side)).collect(toList());
    List<Row> keys = filter.values.stream().map(value -> new Row().load(value)).collect(toList());
    List<Integer> testable =
        filter.getPushdownColumns(mapping).stream()
            .filter(cell -> dialect.canLookUp(columns.get(cell), getValues(keys, cell)))
            .collect(toList());
    if (testable.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(new KeyFilterSql(dialect, columns, reference).buildTree(keys, testable));
  }

  private static List<Value> getValues(List<Row> keys, int cell) {
    return keys.stream().map(key -> key.get(cell)).collect(toList());
  }

  private String buildTree(List<Row> keys, List<Integer> cells) {
    int cell = cells.get(0);
    Map<ByteBuffer, List<Row>> branches = new LinkedHashMap<>();
    for (Row key : keys) {
      int offset = key.getOffset(cell);
      ByteBuffer encoded = ByteBuffer.wrap(key.array(), offset, key.getOffset(cell + 1) - offset);
      branches.computeIfAbsent(encoded, unused -> new ArrayList<>()).add(key);
    }
    List<Value> values =
        branches.values().stream().map(branch -> branch.get(0).get(cell)).collect(toList());
    if (cells.size() == 1) {
      return buildInList(columns.get(cell), values);
    }
    List<Integer> rest = cells.subList(1, cells.size());
    if (branches.size() > KeyFilter.MAX_ALTERNATIVES) {
      return "(" + buildInList(columns.get(cell), values) + " and " + buildTree(keys, rest) + ")";
    }
    StringJoiner alternatives = new StringJoiner(" or ", "(", ")");
    for (List<Row> branch : branches.values()) {
      String equality = buildInList(columns.get(cell), List.of(branch.get(0).get(cell)));
      alternatives.add("(" + equality + " and " + buildTree(branch, rest) + ")");
    }
    return alternatives.toString();
  }

  private String buildInList(Column column, List<Value> values) {
    String sql = dialect.toSearched(reference.apply(column.name), column);
    List<Value> nonNull = values.stream().filter(value -> !value.isNull()).collect(toList());
    List<String> alternatives = new ArrayList<>();
    if (nonNull.size() < values.size()) {
      alternatives.add(sql + " is null");
    }
    if (!nonNull.isEmpty() && column.kind.isText()) {
      List<String> texts =
          nonNull.stream().map(value -> ((Value.TextValue) value).text).collect(toList());
      alternatives.add(dialect.buildTextIn(sql, column, texts));
    } else if (!nonNull.isEmpty()) {
      alternatives.add(
          nonNull.stream()
              .map(value -> toLiteral(value, column.kind, dialect))
              .collect(joining(", ", sql + " in (", ")")));
    }
    return "(" + String.join(" or ", alternatives) + ")";
  }

  static String toLiteral(Value value, LogicalType kind, SqlDialect dialect) {
    if (value instanceof Value.BinaryValue) {
      return dialect.toBinaryLiteral(((Value.BinaryValue) value).bytes);
    }
    if (kind.isDateTime()) {
      // The session's time zone is UTC.
      return dialect.toLiteral(
          requireNonNull(value.render(kind == LogicalType.DATE ? kind : LogicalType.TIMESTAMP))
              .replace('T', ' '));
    }
    String text = requireNonNull(value.render(kind));
    return value instanceof Value.DecimalValue ? text : dialect.toLiteral(text);
  }
}
