package io.tieout.engine.suite;

import io.tieout.core.job.Compare;

/** A table of a suite that both sides have. */
public final class TablePair {
  public final String name;

  /** Its datasets and its own fields, without the columns that {@code defaults} names. */
  public final Compare compare;

  /** The source's size in the catalog; negative if unknown. */
  final long sizeBytes;

  TablePair(String name, Compare compare, long sizeBytes) {
    this.name = name;
    this.compare = compare;
    this.sizeBytes = sizeBytes;
  }
}
