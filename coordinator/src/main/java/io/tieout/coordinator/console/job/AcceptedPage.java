package io.tieout.coordinator.console.job;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import io.tieout.coordinator.console.JobRevisions;
import io.tieout.coordinator.console.run.AcceptIdentity;
import io.tieout.coordinator.console.run.RunListItem;
import io.tieout.coordinator.job.StoredJob;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.job.AcceptedDifference;
import io.tieout.core.job.Job;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.IdentifierMatcher;
import io.tieout.core.result.AcceptResult;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.TableResult;
import io.tieout.reports.CellText;
import io.tieout.reports.SignOffText;
import io.tieout.reports.jobfile.AcceptEntries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The entries of a stored job's {@code accept}, each with its status in the job's last run. */
public final class AcceptedPage {
  /** One entry. */
  public static final class EntryRow {
    public final String table;
    public final String difference;
    public final String reason;
    public final String status;
    public final String style;

    /** Whether it is stale or expired. */
    public final boolean obsolete;

    public final AcceptedDifference entry;

    /** {@code result} is null if no run has applied the entry. */
    private EntryRow(AcceptedDifference entry, AcceptResult.@Nullable Status result) {
      this.entry = entry;
      table = CellText.formatName(Objects.toString(entry.table, ""));
      difference = SignOffText.describeDifference(entry);
      reason = SignOffText.describeReason(entry);
      status = result == null ? "not yet run" : result.getLabel();
      obsolete = result != null && result != AcceptResult.Status.ACCEPTED;
      style = obsolete ? "warn" : result == null ? "neutral" : "info";
    }
  }

  public final String job;
  public final String revision;
  public final boolean suite;

  /** The run that the statuses are from; null if there is none. */
  public final @Nullable RunListItem run;

  /** The obsolete entries come first. */
  public final List<EntryRow> entries = new ArrayList<>();

  public final long obsoleteCount;

  AcceptedPage(StoredJob stored, RunStore runs) {
    StoredRequest request = stored.parseRequest();
    Job parsed = request.parse();
    // An entry that is stale under other variables may still match under the job's own.
    StoredRun lastRun =
        Optional.ofNullable(stored.getLastRun())
            .flatMap(runs::find)
            .filter(
                candidate ->
                    candidate.hasSummary()
                        && candidate.parseRequest().variables.equals(request.variables))
            .orElse(null);
    Map<AcceptIdentity, List<AcceptResult>> results =
        indexResults(lastRun == null ? null : lastRun.parseSummary(), parsed);
    job = stored.getName();
    revision = JobRevisions.getRevision(stored);
    suite = parsed.findSuite().isPresent();
    run = lastRun == null ? null : new RunListItem(lastRun);
    for (AcceptedDifference entry : AcceptEntries.listEntries(parsed)) {
      entries.add(
          new EntryRow(
              entry,
              claimStatus(entry, results.getOrDefault(new AcceptIdentity(entry), List.of()))));
    }
    entries.sort(comparing(row -> !row.obsolete));
    obsoleteCount = entries.stream().filter(row -> row.obsolete).count();
  }

  /**
   * Removes the result of {@code entry} from {@code candidates}, so that a duplicate entry gets the
   * next.
   */
  private static AcceptResult.@Nullable Status claimStatus(
      AcceptedDifference entry, List<AcceptResult> candidates) {
    for (int index = 0; index < candidates.size(); index++) {
      if (Objects.equals(candidates.get(index).entry.until, entry.until)) {
        return candidates.remove(index).status;
      }
    }
    return null;
  }

  private static Map<AcceptIdentity, List<AcceptResult>> indexResults(
      @Nullable RunSummary summary, Job job) {
    Map<AcceptIdentity, List<AcceptResult>> results = new HashMap<>();
    if (summary instanceof ComparisonSummary) {
      ((ComparisonSummary) summary)
          .signOff.entries.forEach(result -> addResult(results, result.entry, result));
    } else if (summary != null && summary.findSuite().isPresent()) {
      List<TableResult> tables = summary.findSuite().orElseThrow().tables;
      List<String> names = tables.stream().map(table -> table.name).collect(toList());
      // The job may write a table's name in another letter case than the database.
      for (String name :
          AcceptEntries.listEntries(job).stream()
              .map(entry -> Objects.toString(entry.table, ""))
              .collect(toSet())) {
        int index = IdentifierMatcher.indexOf(name, names);
        ComparisonSummary table = index < 0 ? null : tables.get(index).summary;
        if (table != null) {
          table.signOff.entries.forEach(
              result -> addResult(results, result.entry.withTable(SourceText.of(name)), result));
        }
      }
    }
    return results;
  }

  private static void addResult(
      Map<AcceptIdentity, List<AcceptResult>> results,
      AcceptedDifference entry,
      AcceptResult result) {
    results.computeIfAbsent(new AcceptIdentity(entry), unused -> new ArrayList<>()).add(result);
  }
}
