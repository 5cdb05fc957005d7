package io.tieout.core.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;

/** The rows that count as identical only because of a rule's tolerance. */
public final class ToleranceTotals {
  public static final ToleranceTotals NONE = new ToleranceTotals(0, Map.of());

  public final long rowCount;

  /** For each column, the sum of source minus target over those rows; for a time, in seconds. */
  public final Map<String, BigDecimal> netDeviations;

  public ToleranceTotals(
      @JsonProperty("rowCount") long rowCount,
      @JsonProperty("netDeviations") Map<String, BigDecimal> netDeviations) {
    this.rowCount = rowCount;
    this.netDeviations = new TreeMap<>(netDeviations);
  }

  public ToleranceTotals plus(ToleranceTotals other) {
    if (other.rowCount == 0) {
      return this;
    }
    ToleranceTotals sum = new ToleranceTotals(rowCount + other.rowCount, netDeviations);
    other.netDeviations.forEach(
        (column, deviation) -> sum.netDeviations.merge(column, deviation, BigDecimal::add));
    return sum;
  }
}
