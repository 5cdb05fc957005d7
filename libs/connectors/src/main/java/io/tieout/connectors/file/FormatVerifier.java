package io.tieout.connectors.file;

import io.tieout.core.error.FormatMismatchException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Checks during one scan that every cell has the formats that a sample implied. Not thread-safe.
 */
final class FormatVerifier implements FileTable.RecordInterceptor {
  private static final int CHECK_INTERVAL_ROWS = 1 << 14;

  private final FormatScanner scanner;
  private final List<ColumnTypeInferrer> sample;

  /** What the sample and this scan have observed. Scans that each agree also agree together. */
  private final ColumnTypeInferrer[] observed;

  private long rowCount;

  FormatVerifier(FormatScanner scanner, List<ColumnTypeInferrer> sample) {
    this.scanner = scanner;
    this.sample = sample;
    this.observed = scanner.createInferrers();
    IntStream.range(0, observed.length)
        .forEach(column -> observed[column].merge(sample.get(column)));
  }

  @Override
  public RecordTable.RecordVisitor intercept(FileTable.Part part, RecordTable.RecordVisitor next) {
    Consumer<RecordBuffer> observer = scanner.createObserver(part, observed);
    return record -> {
      observer.accept(record);
      if (++rowCount % CHECK_INTERVAL_ROWS == 0) {
        requireSampledFormats();
      }
      return next.visit(record);
    };
  }

  void requireSampledFormats() {
    for (int column = 0; column < observed.length; column++) {
      if (!observed[column].agreesWith(sample.get(column))) {
        throw new FormatMismatchException(
            "A sample does not decide the format of the column `" + observed[column].name + "`.");
      }
    }
  }
}
