package io.tieout.connectors.file;

import static java.util.Objects.requireNonNull;

import io.tieout.core.value.Row;
import java.io.EOFException;
import java.io.IOException;
import java.util.Objects;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Steps through the entries of one column chunk. An entry is a value, or a NULL at some level. */
final class ParquetCursor {
  /** The current entry's levels; 0 after the last. */
  int repetitionLevel;

  int definitionLevel;

  private final ParquetPageReader pages;
  private final ParquetType.Decoder decoder;
  private final int presentLevel;
  private final boolean isRepeated;
  private @Nullable ParquetPage page;

  /** The entries of the page after the current one. */
  private int remainingEntries;

  ParquetCursor(ParquetField leaf, ParquetPageReader pages) throws IOException {
    this.pages = pages;
    this.decoder = requireNonNull(leaf.type).decoder;
    this.presentLevel = leaf.definitionLevel;
    this.isRepeated = leaf.repetitionLevel > 0;
    advance();
    if (repetitionLevel > 0) {
      throw new IOException("the column `" + leaf.element.name + "` starts inside a row");
    }
  }

  /** Adds the current entry, and moves to the next. */
  void read(Row row) throws IOException {
    ParquetPage current = requirePage();
    if (definitionLevel < presentLevel) {
      row.addNull();
    } else if (current.dictionaryIndexes != null) {
      row.addCell(
          pages.dictionary,
          Objects.checkIndex(current.dictionaryIndexes.next(), pages.dictionary.getCellCount()));
    } else {
      decoder.decode(current.getValues(), row);
    }
    advance();
  }

  /** Passes over the entries of {@code rowCount} rows. */
  void skipRows(long rowCount) throws IOException {
    for (long remaining = rowCount; remaining > 0; ) {
      int further = isRepeated ? 0 : (int) Math.min(remaining - 1, remainingEntries);
      skipEntries(further);
      remaining -= repetitionLevel > 0 ? 0 : further + 1;
    }
  }

  /** Passes over the current entry and {@code further} more of its page. */
  void skipEntries(int further) throws IOException {
    ParquetPage current = requirePage();
    int valueCount =
        (definitionLevel == presentLevel ? 1 : 0)
            + current.definitionLevels.skipCounting(further, presentLevel);
    remainingEntries -= further;
    if (valueCount > 0 && remainingEntries > 0) {
      if (current.dictionaryIndexes != null) {
        current.dictionaryIndexes.skip(valueCount);
      } else {
        current.getValues().skip(valueCount);
      }
    }
    advance();
  }

  private void advance() throws IOException {
    if (remainingEntries == 0) {
      page = pages.readPage();
      if (page == null) {
        repetitionLevel = 0;
        definitionLevel = 0;
        return;
      }
      remainingEntries = page.entryCount;
    }
    remainingEntries--;
    ParquetPage current = requirePage();
    repetitionLevel = isRepeated ? current.repetitionLevels.next() : 0;
    definitionLevel = current.definitionLevels.next();
  }

  private ParquetPage requirePage() throws IOException {
    if (page == null) {
      throw new EOFException("a column has fewer values than rows");
    }
    return page;
  }
}
