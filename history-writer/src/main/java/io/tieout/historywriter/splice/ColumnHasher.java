package io.tieout.historywriter.splice;

import io.tieout.core.equality.ContentHash;
import io.tieout.core.equality.Normalizer;
import io.tieout.core.load.LoadColumn;
import io.tieout.core.load.StagingSpec;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.Side;
import io.tieout.core.value.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Hashes the normalized values of the staged columns of one role. Not thread-safe. */
final class ColumnHasher {
  final List<Column> columns = new ArrayList<>();
  /** Empty for a column whose values are already normal. */
  private final List<Optional<Normalizer>> normalizers = new ArrayList<>();

  private final Row buffer = new Row();

  ColumnHasher(StagingSpec staging, LoadColumn.Role role) {
    for (StagingSpec.StagedColumn entry : staging.dataColumns) {
      if (entry.role == role) {
        columns.add(entry.pair.target);
        normalizers.add(
            Normalizer.isIdentity(entry.pair)
                ? Optional.empty()
                : Optional.of(new Normalizer(entry.pair, Side.TARGET)));
      }
    }
  }

  /** {@code row} has {@link #columns} from {@code firstCell} on. */
  long hashCells(Row row, int firstCell) {
    buffer.clear();
    for (int index = 0; index < columns.size(); index++) {
      Normalizer normalizer = normalizers.get(index).orElse(null);
      if (normalizer == null) {
        buffer.addCell(row, firstCell + index);
      } else {
        normalizer.apply(row.get(firstCell + index)).addTo(buffer);
      }
    }
    return columns.isEmpty() ? 0 : ContentHash.hashCells(buffer, 0, columns.size());
  }
}
