package io.tieout.core.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tieout.core.error.InternalErrorException;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.Side;
import io.tieout.core.value.Average;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Accumulates the partial aggregates of one group. */
public final class GroupAccumulator {
  private static final int PENDING_SCALE = 6;
  private static final long MAX_PENDING = 1L << 62;

  private final Aggregate[] functions;
  private final Value[] cells;

  /** For each sum or count, the small numbers that are not yet in its cell, in millionths. */
  private final long[] pending;

  /** {@code first} is a partial row, which may lack the displayed cells at its end. */
  public GroupAccumulator(Aggregate[] functions, Row first) {
    this.functions = functions;
    this.cells =
        IntStream.range(0, Math.min(functions.length, first.getCellCount()))
            .mapToObj(first::get)
            .toArray(Value[]::new);
    this.pending = new long[cells.length];
  }

  /** Returns the merge function of each cell of {@code side}; {@code NONE} for keys. */
  public static Aggregate[] getMergeFunctions(ColumnMapping mapping, Side side) {
    Aggregate[] functions =
        mapping.pairs.stream().map(pair -> pair.get(side).aggregate).toArray(Aggregate[]::new);
    Arrays.fill(functions, 0, mapping.keyCount, Aggregate.NONE);
    return functions;
  }

  public void merge(Row partial) {
    for (int cell = 0; cell < cells.length; cell++) {
      boolean isAdded = functions[cell] == Aggregate.SUM || functions[cell] == Aggregate.COUNT;
      long millionths =
          isAdded && cells[cell] instanceof Value.DecimalValue
              ? partial.findMillionths(cell)
              : Row.NOT_SMALL;
      if (millionths != Row.NOT_SMALL) {
        pending[cell] += millionths;
        if (Math.abs(pending[cell]) > MAX_PENDING) {
          applyPending(cell);
        }
      } else if (functions[cell] != Aggregate.NONE) {
        cells[cell] = merge(functions[cell], cells[cell], partial.get(cell));
      }
    }
  }

  /** Overwrites {@code row} with the merged cells. */
  public Row writeTo(Row row) {
    row.clear();
    for (int cell = 0; cell < cells.length; cell++) {
      applyPending(cell);
      cells[cell].addTo(row);
    }
    return row;
  }

  private void applyPending(int cell) {
    if (pending[cell] != 0) {
      cells[cell] =
          add(
              cells[cell],
              new Value.DecimalValue(BigDecimal.valueOf(pending[cell], PENDING_SCALE)));
      pending[cell] = 0;
    }
  }

  private static Value merge(Aggregate function, Value a, Value b) {
    if (a.isNull() || b.isNull()) {
      return a.isNull() ? b : a;
    }
    switch (function) {
      case COUNT:
      case SUM:
        return add(a, b);
      case AVG:
        Average x = (Average) a;
        Average y = (Average) b;
        return new Average(add(x.sum, y.sum), x.count + y.count);
      case MIN:
        return compare(a, b) <= 0 ? a : b;
      case MAX:
        return compare(a, b) >= 0 ? a : b;
      default:
        throw new InternalErrorException("Internal error: " + function + " does not merge");
    }
  }

  private static Value add(Value a, Value b) {
    if (a instanceof Value.DecimalValue && b instanceof Value.DecimalValue) {
      return new Value.DecimalValue(
          ((Value.DecimalValue) a).number.add(((Value.DecimalValue) b).number));
    }
    return new Value.FloatValue(toDouble(a) + toDouble(b), false);
  }

  /** Matches the generated SQL's order: NaN above all numbers, text by code point. */
  private static int compare(Value a, Value b) {
    if (a instanceof Value.DecimalValue && b instanceof Value.DecimalValue) {
      return ((Value.DecimalValue) a).number.compareTo(((Value.DecimalValue) b).number);
    }
    if (a instanceof Value.FloatValue || b instanceof Value.FloatValue) {
      return Double.compare(toDouble(a), toDouble(b));
    }
    if (a instanceof Value.TimeValue) {
      return Long.compare(((Value.TimeValue) a).nanos, ((Value.TimeValue) b).nanos);
    }
    if (a instanceof Value.TimestampValue && b instanceof Value.TimestampValue) {
      return ((Value.TimestampValue) a).utc.compareTo(((Value.TimestampValue) b).utc);
    }
    // Hex, "-infinity", "0000-00-00", a calendar date and "infinity" are all in order as text.
    return Arrays.compareUnsigned(toSortKey(a), toSortKey(b));
  }

  private static byte[] toSortKey(Value value) {
    String text = requireNonNull(value.render(LogicalType.TIMESTAMP));
    return (value instanceof Value.TimestampValue && text.startsWith("-") ? "0" : text)
        .getBytes(UTF_8);
  }

  /** A decimal is combined with a float only if the float is NaN or infinite. */
  private static double toDouble(Value number) {
    return number instanceof Value.FloatValue ? ((Value.FloatValue) number).number : 0;
  }
}
