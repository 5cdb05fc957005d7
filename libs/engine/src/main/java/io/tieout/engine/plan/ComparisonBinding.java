package io.tieout.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.tieout.core.equality.Normalizer;
import io.tieout.core.job.Compare;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.Rule;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Step;
import io.tieout.core.plan.Aggregate;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.Side;
import io.tieout.core.value.LogicalType;
import io.tieout.engine.plan.ColumnPairing.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A job's keys, column lists and rules, applied to the real columns. */
public final class ComparisonBinding {
  public final ColumnMapping mapping;
  /** The {@code drill_down} columns, as indexes into the column mapping. */
  public final List<Integer> drillDown = new ArrayList<>();

  private final Compare compare;
  private final DatasetPair sides;
  private final ColumnPairing pairing;
  private final Set<Entry> excluded;
  private final Set<Entry> displayed;
  /** Empty for all. */
  private final Set<Entry> selected;

  public ComparisonBinding(Compare compare, DatasetPair sides) {
    this.compare = compare;
    this.sides = sides;
    this.pairing = new ColumnPairing(sides);
    requireReadableColumns();
    this.excluded =
        compare.exclude.stream()
            .flatMap(name -> pairing.findExcluded(name).stream())
            .collect(toSet());
    this.displayed = findOnBothSides(compare.display, "display");
    this.selected = findOnBothSides(compare.only, "compare the column");

    List<Entry> keys = resolveKeys();
    requireGroupsAreKeys(keys);
    Set<Entry> ordered = new LinkedHashSet<>(keys);
    ordered.addAll(getComparedEntries());
    int significant = ordered.size();
    if (significant == 0) {
      throw compare.source.connection.toError(
          String.format(
              "There is nothing to compare: no column of %s has a matching, non-excluded column in %s.",
              compare.source.getLabel(), compare.target.getLabel()));
    }
    pairing.entries.stream()
        .filter(entry -> displayed.contains(entry) && !excluded.contains(entry))
        .forEach(ordered::add);
    Map<Entry, Rule> rules = bindRules(keys);
    this.mapping =
        new ColumnMapping(
            ordered.stream().map(entry -> createPair(entry, rules)).collect(toList()),
            keys.size(),
            significant);

    mapping.getSignificantPairs().forEach(Normalizer::validateFormats);
    for (SourceText name : compare.drillDown) {
      int key = keys.indexOf(pairing.findOnBothSides(name, "drill down by"));
      if (key < 0 || drillDown.contains(key)) {
        String reason = key < 0 ? "add it to `keys`." : "it is listed twice.";
        throw name.toError("Cannot drill down by `" + name + "`: " + reason);
      }
      drillDown.add(key);
    }
  }

  private Set<Entry> findOnBothSides(List<SourceText> names, String action) {
    return names.stream().map(name -> pairing.findOnBothSides(name, action)).collect(toSet());
  }

  private void requireReadableColumns() {
    for (Side side : Side.values()) {
      DatasetMetadata metadata = sides.getMetadata(side);
      Dataset dataset = sides.getQuery(side).dataset;
      Stream.of(compare.keys, compare.only, compare.display)
          .flatMap(List::stream)
          .forEach(name -> metadata.unreadableColumns.requireReadable(name, dataset));
      if (compare.only.isEmpty()) {
        metadata.unreadableColumns.requireExcluded(compare.exclude, dataset, metadata.columns);
      }
    }
  }

  /** The columns that only this side has, and that the job does not leave out. */
  public List<String> getUnmatchedColumns(Side side) {
    return pairing.entries.stream()
        .filter(entry -> entry.get(side.getOpposite()) == null && isSelected(entry))
        .map(Entry::getName)
        .collect(toList());
  }

  private boolean isSelected(Entry entry) {
    return !excluded.contains(entry) && (selected.isEmpty() || selected.contains(entry));
  }

  private List<Entry> getComparedEntries() {
    return pairing.entries.stream()
        .filter(entry -> entry.isPaired() && isSelected(entry) && !displayed.contains(entry))
        .collect(toList());
  }

