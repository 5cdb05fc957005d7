package io.tieout.core.equality;

import io.tieout.core.plan.ColumnMapping;
import io.tieout.core.plan.ColumnPair;
import io.tieout.core.plan.Side;
import io.tieout.core.value.Row;
import java.util.Arrays;
import java.util.List;

/** Normalizes one side's rows for comparison and hashing. Not thread-safe. */
public final class RowNormalizer {
  private final Normalizer[] cells;
  private final Side side;
  /** How many cells after those of {@link #cells} are compared by their {@link ContentHash}. */
  private final int hashedCellCount;

  /** How many of those, at the end, are untracked columns. */
  private final int untrackedCellCount;

  private final boolean changesValues;
  private final boolean changesOnlyNulls;
  private final Row normalized = new Row();

  /** For rows that start with the cells of these pairs. */
  public RowNormalizer(List<ColumnPair> pairs, Side side) {
    this(pairs, side, List.of());
  }

  /** For rows that start with the keys and compared columns of {@code mapping}. */
  public static RowNormalizer forSignificantCells(ColumnMapping mapping, Side side) {
    if (!mapping.comparesContentHash()) {
      return new RowNormalizer(mapping.getSignificantPairs(), side);
    }
    List<ColumnPair> hashed = mapping.pairs.subList(mapping.keyCount, mapping.significantCount);
    return new RowNormalizer(mapping.getKeyPairs(), side, hashed);
  }

  private RowNormalizer(List<ColumnPair> pairs, Side side, List<ColumnPair> hashedPairs) {
    this.side = side;
    this.hashedCellCount = hashedPairs.size();
    this.untrackedCellCount =
        (int)
            hashedPairs.stream()
                .filter(pair -> pair.target.name.equals(ContentHash.UNTRACKED_COLUMN))
                .count();
    cells = pairs.stream().map(pair -> new Normalizer(pair, side)).toArray(Normalizer[]::new);
    changesValues = hashedCellCount > 0 || Arrays.stream(cells).anyMatch(Normalizer::changesValues);
    changesOnlyNulls = Arrays.stream(cells).allMatch(Normalizer::changesOnlyNulls);
  }

  /**
   * A row that starts with the normal form of those cells, valid until the next call. It is the
   * given row itself where nothing needs to change.
   */
  public Row apply(Row raw) {
    if (!changesValues || (hashedCellCount == 0 && isNormal(raw))) {
      return raw;
    }
    normalized.clear();
    for (int cell = 0; cell < cells.length; cell++) {
      cells[cell].addNormalized(raw, cell, normalized);
    }
    if (hashedCellCount > 0) {
      addContentHash(raw);
    }
    return normalized;
  }

  private boolean isNormal(Row raw) {
    if (changesOnlyNulls && !Normalizer.mayHaveNullMarker(raw, cells.length)) {
      return true;
    }
    for (int cell = 0; cell < cells.length; cell++) {
      if (!cells[cell].isNormal(raw, cell)) {
        return false;
      }
    }
    return true;
  }

  /** NULLs follow the hash, so that the row keeps its number of cells. */
  private void addContentHash(Row raw) {
    int end = cells.length + hashedCellCount;
    if (side == Side.SOURCE) {
      int hashedEnd = ContentHash.findHashedEnd(raw, end - untrackedCellCount, end);
      normalized.addInteger(ContentHash.hashCells(raw, cells.length, hashedEnd));
    } else {
      normalized.addCell(raw, cells.length);
    }
    while (normalized.getCellCount() < end) {
      normalized.addNull();
    }
  }

  public boolean changesValues() {
    return changesValues;
  }

  /** A copy of the normal form of those cells. */
  public byte[] toBytes(Row raw) {
    Row row = apply(raw);
    return Arrays.copyOf(row.array(), row.getOffset(cells.length));
  }
}
