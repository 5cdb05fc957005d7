package io.tieout.connectors.file;

import java.io.Closeable;
import java.io.IOException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One pass over the records of a file, or of a part of it. */
interface RecordReader extends Closeable {
  int MAX_COLUMNS = 4096;
  int MAX_CELL_CHARS = 4 << 20;

  /** Null at the end. The result is valid until the next call. */
  @Nullable RecordBuffer next() throws IOException;

  /** Whether the record that was just returned is known to be complete. */
  boolean isTerminated();
}
