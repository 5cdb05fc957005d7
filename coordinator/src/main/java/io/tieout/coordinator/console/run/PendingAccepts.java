package io.tieout.coordinator.console.run;

import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.result.Difference;
import io.tieout.core.result.ResultHeader;
import io.tieout.reports.jobfile.AcceptEntries;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * The entries that a stored job's {@code accept} has gained since one of its runs was submitted.
 */
final class PendingAccepts {
  private final Map<AcceptIdentity, Integer> counts = new HashMap<>();

  /** It has no entries if {@code job} is null. */
  PendingAccepts(StoredRun run, @Nullable StoredJob job) {
    if (job != null && !job.parseRequest().job.equals(run.parseRequest().job)) {
      try {
        LocalDate runDay = LocalDate.ofInstant(run.getSubmitTime(), ZoneOffset.UTC);
        addEntries(job.parseRequest(), runDay, 1);
        addEntries(run.parseRequest(), runDay, -1);
      } catch (UserErrorException invalidJob) {
        // A job that an earlier release stored may no longer parse, and its run must still open.
        counts.clear();
      }
      counts.values().removeIf(count -> count <= 0);
    }
  }

  int countEntries() {
    return counts.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** Removes one entry that matches {@code row}. Returns false if there is none. */
  boolean claimEntry(ResultHeader header, Difference row) {
    AcceptIdentity identity = new AcceptIdentity(AcceptEntries.createEntry(header, row, "", null));
    boolean isPending = counts.containsKey(identity);
    counts.computeIfPresent(identity, (unused, count) -> count > 1 ? count - 1 : null);
    return isPending;
  }

  /** An entry that expired before {@code runDay} must not cancel the one that replaces it. */
  private void addEntries(StoredRequest request, LocalDate runDay, int increment) {
    AcceptEntries.listEntries(request.parse()).stream()
        .filter(entry -> entry.until == null || !entry.until.isBefore(runDay))
        .forEach(entry -> counts.merge(new AcceptIdentity(entry), increment, Integer::sum));
  }
}
