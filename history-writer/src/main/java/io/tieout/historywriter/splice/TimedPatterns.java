package io.tieout.historywriter.splice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.load.StagingSpec;
import io.tieout.core.plan.Column;
import io.tieout.core.value.Row;
import io.tieout.historywriter.stage.DeletePattern;
import io.tieout.historywriter.stage.PatternIndex;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * The {@code T} rows of a target's logs, by event time. Each deletes the keys whose state at its
 * time matches it, so a late change can bring a key under an earlier one, or out from under it.
 */
final class TimedPatterns {
  /** One {@code T} row. */
  private static final class Deletion {
    /** Null for a row of another log. */
    final @Nullable BigDecimal order;

    Deletion(@Nullable BigDecimal order) {
      this.order = order;
    }
  }

  private final PatternIndex index;
  private final Map<String, Integer> idsByText = new HashMap<>();
  private final List<NavigableMap<Instant, Deletion>> deletionsById = new ArrayList<>();
  private final Set<Instant> appliedTimes = new HashSet<>();

  TimedPatterns(StagingSpec staging) {
    this.index = new PatternIndex(staging);
  }

  /** {@code isApplied} is false for a row of this run. */
  void add(String pattern, Instant time, @Nullable BigDecimal order, boolean isApplied) {
    if (idsByText.putIfAbsent(pattern, deletionsById.size()) == null) {
      index.add(DeletePattern.parse(pattern), BigDecimal.valueOf(deletionsById.size()));
      deletionsById.add(new TreeMap<>());
    }
    deletionsById
        .get(requireNonNull(idsByText.get(pattern)))
        .merge(
            time,
            new Deletion(order),
            (first, second) ->
                isAfter(second.order, first.order) || first.order == null ? second : first);
    if (isApplied) {
      appliedTimes.add(time);
    }
  }

  /** The columns that a row passed to {@link #findMatchingIds} must start with. */
  List<Column> getColumns() {
    return index.getColumns();
  }

  List<Integer> findMatchingIds(Row row) {
    return index.isEmpty()
        ? List.of()
        : index.findMatches(row).stream().map(BigDecimal::intValue).collect(toList());
  }

  boolean isEmpty() {
    return deletionsById.isEmpty();
  }

  /** Whether an earlier run applied a {@code T} at {@code time}. */
  boolean wasAppliedAt(Instant time) {
    return appliedTimes.contains(time);
  }

  /**
   * Returns when one of the patterns {@code ids} first deletes a state set at {@code time} by
   * {@code order}.
   */
  Optional<Instant> findFirstDeletion(
      Collection<Integer> ids, Instant time, @Nullable BigDecimal order) {
    return ids.stream()
        .map(deletionsById::get)
        .map(
            deletions -> {
              Deletion simultaneous = deletions.get(time);
              return simultaneous != null && isAfter(simultaneous.order, order)
                  ? time
                  : deletions.higherKey(time);
            })
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder());
  }

  private static boolean isAfter(@Nullable BigDecimal order, @Nullable BigDecimal other) {
    return order != null && other != null && order.compareTo(other) > 0;
  }
}
