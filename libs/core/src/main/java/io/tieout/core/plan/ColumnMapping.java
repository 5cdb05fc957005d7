package io.tieout.core.plan;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.equality.ContentHash;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The paired columns of a comparison, in the order that rows are read in: first the keys, then the
 * compared columns, then those that are only displayed.
 */
public final class ColumnMapping {
  public final List<ColumnPair> pairs;
  public final int keyCount;
  /** The number of keys and compared columns together. */
  public final int significantCount;

  public ColumnMapping(
      @JsonProperty("pairs") List<ColumnPair> pairs,
      @JsonProperty("keys") int keyCount,
      @JsonProperty("significant") int significantCount) {
    this.pairs = List.copyOf(pairs);
    this.keyCount = keyCount;
    this.significantCount = significantCount;
  }

  /** Whether the target side holds a {@link ContentHash} in place of the compared columns. */
  public boolean comparesContentHash() {
    return keyCount < significantCount
        && pairs.get(keyCount).target.name.equals(ContentHash.COLUMN);
  }

  public List<ColumnPair> getKeyPairs() {
    return pairs.subList(0, keyCount);
  }

  public List<Integer> getKeyIndexes() {
    return IntStream.range(0, keyCount).boxed().collect(toList());
  }

  public List<ColumnPair> getSignificantPairs() {
    return pairs.subList(0, significantCount);
  }

  /** The output form of one side's cells, from {@code from} up to {@code to}. */
  public List<String> render(Side side, byte[] row, int from, int to) {
    return new OutputCells(row, pairs, side, from, to);
  }
}
