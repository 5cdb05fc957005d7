package io.tieout.connectors.file;

import io.tieout.core.plan.Column;
import io.tieout.core.value.LogicalType;
import java.util.Objects;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The type of a column that several files have. */
final class ColumnUnion {
  /** The type name of a column that holds only NULLs, as Parquet calls it. */
  static final String NULL_TYPE = "unknown";

  private ColumnUnion() {}

  /** Null unless one type holds the values of both exactly. It has the name of {@code first}. */
  static @Nullable Column merge(Column first, Column second) {
    if (second.typeName.equals(NULL_TYPE)) {
      return first;
    }
    if (first.typeName.equals(NULL_TYPE)) {
      return second.withProjection(first.name, first.position, first.aggregate, first.origin);
    }
    if (first.kind == second.kind
        && first.size == second.size
        && Objects.equals(first.scale, second.scale)) {
      return first;
    }
    if (first.kind == second.kind && first.kind != LogicalType.DECIMAL) {
      boolean isSecondWider =
          second.size > first.size
              || (first.scale != null && second.scale != null && second.scale > first.scale);
      return isSecondWider ? first.withType(first.kind, second.size, second.scale) : first;
    }
    boolean areExact =
        Stream.of(first, second)
            .allMatch(column -> column.kind.isNumber() && !column.kind.isFloat());
    return areExact ? first.withType(LogicalType.DECIMAL, 0, null) : null;
  }
}
