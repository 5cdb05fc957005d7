package io.tieout.protocol;

import java.util.Set;

/** What an extractor's completed scans have read since startup, by connection. */
public interface ReadStatistics {
  Set<String> getConnectionNames();

  long getRowsRead(String connection);

  /** Returns the number of bytes, of rows or fingerprints, that the scans received. */
  long getBytesRead(String connection);
}
