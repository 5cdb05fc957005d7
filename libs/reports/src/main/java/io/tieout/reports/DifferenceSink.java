package io.tieout.reports;

import io.tieout.core.result.Difference;
import io.tieout.core.result.DifferenceLines;
import io.tieout.core.result.ResultHeader;
import java.util.List;

public interface DifferenceSink {
  /** The first batch may be empty, and there may be none. A suite passes one table at a time. */
  void add(ResultHeader header, List<Difference> batch);

  /** Adds a batch in the JSON Lines format that a server stores. */
  default void addLines(ResultHeader header, byte[] lines) {
    add(header, DifferenceLines.read(header, lines));
  }
}
