package io.tieout.core.incremental;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The changes to one table in a {@link ChangeBatch}. */
public final class TableDelta {
  /** A hash of the definition of the table, which DDL changes. */
  public final String fingerprint;

  /** Each changed key once, as an encoded row. It has the old and the new key of an update. */
  public final List<byte[]> keys;

  /** The number of transactions that wrote the table. */
  public final long transactionCount;

  /** Why {@link #keys} is incomplete, as a sentence; else null. */
  public final @Nullable String gap;

  public TableDelta(
      @JsonProperty("fingerprint") String fingerprint,
      @JsonProperty("keys") List<byte[]> keys,
      @JsonProperty("transactionCount") long transactionCount,
      @JsonProperty("gap") @Nullable String gap) {
    this.fingerprint = fingerprint;
    this.keys = List.copyOf(keys);
    this.transactionCount = transactionCount;
    this.gap = gap;
  }

  /** The most keys that one run reads from a table; it bounds memory and the size of a message. */
  public static final int MAX_KEYS = 200_000;

  /** The most bytes of keys in one batch. */
  public static final int MAX_KEY_BYTES = 8 << 20;
}
