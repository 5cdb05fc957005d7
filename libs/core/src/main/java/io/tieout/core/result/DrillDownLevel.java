package io.tieout.core.result;

import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One level of a drill-down. */
public final class DrillDownLevel {
  /** The maximum number of groups that a level lists. */
  public static final int LISTED_GROUPS = 200;

  /** One group, with its totals in the order of the level's {@code totals}. */
  public static final class Group {
    /** Differing groups first, and then those with the largest error. */
    public static final Comparator<Group> LARGEST_ERROR_FIRST =
        Comparator.<Group, Boolean>comparing(group -> group.differs)
            .thenComparing(group -> group.error)
            .reversed();

    /** The largest absolute difference of any of its totals. */
    private final BigDecimal error;

    public final List<String> key;
    public final boolean differs;
    /** Null where the source lacks the group. */
    public final @Nullable List<String> source;
    /** Null where the target lacks the group. */
    public final @Nullable List<String> target;

    public Group(
        List<String> key,
        boolean differs,
        @Nullable List<String> source,
        @Nullable List<String> target) {
      this.key = key;
      this.differs = differs;
      this.source = source;
      this.target = target;
      int totalCount = source != null ? source.size() : target != null ? target.size() : 0;
      this.error =
          IntStream.range(0, totalCount)
              .mapToObj(this::findDifference)
              .flatMap(Optional::stream)
              .map(BigDecimal::abs)
              .reduce(BigDecimal.ZERO, BigDecimal::max);
    }

    /**
     * Source total minus target total, with a missing one as zero. Empty unless both are numbers.
     */
    public Optional<BigDecimal> findDifference(int index) {
      return parseTotal(source, index)
          .flatMap(total -> parseTotal(target, index).map(total::subtract));
    }

    private static Optional<BigDecimal> parseTotal(@Nullable List<String> side, int index) {
      return Value.parsePlainNumber(side == null ? "0" : Objects.toString(side.get(index), "0"));
    }
  }

  public final List<String> keys;
  /** The names of the columns that are rolled up. */
  public final List<String> totals;

  public final long identical;
  public final long differing;
  /** Up to {@link #LISTED_GROUPS}, in the order of {@link Group#LARGEST_ERROR_FIRST}. */
  public final List<Group> groups;

  public DrillDownLevel(
      List<String> keys, List<String> totals, long identical, long differing, List<Group> groups) {
    this.keys = List.copyOf(keys);
    this.totals = List.copyOf(totals);
    this.identical = identical;
    this.differing = differing;
    this.groups = List.copyOf(groups);
  }

  public long getCompared() {
    return identical + differing;
  }
}
