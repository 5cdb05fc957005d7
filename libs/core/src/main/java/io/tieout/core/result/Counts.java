package io.tieout.core.result;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The row counts of a comparison, by outcome. */
public final class Counts {
  public static final Counts NONE = new Counts(0, 0, 0, 0);

  public final long identical;
  public final long different;
  public final long onlyInSource;
  public final long onlyInTarget;

  /** Those of the identical rows that needed a tolerance. */
  public final ToleranceTotals tolerated;

  public Counts(long identical, long different, long onlyInSource, long onlyInTarget) {
    this(identical, different, onlyInSource, onlyInTarget, ToleranceTotals.NONE);
  }

  public Counts(
      @JsonProperty("identical") long identical,
      @JsonProperty("different") long different,
      @JsonProperty("onlyInSource") long onlyInSource,
      @JsonProperty("onlyInTarget") long onlyInTarget,
      @JsonProperty("tolerated") ToleranceTotals tolerated) {
    this.tolerated = tolerated;
    this.identical = identical;
    this.different = different;
    this.onlyInSource = onlyInSource;
    this.onlyInTarget = onlyInTarget;
  }

  public long getSourceRows() {
    return identical + different + onlyInSource;
  }

  public long getTargetRows() {
    return identical + different + onlyInTarget;
  }

  public long getDifferences() {
    return different + onlyInSource + onlyInTarget;
  }

  public Counts plus(Counts other) {
    return new Counts(
        identical + other.identical,
        different + other.different,
        onlyInSource + other.onlyInSource,
        onlyInTarget + other.onlyInTarget,
        tolerated.plus(other.tolerated));
  }

  /** Returns these differences, with the rest of {@code sourceRows} counted as identical. */
  public Counts withSourceRows(long sourceRows) {
    return new Counts(
        Math.max(0, sourceRows - different - onlyInSource),
        different,
        onlyInSource,
        onlyInTarget,
        tolerated);
  }

  public Counts withTolerated(ToleranceTotals newTolerated) {
    return new Counts(identical, different, onlyInSource, onlyInTarget, newTolerated);
  }

  /** Returns these counts without the differences of {@code other}. */
  public Counts minusDifferences(Counts other) {
    return new Counts(
        identical,
        different - other.different,
        onlyInSource - other.onlyInSource,
        onlyInTarget - other.onlyInTarget,
        tolerated);
  }
}
