package io.tieout.engine.suite;

import static java.util.stream.Collectors.toList;

import io.tieout.core.job.Compare;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.plan.Side;
import io.tieout.core.result.StructureDifference;
import io.tieout.core.structure.TableStructure;
import io.tieout.engine.dispatch.Parallel;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.DatasetPair;
import io.tieout.protocol.Reply;
import io.tieout.protocol.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Fetches the structures of a suite's tables, and compares them under the suite's pairing. */
public final class StructureChecker {
  /** Maps the name of each paired table of the source, in lower case, to that of its target. */
  private final Map<String, String> targetTables = new HashMap<>();

  public StructureChecker(List<TablePair> tables) {
    for (TablePair table : tables) {
      SourceText source = table.compare.source.table;
      SourceText target = table.compare.target.table;
      if (source != null && target != null) {
        targetTables.put(
            SchemaListing.getSimpleName(source.text).toLowerCase(Locale.ROOT),
            SchemaListing.getSimpleName(target.text));
      }
    }
  }

  /** Empty if either side of {@code compare} is a query, a view or a file. */
  public List<StructureDifference> findDifferences(
      WorkerClient client, Compare compare, DatasetPair sides) {
    List<Optional<TableStructure>> structures =
        Parallel.map(
            List.of(Side.values()),
            2,
            side ->
                Optional.ofNullable(
                    client.request(
                            id ->
                                new Task.ReadStructure(
                                    id,
                                    side.select(compare.source, compare.target),
                                    side == Side.TARGET),
                            Reply.StructureRead.class)
                        .structure));
    TableStructure source = structures.get(0).orElse(null);
    TableStructure target = structures.get(1).orElse(null);
    if (source == null || target == null) {
      return List.of();
    }
    int[] targetIndexes =
        IdentifierMatcher.pairNames(
            getOutputNames(source, sides.getMetadata(Side.SOURCE)),
            getOutputNames(target, sides.getMetadata(Side.TARGET)));
    Map<String, String> sourceNames = new HashMap<>();
    for (int index = 0; index < targetIndexes.length; index++) {
      if (targetIndexes[index] >= 0) {
        sourceNames.put(
            target.columns.get(targetIndexes[index]).name, source.columns.get(index).name);
      }
    }
    boolean sameEngine =
        sides.getMetadata(Side.SOURCE).engineId.equals(sides.getMetadata(Side.TARGET).engineId);
    return new StructureComparison(
            source,
            target,
            sameEngine,
            sourceNames,
            name -> ColumnDefaults.contains(compare.exclude, SourceText.of(name)),
            this::areTablesPaired)
        .findDifferences();
  }

  private boolean areTablesPaired(String source, String target) {
    return IdentifierMatcher.indexOf(
            targetTables.getOrDefault(source.toLowerCase(Locale.ROOT), source), List.of(target))
        == 0;
  }

  /** The name of each column of {@code table} after the dataset's {@code columns} renamed it. */
  private static List<String> getOutputNames(TableStructure table, DatasetMetadata dataset) {
    Map<String, String> outputNames = new HashMap<>();
    List<String> quotedNames = dataset.table == null ? List.of() : dataset.table.columns;
    for (int index = 0; index < quotedNames.size(); index++) {
      outputNames.put(
          SchemaListing.unquoteName(quotedNames.get(index)), dataset.columns.get(index).name);
    }
    return table.columns.stream()
        .map(column -> outputNames.getOrDefault(column.name, column.name))
        .collect(toList());
  }
}
