package io.tieout.engine.suite;

import static java.util.stream.Collectors.toList;

import io.tieout.core.job.Compare;
import io.tieout.core.job.Rule;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.plan.Side;
import io.tieout.engine.plan.DatasetPair;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies the columns that a suite's {@code defaults} name to one table, where it has them. */
public final class ColumnDefaults {
  private final Compare defaults;
  private final TablePair table;
  private final DatasetPair sides;

  public ColumnDefaults(Compare defaults, TablePair table, DatasetPair sides) {
    this.defaults = defaults;
    this.table = table;
    this.sides = sides;
  }

  /** Every column name in {@code compare}. */
  public static List<SourceText> listColumnNames(Compare compare) {
    return Stream.concat(
            Stream.of(compare.keys, compare.exclude, compare.display, compare.drillDown)
                .flatMap(List::stream),
            compare.rules.stream().map(rule -> rule.column))
        .collect(toList());
  }

  /** Whether the default {@code name} refers to a column of either side. */
  public boolean matchesColumn(SourceText name) {
    return hasColumnOnEitherSide(name)
        || (defaults.exclude.contains(name) && findExcludedColumn(name).isPresent());
  }

  /** The table's comparison. Its own fields take precedence for each column that they name. */
  public Compare createCompare() {
    Compare own = table.compare;
    List<SourceText> ownColumns = listColumnNames(own);
    List<SourceText> keys =
        own.keys.isEmpty()
                && defaults.keys.stream()
                    .allMatch(
                        key ->
                            hasColumnOnBothSides(key)
                                && !contains(own.exclude, key)
                                && !contains(own.display, key))
            ? defaults.keys
            : own.keys;
    List<SourceText> exclude = new ArrayList<>(own.exclude);
    defaults.exclude.stream()
        .flatMap(name -> findExcludedColumn(name).stream())
        .filter(name -> !contains(ownColumns, name))
        .forEach(exclude::add);
    List<SourceText> display = new ArrayList<>(own.display);
    defaults.display.stream()
        .filter(name -> hasColumnOnBothSides(name) && !contains(ownColumns, name))
        .forEach(display::add);
    List<SourceText> ruleColumns = own.rules.stream().map(rule -> rule.column).collect(toList());
    List<Rule> rules = new ArrayList<>(own.rules);
    defaults.rules.stream()
        .filter(rule -> hasColumnOnBothSides(rule.column) && !contains(ruleColumns, rule.column))
        .forEach(rules::add);
    Compare levels = own.drillDown.isEmpty() && areKeys(defaults.drillDown, keys) ? defaults : own;
    return own.withColumns(keys, exclude, display, rules, levels.drillDown, levels.totalsOnly);
  }

  private boolean areKeys(List<SourceText> names, List<SourceText> statedKeys) {
    List<SourceText> keys =
        statedKeys.isEmpty()
            ? sides.getMetadata(Side.SOURCE).primaryKey.stream()
                .map(SourceText::of)
                .collect(toList())
            : statedKeys;
    return names.stream().allMatch(name -> contains(keys, name));
  }

  /** {@code name} is a column, or a table and a column with a dot between them. */
  private Optional<SourceText> findExcludedColumn(SourceText name) {
    if (hasColumnOnEitherSide(name)) {
      return Optional.of(name);
    }
    for (int dot = name.text.indexOf('.'); dot >= 0; dot = name.text.indexOf('.', dot + 1)) {
      SourceText column = new SourceText(name.text.substring(dot + 1), name.line);
      if (contains(List.of(SourceText.of(table.name)), SourceText.of(name.text.substring(0, dot)))
          && hasColumnOnEitherSide(column)) {
        return Optional.of(column);
      }
    }
    return Optional.empty();
  }

  private boolean hasColumnOnEitherSide(SourceText name) {
    return hasColumn(Side.SOURCE, name) || hasColumn(Side.TARGET, name);
  }

  private boolean hasColumnOnBothSides(SourceText name) {
    return hasColumn(Side.SOURCE, name) && hasColumn(Side.TARGET, name);
  }

  private boolean hasColumn(Side side, SourceText name) {
    DatasetMetadata metadata = sides.getMetadata(side);
    return IdentifierMatcher.indexOf(name.text, Column.getNames(metadata.columns)) >= 0
        || metadata.unreadableColumns.contains(name.text);
  }

  static boolean contains(List<SourceText> names, SourceText name) {
    return names.stream()
        .anyMatch(candidate -> IdentifierMatcher.indexOf(name.text, List.of(candidate.text)) == 0);
  }
}
