package io.tieout.engine.suite;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.result.StructureDifference;
import io.tieout.core.result.StructureDifference.Category;
import io.tieout.core.structure.ColumnStructure;
import io.tieout.core.structure.KeyStructure;
import io.tieout.core.structure.TableStructure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the differences between the structures of one table on its two sides. */
final class StructureComparison {
  private final TableStructure source;
  private final TableStructure target;
  private final boolean sameEngine;

  /** Maps each paired column of the target to the source's name for it. */
  private final Map<String, String> sourceNames;

  /** Whether the job excludes the column of this name. */
  private final Predicate<String> isExcluded;

  /** Whether a table of the source and one of the target are the same table of the suite. */
  private final BiPredicate<String, String> areTablesPaired;

  private final List<StructureDifference> differences = new ArrayList<>();

  StructureComparison(
      TableStructure source,
      TableStructure target,
      boolean sameEngine,
      Map<String, String> sourceNames,
      Predicate<String> isExcluded,
      BiPredicate<String, String> areTablesPaired) {
    this.source = source;
    this.target = target;
    this.sameEngine = sameEngine;
    this.sourceNames = sourceNames;
    this.isExcluded = isExcluded;
    this.areTablesPaired = areTablesPaired;
  }

  List<StructureDifference> findDifferences() {
    for (ColumnStructure targetColumn : target.columns) {
      source.columns.stream()
          .filter(
              column ->
                  column.name.equals(sourceNames.get(targetColumn.name))
                      && !isExcluded.test(column.name))
          .forEach(column -> compareColumn(column, targetColumn));
    }
    compareKeys();
    return differences;
  }

  private void compareColumn(ColumnStructure sourceColumn, ColumnStructure targetColumn) {
    List<String> names = List.of(sourceColumn.name);
    if (sameEngine
        ? !sourceColumn.type.equals(targetColumn.type)
        : !targetColumn.capacity.canHold(sourceColumn.capacity)) {
      differences.add(
          new StructureDifference(Category.TYPE, names, sourceColumn.type, targetColumn.type));
    }
    if (sourceColumn.nullable != targetColumn.nullable) {
      differences.add(
          new StructureDifference(
              Category.NULLABILITY,
              names,
              sourceColumn.nullable ? "nullable" : "not null",
              targetColumn.nullable ? "nullable" : "not null"));
    }
    if (targetColumn.sequenceLag != null || (sourceColumn.sequenced && !targetColumn.sequenced)) {
      differences.add(
          new StructureDifference(
              Category.SEQUENCE,
              names,
              sourceColumn.sequenced ? "a sequence" : null,
              targetColumn.sequenceLag));
    }
  }

  /** A key that was altered is one difference, rather than a missing key and an extra one. */
  private void compareKeys() {
    List<KeyStructure> extraKeys =
        target.keys.stream()
            .filter(
                key ->
                    source.keys.stream().noneMatch(other -> areEqual(other, key))
                        && isReported(key, getSourceColumns(key)))
            .collect(toCollection(ArrayList::new));
    for (KeyStructure key : source.keys) {
      if (target.keys.stream().noneMatch(other -> areEqual(key, other))
          && isReported(key, key.columns)) {
        Optional<KeyStructure> altered =
            extraKeys.stream().filter(other -> areCounterparts(key, other)).findFirst();
        altered.ifPresent(extraKeys::remove);
        differences.add(
            new StructureDifference(
                key.category,
                key.columns,
                key.formatDefinition(),
                altered.map(KeyStructure::formatDefinition).orElse(null)));
      }
    }
    extraKeys.forEach(
        key ->
            differences.add(
                new StructureDifference(
                    key.category, getSourceColumns(key), null, key.formatDefinition())));
  }

  private boolean isReported(KeyStructure key, List<String> columns) {
    return !key.implicit && columns.stream().noneMatch(isExcluded);
  }

  private boolean areCounterparts(KeyStructure sourceKey, KeyStructure targetKey) {
    if (sourceKey.category == Category.PRIMARY_KEY && targetKey.category == Category.PRIMARY_KEY) {
      return true;
    }
    return (sourceKey.category == Category.FOREIGN_KEY)
            == (targetKey.category == Category.FOREIGN_KEY)
        && Set.copyOf(sourceKey.columns).equals(Set.copyOf(getSourceColumns(targetKey)));
  }

  /** The order of its columns does not change what a primary or unique key enforces. */
  private boolean areEqual(KeyStructure sourceKey, KeyStructure targetKey) {
    List<String> columns = getSourceColumns(targetKey);
    boolean ordered =
        sourceKey.category == Category.INDEX || sourceKey.category == Category.FOREIGN_KEY;
    return sourceKey.category == targetKey.category
        && (ordered
            ? sourceKey.columns.equals(columns)
            : Set.copyOf(sourceKey.columns).equals(Set.copyOf(columns)))
        && sourceKey.clauses.equals(targetKey.clauses)
        && (!sameEngine || sourceKey.engineClauses.equals(targetKey.engineClauses))
        && (sourceKey.category != Category.FOREIGN_KEY || haveSameReference(sourceKey, targetKey));
  }

  private boolean haveSameReference(KeyStructure sourceKey, KeyStructure targetKey) {
    int[] indexes =
        IdentifierMatcher.pairNames(sourceKey.referencedColumns, targetKey.referencedColumns);
    return areTablesPaired.test(sourceKey.referencedTable, targetKey.referencedTable)
        && IntStream.range(0, indexes.length).allMatch(index -> indexes[index] == index);
  }

  private List<String> getSourceColumns(KeyStructure targetKey) {
    return targetKey.columns.stream()
        .map(name -> sourceNames.getOrDefault(name, name))
        .collect(toList());
  }
}