  private List<Entry> resolveKeys() {
    List<Entry> keys = new ArrayList<>();
    for (SourceText name : compare.keys) {
      Entry key = pairing.findOnBothSides(name, "use the key");
      if (keys.contains(key) || excluded.contains(key) || displayed.contains(key)) {
        String reason = keys.contains(key) ? "listed twice." : "also under `exclude` or `display`.";
        throw name.toError("Cannot use the key `" + name + "`: it is " + reason);
      }
      keys.add(key);
    }
    return keys.isEmpty() ? getDefaultKeys() : keys;
  }

  /** The source's primary key, else what an aggregate groups by, else the whole row. */
  private List<Entry> getDefaultKeys() {
    List<Entry> primary =
        sides.getMetadata(Side.SOURCE).primaryKey.stream()
            .map(name -> pairing.find(SourceText.of(name), "use the key"))
            .collect(toList());
    if (!primary.isEmpty()
        && primary.stream()
            .allMatch(
                key -> key.isPaired() && !excluded.contains(key) && !displayed.contains(key))) {
      return primary;
    }
    for (Side side : Side.values()) {
      if (sides.getMetadata(side).grouped) {
        return getComparedEntries().stream()
            .filter(entry -> requireNonNull(entry.get(side)).aggregate == Aggregate.NONE)
            .collect(toList());
      }
    }
    return getComparedEntries();
  }

  private void requireGroupsAreKeys(List<Entry> keys) {
    for (Side side : Side.values()) {
      for (Entry entry : pairing.entries) {
        Column column = entry.get(side);
        if (sides.getMetadata(side).grouped
            && column != null
            && column.aggregate == Aggregate.NONE
            && !keys.contains(entry)) {
          throw findDeclaration(column, side)
              .toError(formatUngroupedError(column, sides.getLabel(side)));
        }
      }
    }
  }

  public static String formatUngroupedError(Column column, String dataset) {
    return String.format(
        "The column `%s` is neither a key nor an aggregate, but %s would be grouped by it. Add it to `keys`, aggregate it as in max(%s), or drop it.",
        column.name, dataset, column.name);
  }

  private SourceText findDeclaration(Column column, Side side) {
    Dataset dataset = sides.getQuery(side).dataset;
    List<Step.Output> outputs = dataset.steps.get(dataset.steps.size() - 1).columns;
    return outputs.isEmpty() ? dataset.connection : outputs.get(column.position).name;
  }

  private Map<Entry, Rule> bindRules(List<Entry> keys) {
    Map<Entry, Rule> rules = new HashMap<>();
    for (Rule rule : compare.rules) {
      Entry entry = pairing.findOnBothSides(rule.column, "apply a rule to");
      if (rules.put(entry, rule) != null) {
        throw rule.column.toError("There are two rules for `" + entry.getName() + "`.");
      }
      ColumnPair pair = createPair(entry, rules);

      boolean time =
          pair.anyMatch(column -> column.kind.isDateTime() || column.kind == LogicalType.TIME);
      String prefix = "Cannot allow a tolerance on `" + rule.column + "`: ";
      if (rule.hasTolerance() && keys.contains(entry)) {
        String detail = compare.keys.isEmpty() ? ", since the job states no `keys`." : ".";
        throw rule.column.toError(prefix + "it is a key" + detail);
      }
      if (rule.hasTolerance()
          && !pair.anyMatch(column -> column.kind.isNumber())
          && !pair.allMatch(Column::hasCells)
          && !(time && rule.relativeTolerance == null)) {
        throw rule.column.toError(prefix + "it is not a number on either side.");
      }
      if (rule.precision != null && !time) {
        throw rule.column.toError(
            "Cannot apply `precision` to `" + rule.column + "`: it is not a time on either side.");
      }
    }
    return rules;
  }

  private static ColumnPair createPair(Entry entry, Map<Entry, Rule> rules) {
    return new ColumnPair(
        requireNonNull(entry.source),
        requireNonNull(entry.target),
        rules.getOrDefault(entry, Rule.none(entry.getName())));
  }
}
