package io.tieout.connectors.file;

import static java.util.stream.Collectors.toList;

import io.tieout.core.job.FileOptions;
import io.tieout.core.plan.Column;
import io.tieout.core.plan.IdentifierMatcher;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Infers the formats of some columns of a table of cells, in one scan that the cores share. */
final class FormatScanner {
  /** A smaller part is not worth a thread. */
  private static final long MIN_PART_BYTES = 4 << 20;

  private static final int CANCELLATION_INTERVAL_ROWS = 1024;

  private static final int SAMPLE_RANGES = 8;
  private static final int SAMPLE_RANGE_ROWS = 1000;

  private final FileTable table;
  private final List<Integer> columns;
  private final FileOptions options;
  private final Runnable checkCancelled;

  FormatScanner(
      FileTable table, List<Integer> columns, FileOptions options, Runnable checkCancelled) {
    this.table = table;
    this.columns = columns;
    this.options = options;
    this.checkCancelled = checkCancelled;
  }

  /** One for each of the columns. */
  List<ColumnTypeInferrer> inferFormats() {
    long maxParts = table.isSplittable() ? table.endAddress / MIN_PART_BYTES : 1;
    int partCount =
        (int) Math.max(1, Math.min(Runtime.getRuntime().availableProcessors(), maxParts));
    List<List<ColumnTypeInferrer>> parts =
        IntStream.range(0, partCount)
            .parallel()
            .mapToObj(
                part ->
                    scan(
                        table.endAddress * part / partCount,
                        table.endAddress * (part + 1) / partCount))
            .collect(toList());
    List<ColumnTypeInferrer> merged = parts.get(0);
    for (List<ColumnTypeInferrer> later : parts.subList(1, partCount)) {
      IntStream.range(0, merged.size())
          .forEach(column -> merged.get(column).merge(later.get(column)));
    }
    // Only a scan from the start knows the line numbers.
    return partCount > 1 && merged.stream().anyMatch(ColumnTypeInferrer::quotesLine)
        ? scan(0, table.endAddress)
        : merged;
  }

  /** Like {@link #inferFormats}, from the first rows of a few evenly spaced ranges. */
  List<ColumnTypeInferrer> sampleFormats() {
    ColumnTypeInferrer[] inferrers = createInferrers();
    for (int range = 0; range < SAMPLE_RANGES; range++) {
      scan(
          table.endAddress * range / SAMPLE_RANGES,
          table.endAddress * (range + 1) / SAMPLE_RANGES,
          SAMPLE_RANGE_ROWS,
          inferrers);
    }
    return List.of(inferrers);
  }

  ColumnTypeInferrer[] createInferrers() {
    return columns.stream().map(this::createInferrer).toArray(ColumnTypeInferrer[]::new);
  }

  /** Returns an action that passes the cells of a record of {@code part} to {@code inferrers}. */
  Consumer<RecordBuffer> createObserver(FileTable.Part part, ColumnTypeInferrer[] inferrers) {
    RecordTable records = (RecordTable) part.content;
    int[] cells =
        columns.stream()
            .mapToInt(column -> records.header.getCellIndex(part.getColumnIndex(column)))
            .toArray();
    return record -> {
      for (int column = 0; column < cells.length; column++) {
        if (!records.isNull(record, cells[column])) {
          inferrers[column].observeCell(part.file, record, cells[column]);
        }
      }
    };
  }

  private List<ColumnTypeInferrer> scan(long from, long to) {
    ColumnTypeInferrer[] inferrers = createInferrers();
    scan(from, to, Long.MAX_VALUE, inferrers);
    return List.of(inferrers);
  }

  private void scan(long from, long to, long maxRows, ColumnTypeInferrer[] inferrers) {
    long[] rowCount = {0};
    table.readParts(
        from,
        to,
        (part, start, end) -> {
          if (rowCount[0] < maxRows) {
            Consumer<RecordBuffer> observer = createObserver(part, inferrers);
            ((RecordTable) part.content)
                .readRecords(
                    start,
                    end,
                    record -> {
                      if (rowCount[0] % CANCELLATION_INTERVAL_ROWS == 0) {
                        checkCancelled.run();
                      }
                      observer.accept(record);
                      return ++rowCount[0] < maxRows;
                    });
          }
        });
  }

  private ColumnTypeInferrer createInferrer(int column) {
    List<String> names = Column.getNames(table.columns);
    FileOptions.Format stated =
        options.formats.stream()
            .filter(format -> IdentifierMatcher.indexOf(format.column.text, names) == column)
            .findFirst()
            .orElse(null);
    return new ColumnTypeInferrer(names.get(column), table.name, stated);
  }
}
