package io.tieout.connectors.dialect;

import io.tieout.core.value.Row;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The columns to read of a file's rows, and which rows. */
public final class RowSelection {
  /** Indexes of columns, or -1 for a column of NULLs. */
  public final int[] columns;

  /** How many of the columns {@link #keyFilter} needs. */
  public final int keyCount;

  /** Tests a row that has at least its first {@link #keyCount} cells; null for all rows. */
  public final @Nullable Predicate<Row> keyFilter;

  public final @Nullable BucketIndexRequest bucketIndex;

  public RowSelection(int[] columns, int keyCount, @Nullable Predicate<Row> keyFilter) {
    this(columns, keyCount, keyFilter, null);
  }

  private RowSelection(
      int[] columns,
      int keyCount,
      @Nullable Predicate<Row> keyFilter,
      @Nullable BucketIndexRequest bucketIndex) {
    this.bucketIndex = bucketIndex;
    this.columns = columns;
    this.keyCount = keyCount;
    this.keyFilter = keyFilter;
  }

  public static RowSelection of(int... columns) {
    return new RowSelection(columns, 0, null);
  }

  public RowSelection mapColumns(IntUnaryOperator mapping) {
    return new RowSelection(
        IntStream.of(columns).map(mapping).toArray(), keyCount, keyFilter, bucketIndex);
  }

  public RowSelection withBucketIndex(@Nullable BucketIndexRequest request) {
    return new RowSelection(columns, keyCount, keyFilter, request);
  }
}
