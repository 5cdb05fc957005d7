package io.tieout.connectors.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import io.tieout.core.fingerprint.RowHasher;
import io.tieout.core.incremental.TableDelta;
import io.tieout.core.incremental.WatchedTable;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.Column;
import io.tieout.core.value.Row;
import io.tieout.core.value.Value;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Collects the distinct changed keys of a request's tables, within the limits of {@link
 * TableDelta}.
 */
public final class DeltaCollector {
  private final List<TableCollector> tables = new ArrayList<>();
  private final Set<TableCollector> writtenInTransaction = new HashSet<>();
  private final Row row = new Row();
  private long keyBytes;
  private int keyCount;

  /** The changes of one table. */
  public final class TableCollector {
    public final WatchedTable table;
    private final String fingerprint;
    private final Set<ByteBuffer> keys = new LinkedHashSet<>();
    private long transactionCount;
    private @Nullable String gap;

    private TableCollector(WatchedTable table, String fingerprint) {
      this.table = table;
      this.fingerprint = fingerprint;
    }

    /**
     * Records that the current transaction writes the table. Returns whether its keys are needed.
     */
    public boolean markWritten() {
      writtenInTransaction.add(this);
      return gap == null && !table.keyColumns.isEmpty();
    }

    /** {@code cells} has a value for each key column, or null for one that the log lacks. */
    public void addKey(List<Value> cells) {
      row.clear();
      for (int index = 0; index < cells.size(); index++) {
        Value cell = cells.get(index);
        Column column = table.keyColumns.get(index);
        if (cell == null || !KeyFilter.hasLiteral(cell, column.kind)) {
          addGap(
              "The log has a change to `"
                  + table.name
                  + "` without a usable value of `"
                  + column.name
                  + "`.");
          return;
        }
        cell.addTo(row);
      }
      if (gap == null && keys.add(ByteBuffer.wrap(row.toArray()))) {
        keyBytes += row.size();
        if (++keyCount > TableDelta.MAX_KEYS || keyBytes > TableDelta.MAX_KEY_BYTES) {
          Collections.max(tables, Comparator.comparingInt(other -> other.keys.size()))
              .addGap("More keys changed than one run can hold.");
        }
      }
    }

    /** Records that the keys are incomplete. The first {@code reason} is kept. */
    public void addGap(String reason) {
      gap = gap == null ? reason : gap;
      keyCount -= keys.size();
      keys.forEach(key -> keyBytes -= key.remaining());
      keys.clear();
    }

    private TableDelta toDelta() {
      return new TableDelta(
          fingerprint,
          keys.stream().map(ByteBuffer::array).collect(toList()),
          transactionCount,
          gap);
    }
  }

  /** {@code definition} is any text that DDL on the table changes. */
  public TableCollector addTable(WatchedTable table, String definition) {
    TableCollector collector =
        new TableCollector(
            table, Long.toHexString(RowHasher.hashBytes(definition.getBytes(UTF_8))));
    tables.add(collector);
    return collector;
  }

  public void addGapToAll(String reason) {
    tables.forEach(table -> table.addGap(reason));
  }

  /** Whether reading more of the log can no longer spare any table a full pass. */
  public boolean hasOnlyGaps() {
    return tables.stream().allMatch(table -> table.gap != null);
  }

  /** Returns whether the transaction that ends wrote any of the tables. */
  public boolean endTransaction() {
    boolean hasWrites = !writtenInTransaction.isEmpty();
    writtenInTransaction.forEach(table -> table.transactionCount++);
    writtenInTransaction.clear();
    return hasWrites;
  }

  public List<TableDelta> toDeltas() {
    endTransaction();
    return tables.stream().map(TableCollector::toDelta).collect(toList());
  }
}
