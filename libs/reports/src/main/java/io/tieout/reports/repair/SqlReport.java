package io.tieout.reports.repair;

import io.tieout.core.error.UserErrorException;
import io.tieout.core.repair.RepairOptions;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Difference;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import io.tieout.reports.Report;
import io.tieout.reports.ReportContext;
import io.tieout.reports.SummaryView;
import io.tieout.reports.TableFindings;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * One transaction that makes the target equal to the source, or aborts. Nothing is written until
 * the run has succeeded and every difference is known to be scriptable.
 */
public final class SqlReport implements Report {
  private final OutputStream out;
  private final ReportContext context;
  private final RepairPlan plan;

  /** Rejects a job that cannot have a script before it starts. */
  public SqlReport(OutputStream out, ReportContext context) {
    this.plan = new RepairPlan(context.job, RepairOptions.Scope.ALL);
    this.out = out;
    this.context = context;
  }

  /**
   * Whether a run that ended with {@code summary} has targets that a script can write. Its rows are
   * not checked.
   */
  public static boolean canWriteScript(RunSummary summary, @Nullable ResultHeader header) {
    return summary.accept(
        new RunSummary.Visitor<>() {
          @Override
          public Boolean visitComparison(ComparisonSummary comparison) {
            return !comparison.totalsOnly && header != null && RepairPlan.isScriptable(header);
          }

          @Override
          public Boolean visitSuite(SuiteSummary suite) {
            return suite.isComplete()
                && suite.tables.stream()
                    .allMatch(
                        table ->
                            table.summary == null
                                || table.header == null
                                || canWriteScript(table.summary, table.header));
          }

          @Override
          public Boolean visitLoad(LoadSummary load) {
            return false;
          }
        });
  }

  static UserErrorException createError(String reason) {
    return new UserErrorException("Cannot write SQL statements: " + reason);
  }

  /** The first call for a table throws if its target is unsupported. */
  @Override
  public void add(ResultHeader header, List<Difference> batch) {
    plan.addDifferences(header, batch);
  }

  /** Writes nothing for a suite that has no verdict. */
  @Override
  public void finish(RunSummary summary) {
    if (summary.getFailures().isEmpty()) {
      plan.writeScript(summary, false, buildComments(summary), out);
    }
  }

  @Override
  public void close() {
    plan.close();
  }

  private List<String> buildComments(RunSummary summary) {
    SummaryView view = SummaryView.of(summary);
    List<String> comments =
        new ArrayList<>(
            List.of(
                "Job " + context.job.name + ", compared at " + context.startedAt + ".",
                view.getVerdict()));
    view.describeUnmatchedColumns().forEach(comments::add);
    for (TableResult table :
        summary.findSuite().map(SuiteSummary::getSortedTables).orElse(List.of())) {
      TableFindings.describeRemainingFindings(table)
          .forEach(finding -> comments.add("Not repaired in " + table.name + ": " + finding));
    }
    return comments;
  }
}
