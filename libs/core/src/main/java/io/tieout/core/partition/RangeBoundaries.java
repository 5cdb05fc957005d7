package io.tieout.core.partition;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.value.Row;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Divides a table into numbered ranges of an index's columns, or of its rows' physical addresses.
 * The {@link KeyRanges} of a scan with boundaries hold those numbers, whatever the key's type.
 */
public final class RangeBoundaries {
  private static final byte[] UNBOUNDED = {};

  /** The table's columns; empty for physical addresses, which are one integer each. */
  public final List<String> columns;
  /** The estimated row count of a range. */
  public final long rowsPerRange;

  /** The addresses are offsets in files, which a run refuses if they change. */
  public final boolean inFiles;

  private final int firstRange;
  /**
   * The encoded {@link Row} at which each range starts, and then the one at which the last ends.
   */
  private final List<byte[]> starts;

  RangeBoundaries(
      @JsonProperty("columns") List<String> columns,
      @JsonProperty("rowsPerRange") long rowsPerRange,
      @JsonProperty("firstRange") int firstRange,
      @JsonProperty("starts") List<byte[]> starts,
      @JsonProperty("inFiles") boolean inFiles) {
    this.inFiles = inFiles;
    this.columns = List.copyOf(columns);
    this.rowsPerRange = rowsPerRange;
    this.firstRange = firstRange;
    this.starts = List.copyOf(starts);
  }

  /** {@code splitPoints} must ascend strictly. The outer ends are open, and NULL sorts first. */
  public static RangeBoundaries ofKeys(
      List<String> columns, List<byte[]> splitPoints, long rowCount) {
    return of(columns, splitPoints, rowCount, false);
  }

  private static RangeBoundaries of(
      List<String> columns, List<byte[]> splitPoints, long rowCount, boolean inFiles) {
    List<byte[]> starts = new ArrayList<>(List.of(UNBOUNDED));
    starts.addAll(splitPoints);
    starts.add(UNBOUNDED);
    return new RangeBoundaries(
        columns, Math.max(1, rowCount / (splitPoints.size() + 1)), 0, starts, inFiles);
  }

  public static RangeBoundaries ofAddresses(long[] splitPoints, long rowCount, boolean inFiles) {
    List<byte[]> encoded = new ArrayList<>();
    for (long address : splitPoints) {
      Row row = new Row();
      row.addInteger(address);
      encoded.add(row.toArray());
    }
    return of(List.of(), encoded, rowCount, inFiles);
  }

  /** Whether a write can move a row to another range. */
  public boolean isPhysical() {
    return columns.isEmpty() && !inFiles;
  }

  public int getRangeCount() {
    return starts.size() - 1;
  }

  public KeyRanges getAllRanges() {
    return KeyRanges.of(firstRange, firstRange + getRangeCount() - 1L);
  }

  /**
   * The inclusive start of {@code range}, which is the exclusive end of the one before; null if
   * open.
   */
  public @Nullable Row getStart(long range) {
    byte[] start = starts.get((int) range - firstRange);
    return start.length == 0 ? null : new Row().load(start);
  }

  /** Drops the boundaries outside {@code ranges}, which keeps a task small. */
  RangeBoundaries trimTo(KeyRanges ranges) {
    int low = (int) ranges.getLow(0);
    int high = (int) ranges.getHigh(ranges.size() - 1);
    return new RangeBoundaries(
        columns,
        rowsPerRange,
        low,
        starts.subList(low - firstRange, high - firstRange + 2),
        inFiles);
  }
}
