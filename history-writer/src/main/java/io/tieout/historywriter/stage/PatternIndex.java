package io.tieout.historywriter.stage;

import static java.util.stream.Collectors.toList;

import io.tieout.core.load.Md5;
import io.tieout.core.load.StagingSpec;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.plan.Side;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Finds the last {@code T} row that matches a row, with one lookup for each distinct set of
 * non-NULL columns rather than one test for each {@code T}. Not thread-safe.
 */
public final class PatternIndex {
  /** The patterns that name the same columns. */
  private static final class Group {
    final List<Integer> cellIndexes = new ArrayList<>();
    final Map<String, BigDecimal> orderByValueHash = new HashMap<>();
  }

  private final List<StagingSpec.StagedColumn> storedColumns;
  private final List<String> storedNames;
  private final List<StagedValueConverter> selected = new ArrayList<>();
  private final Map<List<String>, Group> groups = new HashMap<>();
  private final Md5 md5 = new Md5();

  public PatternIndex(StagingSpec staging) {
    storedColumns =
        staging.dataColumns.stream().filter(entry -> entry.role.isStored()).collect(toList());
    storedNames = storedColumns.stream().map(entry -> entry.pair.source.name).collect(toList());
  }

  /** Ignores a pattern on a column that is no longer loaded: no row can be shown to match it. */
  public void add(DeletePattern pattern, BigDecimal order) {
    Group group = groups.get(pattern.columnNames);
    if (group == null) {
      if (pattern.columnNames.stream()
          .anyMatch(name -> IdentifierMatcher.indexOf(name, storedNames) < 0)) {
        return;
      }
      group = new Group();
      for (String name : pattern.columnNames) {
        group.cellIndexes.add(
            selectColumn(storedColumns.get(IdentifierMatcher.indexOf(name, storedNames))));
      }
      groups.put(pattern.columnNames, group);
    }
    group.orderByValueHash.merge(pattern.valueHash, order, BigDecimal::max);
  }

  public boolean isEmpty() {
    return groups.isEmpty();
  }

  /** The target's columns that a row passed to {@link #findLastMatch} must start with. */
  public List<Column> getColumns() {
    return selected.stream().map(converter -> converter.column.pair.target).collect(toList());
  }

  /** The columns that every pattern names. */
  public List<Column> getCommonColumns() {
    return IntStream.range(0, selected.size())
        .filter(
            cell -> groups.values().stream().allMatch(group -> group.cellIndexes.contains(cell)))
        .mapToObj(cell -> selected.get(cell).column.pair.target)
        .collect(toList());
  }

  /** The highest order of a pattern that matches {@code row}; null if none does. */
  public @Nullable BigDecimal findLastMatch(Row row) {
    return findMatches(row).stream().max(Comparator.naturalOrder()).orElse(null);
  }

  /** The highest order of each distinct pattern that matches {@code row}. */
  public List<BigDecimal> findMatches(Row row) {
    List<Value> normalized = new ArrayList<>();
    for (StagedValueConverter converter : selected) {
      normalized.add(converter.normalize(row.get(normalized.size()), Side.TARGET));
    }
    List<BigDecimal> orders = new ArrayList<>();
    for (Group group : groups.values()) {
      List<Value> values = group.cellIndexes.stream().map(normalized::get).collect(toList());
      BigDecimal order = group.orderByValueHash.get(DeletePattern.hashValues(values, md5));
      if (order != null) {
        orders.add(order);
      }
    }
    return orders;
  }

  private int selectColumn(StagingSpec.StagedColumn entry) {
    for (int index = 0; index < selected.size(); index++) {
      if (selected.get(index).column.equals(entry)) {
        return index;
      }
    }
    selected.add(new StagedValueConverter(entry));
    return selected.size() - 1;
  }
}
