package io.tieout.engine.suite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.error.Suggestion;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.AcceptedDifference;
import io.tieout.core.job.Compare;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Suite;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.plan.Side;
import io.tieout.core.plan.TableList.ListedTable;
import io.tieout.core.result.TableResult;
import io.tieout.engine.dispatch.Parallel;
import io.tieout.engine.dispatch.WorkerClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists the two schemas of a suite, and pairs their tables by its entries and then by name. */
public final class TablePairing {
  private static final Pattern FILE_EXTENSION =
      Pattern.compile("(?i)\\.(csv|tsv|xlsx|parquet|jsonl)(\\.gz)?$");

  public final List<TablePair> pairs = new ArrayList<>();

  /** The selected tables that only one side has. */
  public final List<TableResult> unpaired = new ArrayList<>();

  /** A message for each side whose list of tables may be incomplete. */
  public final List<String> listErrors = new ArrayList<>();

  private final Suite suite;
  private final SchemaListing source;
  private final SchemaListing target;
  private final TableFilter filter;

  /** Throws if a table name in {@code suite} matches nothing, or if no table is selected. */
  TablePairing(Suite suite, SchemaListing source, SchemaListing target) {
    this.suite = suite;
    this.source = source;
    this.target = target;
    List<String> names =
        Stream.concat(source.getNames().stream(), target.getNames().stream()).collect(toList());
    if (names.isEmpty() && suite.tables.isEmpty()) {
      throw new UserErrorException(
          "Neither default schema has a table that its user can see. Check the URLs' databases and users.");
    }
    filter =
        new TableFilter(
            suite,
            Stream.concat(names.stream(), suite.tables.stream().map(entry -> entry.name.text))
                .collect(toList()));
    suite.tables.forEach(entry -> pairEntry(entry, names));
    pairUnclaimedTables(name -> name);
    pairUnclaimedTables(name -> FILE_EXTENSION.matcher(name).replaceFirst(""));
    addUnclaimedTables(source, Side.SOURCE);
    addUnclaimedTables(target, Side.TARGET);
    if (pairs.isEmpty() && unpaired.isEmpty()) {
      throw new UserErrorException(
          "The suite's `include` and `exclude` leave no table to compare.");
    }
    requireDistinctNames();
    assignAcceptedDifferences(names);
  }

  public static TablePairing create(WorkerClient client, Suite suite) {
    List<SchemaListing> sides =
        Parallel.map(
            List.of(suite.source, suite.target), 2, side -> SchemaListing.fetch(client, side));
    return new TablePairing(suite, sides.get(0), sides.get(1));
  }

  private void pairEntry(Suite.TableEntry entry, List<String> tableNames) {
    Compare compare = entry.compare;
    boolean statesSource = compare.source.table != null || compare.source.query != null;
    Optional<String> listedName =
        statesSource ? Optional.empty() : source.claimTable(entry.name.text);
    String name = listedName.orElse(entry.name.text);
    Optional<Dataset> sourceDataset = source.resolveDataset(compare.source, entry.name);
    Optional<Dataset> targetDataset = target.resolveDataset(compare.target, entry.name);
    if (sourceDataset.isEmpty() && (targetDataset.isEmpty() || compare.target.table != null)) {
      throw entry.name.toError(
          "Cannot use the entry `"
              + name
              + "` of `tables`: the source has no such table."
              + Suggestion.suggestName(name, tableNames));
    }
    if (!filter.isSelected(name)) {
      return;
    }
    if (sourceDataset.isPresent() && targetDataset.isPresent()) {
      long sizeBytes =
          listedName
              .map(table -> source.getTable(table).sizeBytes)
              .orElse(ListedTable.UNKNOWN_SIZE);
      pairs.add(
          new TablePair(
              name, compare.withDatasets(sourceDataset.get(), targetDataset.get()), sizeBytes));
    } else {
      unpaired.add(
          TableResult.ofUnpaired(name, sourceDataset.isPresent() ? Side.SOURCE : Side.TARGET));
    }
  }

  private void pairUnclaimedTables(UnaryOperator<String> normalizeName) {
    List<String> sourceNames = source.getUnclaimedNames();
    List<String> targetNames = target.getUnclaimedNames();
    List<String> normalizedSources = sourceNames.stream().map(normalizeName).collect(toList());
    int[] targetIndexes =
        IdentifierMatcher.pairNames(
            normalizedSources, targetNames.stream().map(normalizeName).collect(toList()));
    Compare template =
        suite.defaults.withColumns(List.of(), List.of(), List.of(), List.of(), List.of(), false);
    for (int i = 0; i < targetIndexes.length; i++) {
      if (targetIndexes[i] >= 0) {
        String name = sourceNames.get(i);
        String targetName = targetNames.get(targetIndexes[i]);
        Compare compare =
            template.withDatasets(
                source.createDataset(template.source, name),
                target.createDataset(template.target, targetName));
        if (filter.isSelectedWithoutEntry(name, targetName)) {
          pairs.add(new TablePair(name, compare, source.getTable(name).sizeBytes));
        }
      }
    }
  }

  private void addUnclaimedTables(SchemaListing listing, Side side) {
    listing.getUnclaimedNames().stream()
        .filter(name -> filter.isSelectedWithoutEntry(name) && !listing.getTable(name).child)
        .forEach(name -> unpaired.add(TableResult.ofUnpaired(name, side)));
    // A list of plain names does not depend on the tables that the user cannot see.
    boolean namesEveryTable =
        !suite.include.isEmpty() && suite.include.stream().noneMatch(TableFilter::hasWildcard);
    if (listing.tables.restriction != null && !namesEveryTable) {
      listErrors.add(
          String.format(
              "No verdict for the schema: the %s may have tables that were not compared, because %s. To compare only some tables, name one after each URL, or list them under a suite's `include`.",
              side.select("source", "target"), listing.tables.restriction));
    }
  }

  private void requireDistinctNames() {
    Set<String> names = new HashSet<>();
    for (TablePair pair : pairs) {
      if (!names.add(pair.name)) {
        throw new UserErrorException(
            "The suite has two tables named `"
                + pair.name
                + "`. Rename or remove its entry under `tables`.");
      }
    }
  }

  /** An entry for a table that is not compared has no effect. */
  private void assignAcceptedDifferences(List<String> listedNames) {
    List<String> pairedNames = pairs.stream().map(pair -> pair.name).collect(toList());
    List<String> names =
        Stream.of(
                pairedNames.stream(),
                listedNames.stream(),
                suite.tables.stream().map(entry -> entry.name.text))
            .flatMap(stream -> stream)
            .distinct()
            .collect(toList());
    Map<Integer, List<AcceptedDifference>> entriesByTable = new HashMap<>();
    for (AcceptedDifference entry : suite.accept) {
      SourceText table = requireNonNull(entry.table);
      int index = IdentifierMatcher.indexOf(table.text, pairedNames);
      if (index >= 0) {
        entriesByTable
            .computeIfAbsent(index, key -> new ArrayList<>(pairs.get(key).compare.accept))
            .add(entry);
      } else if (IdentifierMatcher.indexOf(table.text, names) < 0) {
        throw table.toError(
            "Cannot accept a difference in `"
                + table
                + "`: neither side has such a table."
                + Suggestion.suggestName(table.text, names));
      }
    }
    entriesByTable.forEach(
        (index, entries) -> {
          TablePair pair = pairs.get(index);
          pairs.set(
              index, new TablePair(pair.name, pair.compare.withAccept(entries), pair.sizeBytes));
        });
  }
}
