package io.tieout.reports;

import io.tieout.core.result.Difference;
import io.tieout.core.result.HeapSize;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A report that lists the first differences by key, and is written whole once the run is over. */
public abstract class ListingReport implements Report {
  private static final long MAX_BYTES = 48 << 20;

  protected final OutputStream out;
  protected final int limit;

  private @Nullable FirstDifferences firstRows;

  /** The rows of a suite's tables that came before the table of {@link #firstRows}. */
  private final Map<String, List<Difference>> rowsByTable = new HashMap<>();

  private long remainingBytes = MAX_BYTES;

  protected ListingReport(OutputStream out, int limit) {
    this.out = out;
    this.limit = limit;
  }

  @Override
  public void add(ResultHeader header, List<Difference> batch) {
    if (firstRows == null || !Objects.equals(firstRows.header.table, header.table)) {
      endTable();
      // A table of a suite leaves half of the remaining memory to the tables that follow it.
      firstRows =
          new FirstDifferences(
              header, limit, header.table == null ? MAX_BYTES : remainingBytes / 2);
    }
    UnaryOperator<Difference> truncate = row -> CellTruncation.truncateCells(header, row);
    for (Difference row : batch) {
      firstRows.offer(row, truncate);
    }
  }

  @Override
  public void finish(RunSummary summary) {
    SuiteSummary suite = summary.findSuite().orElse(null);
    if (suite != null) {
      endTable();
      writeSuite(
          suite,
          table ->
              table.header == null ? List.of() : rowsByTable.getOrDefault(table.name, List.of()));
    } else if (firstRows == null) {
      write(summary, ResultHeader.NONE, List.of());
    } else {
      write(summary, firstRows.header, firstRows.getSorted());
    }
  }

  protected abstract void write(RunSummary summary, ResultHeader header, List<Difference> rows);

  /** {@code rows} returns a table's first differences. */
  protected abstract void writeSuite(
      SuiteSummary suite, Function<TableResult, List<Difference>> rows);

  private void endTable() {
    if (firstRows != null && firstRows.header.table != null) {
      List<Difference> rows = firstRows.getSorted();
      remainingBytes -= rows.stream().mapToLong(HeapSize::estimateBytes).sum();
      rowsByTable.put(firstRows.header.table, rows);
    }
  }
}
