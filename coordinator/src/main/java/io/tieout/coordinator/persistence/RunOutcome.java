package io.tieout.coordinator.persistence;

import com.fasterxml.jackson.annotation.JsonValue;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import java.util.Locale;

public enum RunOutcome {
  IDENTICAL,
  /** Every difference is accepted, or within {@code max_differences}. */
  PASSED,
  DIFFERENT,
  LOADED,
  /** A dry run of a load. */
  PREVIEWED,
  FAILED,
  CANCELLED;

  public static RunOutcome of(RunSummary runSummary) {
    return runSummary.accept(
        new RunSummary.Visitor<>() {
          @Override
          public RunOutcome visitComparison(ComparisonSummary summary) {
            return ofVerdict(summary);
          }

          @Override
          public RunOutcome visitSuite(SuiteSummary summary) {
            return summary.isComplete() ? ofVerdict(summary) : FAILED;
          }

          @Override
          public RunOutcome visitLoad(LoadSummary summary) {
            return summary.dryRun ? PREVIEWED : LOADED;
          }
        });
  }

  private static RunOutcome ofVerdict(RunSummary summary) {
    return summary.isIdentical() ? IDENTICAL : summary.isMatch() ? PASSED : DIFFERENT;
  }

  public boolean needsNotification() {
    return this == DIFFERENT || this == FAILED;
  }

  @JsonValue
  public String getLabel() {
    return name().toLowerCase(Locale.ROOT);
  }
}
