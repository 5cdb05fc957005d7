package io.tieout.core.equality;

import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneOffset;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Accepts normalized values that differ by no more than a tolerance. */
public final class Tolerance {
  private static final BigDecimal FLOAT_SUM_TOLERANCE = new BigDecimal("1e-9");
  /** A stored average with at least this precision is treated as a rounded quotient. */
  private static final int MIN_ROUNDED_DIGITS = 15;

  private final @Nullable BigDecimal absolute;
  private final @Nullable BigDecimal relative;
  private final boolean roundedAverages;

  public Tolerance(ColumnPair pair) {
    absolute = pair.rule.tolerance;
    boolean floatSums =
        pair.anyMatch(column -> column.origin != Column.Origin.STORED && column.kind.isFloat());
    BigDecimal configured = pair.rule.relativeTolerance;
    relative =
        !floatSums
            ? configured
            : configured == null ? FLOAT_SUM_TOLERANCE : configured.max(FLOAT_SUM_TOLERANCE);
    roundedAverages =
        pair.anyMatch(column -> column.origin == Column.Origin.AVERAGED)
            && !pair.allMatch(column -> column.aggregate == Aggregate.AVG)
            && !pair.anyMatch(
                column -> column.origin != Column.Origin.AVERAGED && column.scale != null);
  }

  public boolean isEnabled() {
    return absolute != null || relative != null || roundedAverages;
  }

  /** Returns {@code source} minus {@code target}, or null if the tolerance does not accept them. */
  public @Nullable BigDecimal findAcceptedDeviation(Value source, Value target) {
    BigDecimal a = toNumber(source);
    BigDecimal b = toNumber(target);
    if (a == null || b == null) {
      return null;
    }
    BigDecimal deviation = a.subtract(b);
    BigDecimal delta = deviation.abs();
    boolean accepted =
        (absolute != null && delta.compareTo(absolute) <= 0)
            || (relative != null && delta.compareTo(relative.multiply(a.abs().max(b.abs()))) <= 0)
            || (roundedAverages && (isRoundedFrom(a, b) || isRoundedFrom(b, a)));
    return accepted ? deviation : null;
  }

  private static boolean isRoundedFrom(BigDecimal shorter, BigDecimal longer) {
    return shorter.scale() > 0
        && shorter.precision() >= MIN_ROUNDED_DIGITS
        && longer.setScale(shorter.scale(), RoundingMode.HALF_UP).compareTo(shorter) == 0;
  }

  /** A number's value, or a time's in seconds. */
  static @Nullable BigDecimal toNumber(Value value) {
    if (value instanceof Value.TimestampValue) {
      Instant instant = ((Value.TimestampValue) value).utc.toInstant(ZoneOffset.UTC);
      return BigDecimal.valueOf(instant.getEpochSecond())
          .add(BigDecimal.valueOf(instant.getNano(), 9));
    }
    return value instanceof Value.TimeValue
        ? BigDecimal.valueOf(((Value.TimeValue) value).nanos, 9)
        : value.toDecimal();
  }
}
