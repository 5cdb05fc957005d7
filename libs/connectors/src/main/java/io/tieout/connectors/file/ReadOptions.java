package io.tieout.connectors.file;

import io.tieout.core.job.FileOptions;
import java.util.function.Predicate;

/** What a dataset asks of one of its files. */
public final class ReadOptions {
  final FileOptions stated;

  /** Whether the dataset returns every column. */
  final boolean selectsAll;

  /** Whether the dataset mentions a column of that name. */
  final Predicate<String> namesColumn;

  /** Whether a glob or a directory selected the file. */
  final boolean isOneOfSeveral;

  final Runnable checkCancelled;

  ReadOptions(
      FileOptions stated,
      boolean selectsAll,
      Predicate<String> namesColumn,
      boolean isOneOfSeveral,
      Runnable checkCancelled) {
    this.stated = stated;
    this.selectsAll = selectsAll;
    this.namesColumn = namesColumn;
    this.isOneOfSeveral = isOneOfSeveral;
    this.checkCancelled = checkCancelled;
  }
}
