package io.tieout.core.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.job.Rule;
import io.tieout.core.value.LogicalType;
import java.util.Objects;
import java.util.function.Predicate;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A source column, the target column that it is compared with, and their rule. */
public final class ColumnPair {
  public final Column source;
  public final Column target;
  public final Rule rule;

  public ColumnPair(
      @JsonProperty("source") Column source,
      @JsonProperty("target") Column target,
      @JsonProperty("rule") Rule rule) {
    this.source = source;
    this.target = target;
    this.rule = rule;
  }

  public Column get(Side side) {
    return side.select(source, target);
  }

  public boolean anyMatch(Predicate<Column> test) {
    return test.test(source) || test.test(target);
  }

  public boolean allMatch(Predicate<Column> test) {
    return test.test(source) && test.test(target);
  }

  /**
   * The type that a text of {@code side} is parsed as: the other side's, or a number or a time
   * where two files' cells have a tolerance.
   */
  public LogicalType getParseType(Side side) {
    Column other = get(side.getOpposite());
    if (allMatch(Column::hasCells) && rule.hasTolerance()) {
      boolean isTime = anyMatch(column -> requireNonNull(column.file).sqlType.isDateTime());
      return isTime ? LogicalType.TIMESTAMP : LogicalType.DECIMAL;
    }
    boolean isWholeNumber =
        other.kind == LogicalType.DECIMAL
            && other.hasDigits()
            && Objects.equals(other.scale, 0)
            && other.aggregate == Aggregate.NONE;
    return isWholeNumber ? LogicalType.INTEGER : other.kind;
  }

  /** The scale to round the averages of {@code side} to; null unless the other side has one. */
  public @Nullable Integer getRoundingScale(Side side) {
    Column other = get(side.getOpposite());
    return get(side).origin == Column.Origin.AVERAGED && other.origin != Column.Origin.AVERAGED
        ? other.scale
        : null;
  }

  /**
   * The kind that both databases can hash this pair as, so that equal hashes mean equal values;
   * null if there is none.
   */
  public @Nullable LogicalType getNativeHashType() {
    if (rule.changesValues() || anyMatch(column -> column.origin == Column.Origin.AVERAGED)) {
      return null;
    }
    if (source.kind == target.kind) {
      return source.kind;
    }
    if (allMatch(column -> column.kind.isText())) {
      return LogicalType.TEXT;
    }
    return allMatch(column -> column.kind.isNumber() && !column.kind.isFloat())
        ? LogicalType.DECIMAL
        : null;
  }
}
