package io.tieout.reports;

import static io.tieout.reports.NumberFormatter.formatCount;

import io.tieout.core.result.DrillDownLevel;
import io.tieout.core.result.SuiteSummary;
import io.tieout.core.result.TableResult;
import io.tieout.core.result.TableResult.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

final class SuiteView implements SummaryView {
  private final SuiteSummary suite;

  SuiteView(SuiteSummary suite) {
    this.suite = suite;
  }

  @Override
  public String getVerdict() {
    String tables = formatCount(suite.tables.size(), "table");
    if (!suite.isComplete()) {
      int failedCount = suite.getTableNames(Outcome.FAILED).size();
      return failedCount == 0
          ? "NO VERDICT: there may be more than the " + tables + " listed."
          : "NO VERDICT: " + formatCount(failedCount) + " of " + tables + " could not be compared.";
    }
    if (suite.isMatch() && !suite.isIdentical()) {
      return SignOffText.formatPassedVerdict(
          suite.sumCounts(),
          suite.sumAllCounts().getDifferences() - suite.countListed(),
          "what `expect` allows");
    }
    if (suite.isMatch()) {
      return "IDENTICAL: "
          + tables
          + " and "
          + formatCount(suite.sumCounts().identical, "row")
          + " compared, no differences.";
    }
    List<String> findings = new ArrayList<>();
    if (!suite.getRejectedTables().isEmpty()) {
      findings.add(formatCount(suite.getRejectedTables().size()) + " of " + tables);
    }
    SignOffText.describeTooFewRows(suite.expected, suite.sumAllCounts()).ifPresent(findings::add);
    return "DIFFERENT: " + String.join(", and ", findings) + ".";
  }

  @Override
  public List<String> getCaveats() {
    List<String> caveats = new ArrayList<>();
    for (TableResult table : suite.getSortedTables()) {
      if (table.summary != null) {
        SummaryView.of(table.summary)
            .getCaveats()
            .forEach(caveat -> caveats.add(CellText.formatName(table.name) + ": " + caveat));
      }
    }
    return caveats;
  }

  @Override
  public List<String> describePatterns() {
    return suite
        .findIncremental()
        .map(result -> List.of(CellText.formatName(result.formatSentence())))
        .orElse(List.of());
  }

  @Override
  public List<LabeledValue> getCounts() {
    List<LabeledValue> counts = new ArrayList<>();
    counts.add(new LabeledValue("Tables", suite.tables.size()));
    counts.addAll(ComparisonView.listCounts(suite.sumCounts(), suite.sumAllCounts()));
    if (suite.countStructureDifferences() > 0) {
      counts.add(new LabeledValue("Structure differences", suite.countStructureDifferences()));
    }
    return counts;
  }

  @Override
  public String renderDetails(
      Function<String, Optional<String>> columnLink,
      BiFunction<DrillDownLevel, DrillDownLevel.Group, Optional<Markup>> groupRows) {
    return SuiteHtml.renderTables(suite, table -> Optional.empty());
  }
}
