package io.tieout.coordinator.persistence;

import static java.util.stream.Collectors.toList;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import net.openhft.hashing.LongHashFunction;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Hashes a difference's table, operation, key and differing values, so that a later run can tell
 * whether it is new or changed. Columns count by name, since their indexes can change between runs.
 */
public final class DifferenceIdentity {
  private final ResultHeader header;
  private final ByteSink buffer = new ByteSink();
  private final LongHashFunction hashFunction;

  public DifferenceIdentity(ResultHeader header) {
    this.header = header;
    this.hashFunction =
        LongHashFunction.xx3(
            header.table == null ? 0 : LongHashFunction.xx3().hashChars(header.table));
  }

  /** Every compared column of a row that is on only one side counts as differing. */
  public long computeHash(Difference row) {
    long hash = hashValues(row.op.name(), row.key);
    List<Integer> columns =
        row.op == Difference.Op.U
            ? row.changed
            : IntStream.range(0, header.comparedColumnCount).boxed().collect(toList());
    for (int column : columns) {
      hash +=
          hashValues(
              header.columns.get(column),
              Arrays.asList(getCell(row.source, column), getCell(row.target, column)));
    }
    return hash;
  }

  private long hashValues(String label, List<String> values) {
    buffer.truncate(0);
    buffer.putStrings(values).putText(label);
    return hashFunction.hashBytes(buffer.array(), 0, buffer.size());
  }

  private static @Nullable String getCell(@Nullable List<String> cells, int column) {
    return cells == null ? null : cells.get(column);
  }
}
