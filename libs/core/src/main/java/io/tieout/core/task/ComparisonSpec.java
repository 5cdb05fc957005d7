package io.tieout.core.task;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.load.LoadContext;
import io.tieout.core.partition.Buckets;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.plan.ColumnMapping;
import org.checkerframework.checker.nullness.qual.Nullable;

/** How both sides of one request are scanned and compared. */
public final class ComparisonSpec {
  public final ColumnMapping mapping;
  /** Set to compare fingerprints of these buckets rather than rows. */
  public final @Nullable Buckets buckets;
  /** The scans are long enough for a database to benefit from JIT compilation. */
  public final boolean coalesced;
  /** Set to compare groups rather than rows. */
  public final @Nullable Rollup rollup;
  /** The mapping index of the key of range and value buckets, or -1. */
  public final int rangeKey;
  /** The databases hash the rows and keys, rather than the extractors. */
  public final boolean nativeHashes;
  /** The hash seed, random for each run. */
  public final long seed;
  /** Null unless the comparison is a load's. */
  public final @Nullable LoadContext loadContext;

  /** The comparator returns the identical rows too. */
  public final boolean returnsIdentical;

  /** The comparator also returns the rows that are equal only within a tolerance. */
  public final boolean returnsTolerated;

  /** For comparing rows. */
  public ComparisonSpec(
      ColumnMapping mapping,
      int rangeKey,
      boolean nativeHashes,
      long seed,
      @Nullable LoadContext loadContext) {
    this(mapping, null, false, null, rangeKey, nativeHashes, seed, loadContext, false, false);
  }

  ComparisonSpec(
      @JsonProperty("matching") ColumnMapping mapping,
      @JsonProperty("buckets") @Nullable Buckets buckets,
      @JsonProperty("sweep") boolean coalesced,
      @JsonProperty("rollup") @Nullable Rollup rollup,
      @JsonProperty("rangeKey") int rangeKey,
      @JsonProperty("nativeHashes") boolean nativeHashes,
      @JsonProperty("seed") long seed,
      @JsonProperty("loading") @Nullable LoadContext loadContext,
      @JsonProperty("returnsIdentical") boolean returnsIdentical,
      @JsonProperty("returnsTolerated") boolean returnsTolerated) {
    this.returnsTolerated = returnsTolerated;
    this.returnsIdentical = returnsIdentical;
    this.mapping = mapping;
    this.buckets = buckets;
    this.coalesced = coalesced;
    this.rollup = rollup;
    this.rangeKey = rangeKey;
    this.nativeHashes = nativeHashes && !mapping.comparesContentHash();
    this.seed = seed;
    this.loadContext = loadContext;
  }

  public ComparisonSpec withBuckets(Buckets newBuckets) {
    return new ComparisonSpec(
        mapping,
        newBuckets,
        false,
        null,
        rangeKey,
        nativeHashes,
        seed,
        loadContext,
        false,
        returnsTolerated);
  }

  public ComparisonSpec withCoalescedBuckets(Buckets newBuckets) {
    return new ComparisonSpec(
        mapping,
        newBuckets,
        true,
        null,
        rangeKey,
        nativeHashes,
        seed,
        loadContext,
        false,
        returnsTolerated);
  }

  public ComparisonSpec withRollup(Rollup newRollup) {
    return new ComparisonSpec(
        mapping,
        null,
        false,
        newRollup,
        rangeKey,
        nativeHashes,
        seed,
        loadContext,
        false,
        returnsTolerated);
  }

  /** For reading every row that passes a scan's key filter, whether it differs or not. */
  public ComparisonSpec withIdenticalRows() {
    return new ComparisonSpec(
        mapping, null, false, null, rangeKey, false, seed, loadContext, true, returnsTolerated);
  }

  public ComparisonSpec withToleratedRows() {
    return new ComparisonSpec(
        mapping, null, false, null, rangeKey, nativeHashes, seed, loadContext, false, true);
  }

  /** Disables native hashes unless the database can apply {@code filter} exactly. */
  public ComparisonSpec withKeyFilter(@Nullable KeyFilter filter) {
    boolean inSql = filter == null || filter.isExactInSql(mapping);
    return new ComparisonSpec(
        mapping,
        buckets,
        coalesced,
        rollup,
        rangeKey,
        nativeHashes && inSql,
        seed,
        loadContext,
        false,
        returnsTolerated);
  }

  /** Whether the buckets are ranges of physical addresses, rather than of a key or its hash. */
  public boolean hasAddressBuckets() {
    return buckets != null && buckets.strategy == Buckets.Strategy.VALUE && rangeKey < 0;
  }

  /** The columns of the rows that reach the comparator. */
  public ColumnMapping getOutputMapping() {
    return rollup == null ? mapping : rollup.toGroupMapping(mapping);
  }

  /** The load whose history-writer receives this request's differences, or null. */
  public @Nullable LoadContext getStagedLoad() {
    return buckets == null && loadContext != null && loadContext.staging != null
        ? loadContext
        : null;
  }
}
