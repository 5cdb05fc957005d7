package io.tieout.core.result;

import static java.util.Objects.requireNonNull;

import io.tieout.core.error.Failure;
import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The result of a run that finished. */
public interface RunSummary {
  /** Code that depends on the kind of summary. A new kind adds a method here. */
  interface Visitor<R> {
    R visitComparison(ComparisonSummary summary);

    R visitSuite(SuiteSummary summary);

    R visitLoad(LoadSummary summary);
  }

  /** What qualifies the verdict, for a format that has no sentences. */
  default List<String> getWarnings() {
    return List.of();
  }

  <R> R accept(Visitor<R> visitor);

  /** Whether the exit status is 0 rather than 1. */
  boolean isMatch();

  /** Whether it is a match without any difference that the job accepts or allows. */
  default boolean isIdentical() {
    return isMatch();
  }

  /** The number of differences that the run passed to its listener. */
  long countListed();

  /** The number of differences or changes that the run found, whether it listed them or not. */
  long countFindings();

  /** Whether the listed rows are differences, rather than a load's changes. */
  boolean isComparison();

  /** Why the run has no verdict, although it has partial results. The exit status is then 2. */
  default List<Failure> getFailures() {
    return List.of();
  }

  /** Empty unless the job has {@code incremental}. */
  Optional<IncrementalResult> findIncremental();

  /** For a feature that only suites have. */
  default Optional<SuiteSummary> findSuite() {
    return Optional.empty();
  }

  /** The summary of a suite's compared {@code table}, or this comparison's if that is null. */
  default ComparisonSummary getComparison(@Nullable String table) {
    return table == null
        ? (ComparisonSummary) this
        : requireNonNull(findSuite().orElseThrow().findListedTable(table).orElseThrow().summary);
  }

  /** The number of differences that metrics report. */
  default long countDifferences() {
    return isComparison() ? countFindings() : countListed();
  }
}
