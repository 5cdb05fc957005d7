package io.tieout.connectors.file;

import io.tieout.connectors.dialect.RowSelection;
import io.tieout.core.cell.InferredSetting;
import io.tieout.core.plan.Column;
import io.tieout.core.value.Row;
import java.io.IOException;
import java.util.List;

/** The table in one file. Thread-safe. */
public interface FileContent {
  /** Receives rows in one reused object. */
  interface RowVisitor {
    /** Returns false to end the scan. */
    boolean visit(Row row);
  }

  /** Untyped cells are text columns. */
  List<Column> getColumns();

  long estimateRowCount();

  /** Whether {@link #readRows} reads only its own part of the file. */
  boolean isSplittable();

  /** The settings that were detected in the file; {@code label} becomes their file's name. */
  default List<InferredSetting> listInferred(String label) {
    return List.of();
  }

  /**
   * Reads the rows that belong to the byte offsets from {@code from} up to {@code to}. Adjacent
   * ranges cover each row once.
   */
  void readRows(long from, long to, RowSelection selection, RowVisitor visitor) throws IOException;
}
