package io.tieout.core.structure;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.math.BigDecimal;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The values that a column's type can hold, in terms that do not depend on its engine. */
public final class TypeCapacity {
  public static final long UNLIMITED = Long.MAX_VALUE;

  /** The characters of a character set. Each constant includes those before it. */
  public enum Repertoire {
    LEGACY,
    BASIC_MULTILINGUAL_PLANE,
    UNICODE
  }

  private static final int UUID_LENGTH = 36;

  /**
   * The length of an ISO 8601 timestamp with nanoseconds and an offset, which also fits any float.
   */
  private static final int SCALAR_LENGTH = 35;

  /** The number of decimal digits that round-trip through each floating-point type. */
  private static final int REAL_DIGITS = 6;

  private static final int DOUBLE_DIGITS = 15;

  public final LogicalType kind;

  /** The range of an exact number, or of a time's year; null where the type sets no limit. */
  public final @Nullable BigDecimal min;

  public final @Nullable BigDecimal max;

  /**
   * The fractional digits of an exact number or of a time; null if they are unlimited or unknown.
   */
  public final @Nullable Integer scale;

  /** The length of its longest value, in characters or, for binary, in bytes. */
  public final long maxLength;

  /** Every value up to this length fits. It is less than the maximum if that is set in bytes. */
  public final long guaranteedLength;

  /** Null if unknown. */
  public final @Nullable Repertoire repertoire;

  /** Empty unless the type is an enum. */
  public final List<String> labels;

  public TypeCapacity(
      @JsonProperty("kind") LogicalType kind,
      @JsonProperty("min") @Nullable BigDecimal min,
      @JsonProperty("max") @Nullable BigDecimal max,
      @JsonProperty("scale") @Nullable Integer scale,
      @JsonProperty("maxLength") long maxLength,
      @JsonProperty("guaranteedLength") long guaranteedLength,
      @JsonProperty("repertoire") @Nullable Repertoire repertoire,
      @JsonProperty("labels") List<String> labels) {
    this.kind = kind;
    this.min = min;
    this.max = max;
    this.scale = scale;
    this.maxLength = maxLength;
    this.guaranteedLength = guaranteedLength;
    this.repertoire = repertoire;
    this.labels = List.copyOf(labels);
  }

  /** From what a driver reports for {@code column}. */
  public static TypeCapacity of(Column column) {
    if (column.kind == LogicalType.BOOLEAN) {
      return ofInteger(1, false);
    }
    if (column.kind == LogicalType.INTEGER) {
      return ofInteger(
          column.size == Column.SMALLINT_DIGITS
              ? Short.SIZE
              : column.size == Column.INT_DIGITS ? Integer.SIZE : Long.SIZE,
          true);
    }
    if (column.kind == LogicalType.DECIMAL && column.scale != null && column.size > 0) {
      BigDecimal max =
          BigDecimal.TEN.pow(column.size).subtract(BigDecimal.ONE).scaleByPowerOfTen(-column.scale);
      return ofRange(column.kind, max.negate(), max, column.scale);
    }
    boolean sized =
        column.size > 0
            && column.size < Integer.MAX_VALUE
            && (column.kind == LogicalType.TEXT || column.kind == LogicalType.BINARY);
    long length = sized ? column.size : UNLIMITED;
    return new TypeCapacity(
        column.kind,
        null,
        null,
        column.kind.hasSeconds() ? column.scale : null,
        length,
        length,
        null,
        List.of());
  }

  public static TypeCapacity ofInteger(int bitCount, boolean signed) {
    BigDecimal limit = BigDecimal.valueOf(2).pow(signed ? bitCount - 1 : bitCount);
    return ofRange(
        LogicalType.INTEGER,
        signed ? limit.negate() : BigDecimal.ZERO,
        limit.subtract(BigDecimal.ONE),
        0);
  }

  public static TypeCapacity ofRange(
      LogicalType kind, BigDecimal min, @Nullable BigDecimal max, @Nullable Integer scale) {
    return new TypeCapacity(kind, min, max, scale, UNLIMITED, UNLIMITED, null, List.of());
  }

  public static TypeCapacity ofLength(
      LogicalType kind, long maxLength, long guaranteedLength, @Nullable Repertoire repertoire) {
    return new TypeCapacity(
        kind, null, null, null, maxLength, guaranteedLength, repertoire, List.of());
  }

  public static TypeCapacity ofEnum(List<String> labels) {
    long length = labels.stream().mapToLong(label -> label.codePoints().count()).max().orElse(0);
    return new TypeCapacity(LogicalType.TEXT, null, null, null, length, 0, null, labels);
  }

  /** Whether this type holds every value of {@code source} exactly. */
  public boolean canHold(TypeCapacity source) {
    if (!labels.isEmpty()) {
      return !source.labels.isEmpty() && labels.containsAll(source.labels);
    }
    switch (kind) {
      case TEXT:
        return source.kind != LogicalType.BINARY
            && source.getTextLength() <= guaranteedLength
            && (repertoire == null
                || source.repertoire == null
                || repertoire.compareTo(source.repertoire) >= 0);
      case BINARY:
        return source.kind == kind && source.maxLength <= guaranteedLength;
      case INTEGER:
      case DECIMAL:
        return source.kind.isNumber()
            && coversRange(source)
            && (scale == null || (source.scale != null && source.scale <= scale));
      case REAL:
        return source.kind == kind || source.countDigits() <= REAL_DIGITS;
      case DOUBLE:
        return source.kind.isFloat() || source.countDigits() <= DOUBLE_DIGITS;
      case TIMESTAMP:
      case INSTANT:
        return source.kind.isDateTime() && coversRange(source) && coversFractionalSeconds(source);
      default:
        return source.kind == kind && coversFractionalSeconds(source);
    }
  }

  private boolean coversRange(TypeCapacity source) {
    return (min == null || (source.min != null && min.compareTo(source.min) <= 0))
        && (max == null || (source.max != null && max.compareTo(source.max) >= 0));
  }

  private boolean coversFractionalSeconds(TypeCapacity source) {
    return scale == null || source.scale == null || source.scale <= scale;
  }

  /** The precision of an exact number; {@link #UNLIMITED} for any other type. */
  private long countDigits() {
    return kind.isNumber() && max != null ? max.precision() : UNLIMITED;
  }

  /** The length of its longest value as text. */
  private long getTextLength() {
    if (countDigits() != UNLIMITED) {
      return countDigits() + "-0.".length();
    }
    if (kind == LogicalType.UUID) {
      return UUID_LENGTH;
    }
    return kind.isFloat() || kind.isDateTime() || kind == LogicalType.TIME
        ? SCALAR_LENGTH
        : maxLength;
  }
}
