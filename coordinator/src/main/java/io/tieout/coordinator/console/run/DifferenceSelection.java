package io.tieout.coordinator.console.run;

import io.tieout.coordinator.console.FormFields;
import io.tieout.coordinator.results.MatchIndex;
import io.tieout.coordinator.results.RunResult;
import io.tieout.core.error.UserErrorException;

/** The differences of one comparison or table that a query string selects. */
final class DifferenceSelection {
  /** Bounds the time to count the matches that follow a page. */
  private static final int MAX_COUNTED = 1_000_000;

  final RunResult result;
  final RowFilter filter;

  DifferenceSelection(RunResult run, FormFields query) {
    result = query.has("table") ? run.selectTable(query.getText("table")) : run;
    if (result.summary.findSuite().isPresent() && !query.has("table")) {
      throw new UserErrorException("The rows of a suite require a `table`.");
    }
    filter = new RowFilter(query, result.header);
  }

  MatchIndex indexMatches() {
    return result.indexMatches(
        filter.differenceFilter, (int) Math.min(Integer.MAX_VALUE, filter.from + MAX_COUNTED));
  }
}
