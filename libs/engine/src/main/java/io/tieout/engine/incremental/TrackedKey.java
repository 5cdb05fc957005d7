package io.tieout.engine.incremental;

import static java.util.stream.Collectors.toList;

import io.tieout.core.fingerprint.RowHasher;
import io.tieout.core.incremental.KeyTrace;
import io.tieout.core.incremental.WatchedTable;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.Side;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Row;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The key columns by which changes are tracked: those that every table has in its log, and that SQL
 * can look up. Rows with equal keys have equal tracked keys, so the rows of some tracked keys can
 * be compared on their own.
 */
final class TrackedKey {
  static final String NO_KEY_CAN_BE_LOOKED_UP =
      "No key can be looked up on both sides: each has a rule, a type that differs between the sides, or a type such as a float or an enum.";

  private static final Set<LogicalType> KINDS =
      EnumSet.of(
          LogicalType.INTEGER,
          LogicalType.DECIMAL,
          LogicalType.BOOLEAN,
          LogicalType.TEXT,
          LogicalType.BINARY,
          LogicalType.UUID,
          LogicalType.DATE,
          LogicalType.TIMESTAMP,
          LogicalType.INSTANT);

  private final ColumnMapping mapping;

  /** Indexes into {@link #mapping}. */
  private final List<Integer> columns;

  private TrackedKey(ColumnMapping mapping, List<Integer> columns) {
    this.mapping = mapping;
    this.columns = columns;
  }

  /**
   * The keys of {@code mapping} that need no normalization, and whose text in a log is unambiguous.
   */
  static TrackedKey findCandidates(ColumnMapping mapping) {
    return new TrackedKey(
        mapping,
        new KeyFilter(mapping.getKeyIndexes(), List.of())
            .getPushdownColumns(mapping).stream()
                .filter(
                    index ->
                        mapping
                            .pairs
                            .get(index)
                            .allMatch(
                                column ->
                                    KINDS.contains(column.kind)
                                        && !column.typeName.equals("money")))
                .collect(toList()));
  }

  boolean isEmpty() {
    return columns.isEmpty();
  }

  List<Integer> getPositions(Side side) {
    return columns.stream()
        .map(index -> mapping.pairs.get(index).get(side).position)
        .collect(toList());
  }

  /** Returns the columns of this key that {@code trace} found on {@code side}. */
  TrackedKey retainTraced(Side side, KeyTrace trace) {
    return new TrackedKey(
        mapping,
        columns.stream()
            .filter(index -> trace.positions.contains(mapping.pairs.get(index).get(side).position))
            .collect(toList()));
  }

  /** The tables of {@code trace}, each with its columns for this key. */
  List<WatchedTable> selectTables(Side side, KeyTrace trace) {
    List<Integer> indexes =
        getPositions(side).stream().map(trace.positions::indexOf).collect(toList());
    return trace.tables.stream().map(table -> table.selectKeyColumns(indexes)).collect(toList());
  }

  /**
   * Text that changes whenever the rows of {@code dataset}, or their tracked keys, may mean
   * something else.
   */
  String describeDataset(DatasetMetadata dataset) {
    return columns
        + " "
        + dataset.database.loginId
        + " "
        + dataset.sql
        + mapping.getKeyPairs().stream().map(pair -> pair.source.name).collect(toList())
        + dataset.columns.stream()
            .map(column -> column.name + " " + column.typeName)
            .collect(toList());
  }

  KeyFilter toFilter(List<byte[]> keys) {
    return new KeyFilter(columns, keys);
  }

  /**
   * Sets {@code key} to the tracked key of {@code row}, which starts with the keys of the mapping.
   */
  Row extractKey(Row row, Row key) {
    key.clear();
    for (int index = 0; index < columns.size(); index++) {
      key.addCell(row, columns.get(index));
    }
    return key;
  }

  /** The id of {@code key} in a {@link RowCountIndex}. */
  static long toId(Row key) {
    return key.getCellCount() == 1 && key.isInteger(0)
        ? key.getLong(0)
        : RowHasher.hashBytes(key.toArray());
  }
}
