package io.tieout.reports;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.stream.Collectors.toList;

import io.tieout.core.cell.InferredSetting;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Counts;
import io.tieout.core.result.DrillDownLevel;
import io.tieout.core.result.ExpectedCounts;
import io.tieout.core.result.RecheckResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

final class ComparisonView implements SummaryView {
  private final ComparisonSummary summary;
  private final Counts counts;

  ComparisonView(ComparisonSummary summary) {
    this.summary = summary;
    this.counts = summary.counts;
  }

  @Override
  public String getVerdict() {
    long differenceCount = counts.getDifferences();
    int unmatchedCount = summary.columnsOnlyInSource.size() + summary.columnsOnlyInTarget.size();
    ExpectedCounts expected = summary.signOff.expected;
    if (summary.isMatch() && !summary.isIdentical()) {
      return SignOffText.formatPassedVerdict(
          counts,
          summary.signOff.countAccepted().getDifferences(),
          "the " + formatCount(expected.maxDifferences) + " allowed");
    }
    if (summary.isMatch()) {
      if (summary.totalsOnly) {
        return "TOTALS MATCH.";
      }
      return counts.identical == 0
          ? "IDENTICAL, but neither side has any rows."
          : "IDENTICAL: " + formatCount(counts.identical, "row") + " compared, no differences.";
    }
    List<String> findings = new ArrayList<>();
    if (differenceCount > 0) {
      findings.add(
          formatCount(differenceCount, "difference")
              + (summary.totalsOnly ? " inside the groups whose totals differ" : "")
              + (expected.maxDifferences > 0
                  ? " (" + formatCount(expected.maxDifferences) + " allowed)"
                  : ""));
    }
    if (unmatchedCount > 0) {
      findings.add(formatCount(unmatchedCount, "column") + " on one side only");
    }
    SignOffText.describeTooFewRows(expected, summary.getAllCounts()).ifPresent(findings::add);
    return "DIFFERENT: " + String.join(", and ", findings) + ".";
  }

  @Override
  public List<String> getCaveats() {
    List<String> caveats = new ArrayList<>();
    if (summary.totalsOnly) {
      caveats.add(
          counts.getDifferences() == 0 && counts.identical == 0
              ? "Only totals were compared: errors that cancel in a total would not show."
              : "Only totals were compared elsewhere: errors that cancel would not show.");
    }
    RecheckResult recheck = summary.recheck;
    if (recheck.settledKeys > 0) {
      caveats.add(
          formatCount(recheck.settledKeys, "key")
              + " differed at first, and agreed in the recheck.");
    }
    caveats.addAll(summary.getWarnings());
    caveats.addAll(SignOffText.listCaveats(summary));
    return caveats;
  }

  @Override
  public List<LabeledValue> getCounts() {
    return listCounts(counts, summary.getAllCounts());
  }

  /** {@code all} includes the accepted differences. */
  static List<LabeledValue> listCounts(Counts counts, Counts all) {
    List<LabeledValue> values =
        new ArrayList<>(
            List.of(
                new LabeledValue("Source rows", all.getSourceRows()),
                new LabeledValue("Target rows", all.getTargetRows()),
                new LabeledValue("Identical", counts.identical),
                new LabeledValue("Different", counts.different),
                new LabeledValue("Only in source", counts.onlyInSource),
                new LabeledValue("Only in target", counts.onlyInTarget)));
    if (all.getDifferences() > counts.getDifferences()) {
      values.add(new LabeledValue("Accepted", all.getDifferences() - counts.getDifferences()));
    }
    return values;
  }

  @Override
  public List<String> describeAcceptEntries(int limit) {
    return SignOffText.describeEntries(summary.signOff, limit);
  }

  @Override
  public List<String> describePatterns() {
    List<String> sentences = new ArrayList<>(InferredSetting.formatSentences(summary.inferred));
    for (ComparisonSummary.ColumnCount column : summary.changedColumns) {
      if (column.hint != null) {
        sentences.add(column.hint.formatMessage(CellText.formatName(column.column)));
      }
    }
    summary
        .findIncremental()
        .ifPresent(result -> sentences.add(CellText.formatName(result.formatSentence())));
    return sentences;
  }

  @Override
  public List<String> describeUnmatchedColumns() {
    return ReportMessages.describeUnmatched(
            summary.columnsOnlyInSource, summary.columnsOnlyInTarget)
        .stream()
        .map(phrase -> "Not compared: " + phrase + ".")
        .collect(toList());
  }

  @Override
  public String renderDetails(
      Function<String, Optional<String>> columnLink,
      BiFunction<DrillDownLevel, DrillDownLevel.Group, Optional<Markup>> groupRows) {
    return SummaryHtml.renderColumns(summary, columnLink)
        + SummaryHtml.renderLevels(
            summary, group -> groupRows.apply(summary.levels.get(group.key.size() - 1), group))
        + SignOffText.renderEntries(summary.signOff);
  }
}
