package io.tieout.reports;

import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.DrillDownLevel;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.RunSummary;
import io.tieout.core.result.SuiteSummary;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The format-independent presentation of a summary. */
public interface SummaryView {
  static SummaryView of(RunSummary summary) {
    return summary.accept(
        new RunSummary.Visitor<>() {
          @Override
          public SummaryView visitComparison(ComparisonSummary comparison) {
            return new ComparisonView(comparison);
          }

          @Override
          public SummaryView visitSuite(SuiteSummary suite) {
            return new SuiteView(suite);
          }

          @Override
          public SummaryView visitLoad(LoadSummary load) {
            return new LoadView(load);
          }
        });
  }

  String getVerdict();

  /** Sentences that qualify the verdict. */
  List<String> getCaveats();

  List<LabeledValue> getCounts();

  /**
   * Sentences on what was inferred from files, and on the columns whose differences have a pattern.
   */
  default List<String> describePatterns() {
    return List.of();
  }

  /** A line for each of the first {@code limit} entries of {@code accept}. */
  default List<String> describeAcceptEntries(int limit) {
    return List.of();
  }

  /** Sentences on the columns that only one side has. */
  default List<String> describeUnmatchedColumns() {
    return List.of();
  }

  /**
   * The HTML sections that follow the counts. {@code columnLink} gives a column's link target, and
   * {@code groupRows} the content of a differing leaf group.
   */
  String renderDetails(
      Function<String, Optional<String>> columnLink,
      BiFunction<DrillDownLevel, DrillDownLevel.Group, Optional<Markup>> groupRows);
}
