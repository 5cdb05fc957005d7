package io.tieout.core.partition;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.equality.Normalizer;
import io.tieout.core.equality.RowNormalizer;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.Side;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The values that some of the key columns are restricted to. */
public final class KeyFilter {
  /** Above this size, sending the filter with every task costs more than it saves. */
  public static final int MAX_BYTES = 2 << 20;

  /** Above this count of OR terms, SQL filters each column separately, which is faster. */
  public static final int MAX_ALTERNATIVES = 50;

  /** Indexes into the {@link ColumnMapping}. */
  public final List<Integer> columns;
  /** Each is the normal form of those columns, as a {@link Row} encodes it. */
  public final List<byte[]> values;

  public KeyFilter(
      @JsonProperty("columns") List<Integer> columns, @JsonProperty("values") List<byte[]> values) {
    this.columns = List.copyOf(columns);
    this.values = List.copyOf(values);
  }

  /** Returns this filter with those of {@code added} that it lacks. */
  public KeyFilter withAddedValues(List<byte[]> added) {
    return new KeyFilter(
        columns,
        Stream.concat(values.stream(), added.stream())
            .map(ByteBuffer::wrap)
            .distinct()
            .map(ByteBuffer::array)
            .collect(toList()));
  }

  /** The exact test, for one side's rows whose cell {@code cells[i]} is the filter's column i. */
  public Predicate<Row> toPredicate(ColumnMapping mapping, Side side, List<Integer> cells) {
    Set<ByteBuffer> accepted = values.stream().map(ByteBuffer::wrap).collect(toSet());
    RowNormalizer normalizer =
        new RowNormalizer(columns.stream().map(mapping.pairs::get).collect(toList()), side);
    Row key = new Row();
    return row -> {
      key.clear();
      for (int cell : cells) {
        key.addCell(row, cell);
      }
      Row normal = normalizer.apply(key);
      return accepted.contains(ByteBuffer.wrap(normal.array(), 0, normal.size()));
    };
  }

  /**
   * The indexes into {@link #columns} that can be pushed down: SQL's equality must match every row
   * that Tieout's does, and each value must have a literal on both sides.
   */
  public List<Integer> getPushdownColumns(ColumnMapping mapping) {
    List<Integer> testable = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      ColumnPair pair = mapping.pairs.get(columns.get(i));
      if (Normalizer.isIdentity(pair) && isSameFamily(pair.source.kind, pair.target.kind)) {
        testable.add(i);
      }
    }
    Row row = new Row();
    for (byte[] value : values) {
      row.load(value);
      testable.removeIf(
          i -> !hasLiteral(row.get(i), mapping.pairs.get(columns.get(i)).source.kind));
    }
    return testable;
  }

  /** Whether the SQL predicate matches no additional rows. */
  public boolean isExactInSql(ColumnMapping mapping) {
    return (columns.size() == 1 || values.size() <= MAX_ALTERNATIVES)
        && getPushdownColumns(mapping).size() == columns.size();
  }

  private static boolean isSameFamily(LogicalType a, LogicalType b) {
    if (a.isNumber() && b.isNumber()) {
      return !a.isFloat() && !b.isFloat();
    }
    return (a.isText() && b.isText()) || (a == b && a != LogicalType.TIME);
  }

  /** A value's type can differ from {@code kind}, since SQLite is dynamically typed. */
  public static boolean hasLiteral(Value value, LogicalType kind) {
    if (value instanceof Value.TextValue) {
      return (kind.isText() || kind == LogicalType.UUID)
          && ((Value.TextValue) value).text.indexOf('\0') < 0;
    }
    if (value instanceof Value.TimestampValue) {
      int year = ((Value.TimestampValue) value).utc.getYear();
      return year >= 1 && year <= 9999;
    }
    if (value instanceof Value.DecimalValue) {
      return kind.isNumber() || kind == LogicalType.BOOLEAN;
    }
    return value instanceof Value.BinaryValue ? kind == LogicalType.BINARY : value.isNull();
  }
}
