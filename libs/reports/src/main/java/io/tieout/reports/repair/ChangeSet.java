package io.tieout.reports.repair;

import static java.util.stream.Collectors.toList;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.bytes.Chunker;
import io.tieout.core.bytes.Spool;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.repair.RowLookup;
import io.tieout.core.result.Difference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import net.openhft.hashing.LongHashFunction;

/** The row changes of one table. They are spooled, so memory does not grow with their number. */
final class ChangeSet implements AutoCloseable {
  private static final int LOOKUP_ROWS = 200;

  final RepairTarget target;
  private final long[] counts = new long[Difference.Op.values().length];
  private Spool chunks = new Spool();
  private long digest;

  ChangeSet(RepairTarget target) {
    this.target = target;
  }

  /** Throws if no statement could resolve one of the differences. */
  void addDifferences(List<Difference> batch) {
    ByteSink encoded = new ByteSink();
    LongHashFunction hash = LongHashFunction.xx3(target.sql.hashCode());
    for (Difference row : batch) {
      int start = encoded.size();
      target.convertDifference(row).writeTo(encoded);
      digest += hash.hashBytes(encoded.array(), start, encoded.size() - start);
      counts[row.op.ordinal()]++;
    }
    if (!batch.isEmpty()) {
      chunks.add(encoded.toArray());
    }
  }

  long getCount(Difference.Op op) {
    return counts[op.ordinal()];
  }

  boolean isEmpty() {
    return LongStream.of(counts).sum() == 0;
  }

  /** The sum of the changes' hashes. */
  long getDigest() {
    return digest;
  }

  void forEachChange(Consumer<RowChange> action) {
    for (byte[] chunk : chunks) {
      for (ByteSource source = new ByteSource(chunk); source.hasMore(); ) {
        action.accept(RowChange.readFrom(source));
      }
    }
  }

  /**
   * Throws if a row would be deleted and inserted again under its primary key, which would reset
   * its unpaired columns. That takes a comparison key outside the primary key.
   */
  void requireNoResetColumns() {
    List<String> unpaired = target.listUnpairedColumns();
    if (unpaired.isEmpty()
        || target.primaryKey.isEmpty()
        || getCount(Difference.Op.I) == 0
        || target.columns.stream()
            .filter(column -> column.isKey)
            .allMatch(target.primaryKey::contains)) {
      return;
    }
    Set<List<String>> deletedKeys = new HashSet<>();
    forEachChange(
        change -> {
          if (change.isDelete()) {
            deletedKeys.add(getPrimaryKey(change.before));
          }
        });
    forEachChange(
        change -> {
          if (change.isInsert() && deletedKeys.contains(getPrimaryKey(change.after))) {
            throw SqlReport.createError(
                String.format(
                    "a row of %s would be deleted and inserted again, and lose its values of %s. Set `keys` to the target's primary key, %s, so that it is updated.",
                    target.sql, String.join(", ", unpaired), target.repair.primaryKey));
          }
        });
  }

  private List<String> getPrimaryKey(List<String> row) {
    return target.primaryKey.stream().map(column -> row.get(column.index)).collect(toList());
  }

  /** Appends the values of the unpaired columns to each deleted row. */
  void completeDeletedRows(Function<RowLookup, RowLookup.Result> reader) {
    if (getCount(Difference.Op.D) == 0 || target.listUnpairedColumns().isEmpty()) {
      return;
    }
    Spool completed = new Spool();
    try {
      Chunker chunker = new Chunker(completed::add);
      List<RowChange> deletes = new ArrayList<>();
      Map<String, Integer> usedDuplicates = new HashMap<>();
      forEachChange(
          change -> {
            if (!change.isDelete()) {
              change.writeTo(chunker.next());
              return;
            }
            if (deletes.size() == LOOKUP_ROWS) {
              lookUpRows(deletes, reader, usedDuplicates, chunker);
              deletes.clear();
            }
            deletes.add(change);
          });
      lookUpRows(deletes, reader, usedDuplicates, chunker);
      completed.add(chunker.drain());
    } finally {
      chunks.close();
      chunks = completed;
    }
  }

  /**
   * Rows that equal each other in the paired columns are assigned to their deletes in sorted order.
   */
  private void lookUpRows(
      List<RowChange> deletes,
      Function<RowLookup, RowLookup.Result> reader,
      Map<String, Integer> usedDuplicates,
      Chunker out) {
    StatementBuilder statements = new StatementBuilder(target, false);
    Map<String, List<RowChange>> byCondition =
        deletes.stream()
            .collect(
                Collectors.groupingBy(statements::matchDeletedRow, LinkedHashMap::new, toList()));
    RowLookup.Result result =
        reader.apply(
            new RowLookup(
                target.sql, target.listUnpairedColumns(), List.copyOf(byCondition.keySet())));
    target.setUnpairedColumns(result.columns);
    Iterator<List<List<String>>> matches = result.rows.iterator();
    byCondition.forEach(
        (condition, changes) -> {
          List<List<String>> rows = new ArrayList<>(matches.next());
          rows.sort(
              Comparator.comparing(
                  row -> new ByteSink().putStrings(row).toArray(), Arrays::compare));
          for (RowChange change : changes) {
            int index = rows.size() > 1 ? usedDuplicates.merge(condition, 1, Integer::sum) - 1 : 0;
            if (index >= rows.size()) {
              throw new UserErrorException(
                  "Cannot repair "
                      + target.sql
                      + ": a row has changed since it was compared. Nothing was changed.");
            }
            List<String> before = new ArrayList<>(change.before);
            before.addAll(rows.get(index));
            new RowChange(before, change.after).writeTo(out.next());
          }
        });
  }

  @Override
  public void close() {
    chunks.close();
  }
}
