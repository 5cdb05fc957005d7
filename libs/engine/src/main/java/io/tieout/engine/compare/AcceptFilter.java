package io.tieout.engine.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.equality.ComparedKey;
import io.tieout.core.job.AcceptedDifference;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.result.AcceptResult;
import io.tieout.core.result.AcceptResult.Status;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.task.EncodedDifference;
import io.tieout.core.value.Value;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Removes the differences that the job accepts. An entry matches at most one difference. */
public final class AcceptFilter implements EncodedDifferenceSink {
  private final List<AcceptedDifference> entries;
  private final Status[] statuses;
  private final ColumnMapping mapping;
  private final ComparedKey comparedKey;
  private final ResultHeader header;
  private final EncodedDifferenceSink remaining;

  /** The indexes of the entries that can still match, by their key in the header's order. */
  private final Map<List<String>, List<Integer>> candidates = new HashMap<>();

  /** Entries whose last day is before {@code today} match nothing. */
  public AcceptFilter(
      List<AcceptedDifference> entries,
      LocalDate today,
      ColumnMapping mapping,
      EncodedDifferenceSink remaining) {
    this.entries = entries;
    this.statuses = new Status[entries.size()];
    this.mapping = mapping;
    this.comparedKey = new ComparedKey(mapping);
    this.header = ResultHeader.of(mapping, null);
    this.remaining = remaining;
    for (int index = 0; index < entries.size(); index++) {
      AcceptedDifference entry = entries.get(index);
      statuses[index] =
          entry.until != null && entry.until.isBefore(today) ? Status.EXPIRED : Status.STALE;
      Map<Integer, String> key = indexValues(entry.key, header.keys);
      if (statuses[index] == Status.STALE
          && !key.containsKey(-1)
          && key.size() == header.keys.size()) {
        candidates
            .computeIfAbsent(
                normalizeKey(new ArrayList<>(key.values())), unused -> new ArrayList<>())
            .add(index);
      }
    }
  }

  @Override
  public void accept(byte[] chunk) {
    if (candidates.isEmpty()) {
      remaining.accept(chunk);
      return;
    }
    ByteSink unmatched = new ByteSink();
    for (EncodedDifference difference : EncodedDifference.read(chunk)) {
      if (!claimEntry(difference.toDifference(mapping, comparedKey))) {
        difference.writeTo(unmatched);
      }
    }
    remaining.accept(unmatched.toArray());
  }

  public synchronized List<AcceptResult> getResults() {
    return IntStream.range(0, entries.size())
        .mapToObj(index -> new AcceptResult(entries.get(index), statuses[index]))
        .collect(toList());
  }

  private synchronized boolean claimEntry(Difference row) {
    for (int index : candidates.getOrDefault(normalizeKey(row.key), List.of())) {
      if (statuses[index] == Status.STALE && matches(entries.get(index), row)) {
        statuses[index] = Status.ACCEPTED;
        return true;
      }
    }
    return false;
  }

  /** An entry for a row on both sides must name exactly the columns that differ. */
  private boolean matches(AcceptedDifference entry, Difference row) {
    return AcceptResult.getOp(entry) == row.op
        && hasValues(row.source, entry.source)
        && hasValues(row.target, entry.target)
        && (row.op != Difference.Op.U
            || indexValues(requireNonNull(entry.source), header.columns)
                .keySet()
                .equals(Set.copyOf(row.changed)));
  }

  private boolean hasValues(@Nullable List<String> cells, @Nullable Map<String, String> values) {
    if (cells == null || values == null) {
      return true;
    }
    Map<Integer, String> expected = indexValues(values, header.columns);
    return !expected.containsKey(-1)
        && expected.entrySet().stream()
            .allMatch(
                value -> {
                  String column = header.columns.get(value.getKey());
                  return Objects.equals(
                      normalizeValue(column, value.getValue()),
                      normalizeValue(column, cells.get(value.getKey())));
                });
  }

  /** Keys {@code values} by the indexes of their columns in {@code names}, or by -1. */
  private static Map<Integer, String> indexValues(Map<String, String> values, List<String> names) {
    Map<Integer, String> indexed = new TreeMap<>();
    values.forEach((name, value) -> indexed.put(IdentifierMatcher.indexOf(name, names), value));
    return indexed;
  }

  private List<String> normalizeKey(List<String> key) {
    List<String> normalized = new ArrayList<>();
    for (int index = 0; index < key.size(); index++) {
      normalized.add(normalizeValue(header.keys.get(index), key.get(index)));
    }
    return normalized;
  }

  /** An entry may write the number 10.5 as 10.50. */
  private @Nullable String normalizeValue(String column, @Nullable String value) {
    if (value == null || !value.endsWith("0") || !header.numeric.contains(column)) {
      return value;
    }
    return Value.parsePlainNumber(value)
        .map(number -> number.stripTrailingZeros().toPlainString())
        .orElse(value);
  }
}
