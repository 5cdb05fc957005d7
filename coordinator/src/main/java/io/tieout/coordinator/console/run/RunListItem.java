package io.tieout.coordinator.console.run;

import static java.util.stream.Collectors.toList;

import io.tieout.coordinator.console.ConsoleTimes;
import io.tieout.coordinator.persistence.ListedRun;
import io.tieout.coordinator.persistence.RunOutcome;
import io.tieout.coordinator.persistence.RunOverview;
import io.tieout.core.repair.RepairResult;
import io.tieout.reports.NumberFormatter;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The view model of a run in a list. */
public final class RunListItem {
  public final String id;
  public final String name;
  public final String state;
  /** The CSS class of the badge. */
  public final String style;

  public final String started;
  public final String startedBy;
  /** Empty until the run has ended. */
  public final String duration;
  /** The formatted count of differences or changes; empty unless the run has finished. */
  public final String findings;

  public final long count;

  /** Empty unless the run is a repair or an undo. */
  public final String kind;

  public final boolean ended;
  public final boolean appliedUndo;

  public RunListItem(RunOverview run) {
    kind = run.isFinishedUndo() ? "undo" : describeKind(run.parseRepairResult());
    ended = run.getStatus().hasEnded();
    RunOutcome outcome = run.getOutcome();
    appliedUndo = run.isFinishedUndo() && outcome == RunOutcome.LOADED;
    Instant endTime = run.getEndTime();
    Long findingCount = run.getFindingCount();
    id = run.getId();
    name = run.getName();
    state = outcome == null ? run.getStatus().name().toLowerCase(Locale.ROOT) : outcome.getLabel();
    style = getStyle(outcome);
    started = ConsoleTimes.formatTime(run.getSubmitTime());
    startedBy = run.getStartedBy();
    duration =
        endTime == null
            ? ""
            : String.format(
                Locale.ROOT,
                "%,.1f s",
                Duration.between(run.getSubmitTime(), endTime).toMillis() / 1000.0);
    count = findingCount == null ? 0 : findingCount;
    if (findingCount == null) {
      findings = "";
    } else if (outcome == RunOutcome.LOADED || outcome == RunOutcome.PREVIEWED) {
      findings = NumberFormatter.formatCount(count, "change");
    } else {
      findings =
          count == 0 && outcome == RunOutcome.DIFFERENT
              ? "see the run"
              : NumberFormatter.formatCount(count, "difference");
    }
  }

  public static List<RunListItem> of(List<ListedRun> runs) {
    return runs.stream().map(RunListItem::new).collect(toList());
  }

  private static String describeKind(@Nullable RepairResult repair) {
    if (repair == null) {
      return "";
    }
    return repair.status == RepairResult.Status.PREVIEWED
        ? "repair preview"
        : repair.status == RepairResult.Status.APPLIED ? "after a repair" : "repair";
  }

  public static String getStyle(@Nullable RunOutcome outcome) {
    if (outcome == RunOutcome.IDENTICAL
        || outcome == RunOutcome.PASSED
        || outcome == RunOutcome.LOADED) {
      return "good";
    }
    return outcome == RunOutcome.DIFFERENT ? "bad" : outcome == RunOutcome.FAILED ? "warn" : "info";
  }
}
