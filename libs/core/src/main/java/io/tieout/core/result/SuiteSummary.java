package io.tieout.core.result;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import io.tieout.core.error.Failure;
import io.tieout.core.job.Expectations;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The result of a suite. It has a verdict only if it {@link #isComplete is complete}. */
public final class SuiteSummary implements RunSummary {
  /** In the order in which the run passed their differences to its listener. */
  public final List<TableResult> tables;

  /** A message for each side whose list of tables may be incomplete. */
  public final List<String> listErrors;

  /** The suite's own {@code expect}, which applies to the totals of its tables. */
  public final ExpectedCounts expected;

  public SuiteSummary(List<TableResult> tables, List<String> listErrors, ExpectedCounts expected) {
    this.expected = expected;
    this.tables = List.copyOf(tables);
    this.listErrors = List.copyOf(listErrors);
  }

  public List<TableResult> getSortedTables() {
    return tables.stream()
        .sorted(comparing(table -> table.name, String.CASE_INSENSITIVE_ORDER))
        .collect(toList());
  }

  /** The table {@code name}, if it has differences to list. */
  public Optional<TableResult> findListedTable(String name) {
    return tables.stream()
        .filter(table -> table.header != null && table.name.equals(name))
        .findFirst();
  }

  /** The sorted names of the tables that have {@code outcome}. */
  public List<String> getTableNames(TableResult.Outcome outcome) {
    return getSortedTables().stream()
        .filter(table -> table.outcome == outcome)
        .map(table -> table.name)
        .collect(toList());
  }

  /** Whether every table is known and was compared. */
  public boolean isComplete() {
    return listErrors.isEmpty() && tables.stream().allMatch(table -> table.failure == null);
  }

  /** Sums the counts of the tables that were compared. */
  public Counts sumCounts() {
    return streamSummaries().map(summary -> summary.counts).reduce(Counts.NONE, Counts::plus);
  }

  /** Like {@link #sumCounts}, with the accepted differences. */
  public Counts sumAllCounts() {
    return streamSummaries().map(ComparisonSummary::getAllCounts).reduce(Counts.NONE, Counts::plus);
  }

  public SuiteSummary withExpectations(Expectations expect) {
    return new SuiteSummary(tables, listErrors, ExpectedCounts.of(expect, sumAllCounts()));
  }

  /** The tables that make the exit status 1 or 2, after the suite's {@code max_differences}. */
  public List<TableResult> getRejectedTables() {
    boolean allowsRows = countListed() <= expected.maxDifferences;
    return tables.stream()
        .filter(
            table ->
                !table.isMatch()
                    && !(allowsRows
                        && table.summary != null
                        && table.summary.isMatchExceptForRows()
                        && table.structure.isEmpty()))
        .collect(toList());
  }

  /** Sums one count of the tables that were compared. */
  public long sumCount(ToLongFunction<ComparisonSummary> count) {
    return streamSummaries().mapToLong(count).sum();
  }

  public long countStructureDifferences() {
    return tables.stream().mapToLong(table -> table.structure.size()).sum();
  }

  private Stream<ComparisonSummary> streamSummaries() {
    return tables.stream().flatMap(table -> Stream.ofNullable(table.summary));
  }

  @Override
  public List<Failure> getFailures() {
    return Stream.concat(
            getSortedTables().stream().flatMap(table -> table.describeFailure().stream()),
            listErrors.stream()
                .map(message -> new Failure(Failure.Category.USER_ERROR, message, 0)))
        .collect(toList());
  }

  @Override
  public boolean isMatch() {
    return isComplete() && getRejectedTables().isEmpty() && expected.hasEnoughRows(sumAllCounts());
  }

  @Override
  public boolean isIdentical() {
    return isMatch()
        && tables.stream().allMatch(table -> table.outcome == TableResult.Outcome.IDENTICAL);
  }

  @Override
  public List<String> getWarnings() {
    return tables.stream()
        .map(table -> table.summary)
        .filter(Objects::nonNull)
        .flatMap(summary -> summary.getWarnings().stream())
        .limit(1)
        .collect(toList());
  }

  @Override
  public long countListed() {
    return sumCount(ComparisonSummary::countListed);
  }

  /** Each structure difference, and each table on one side only, counts as one. */
  @Override
  public long countFindings() {
    return countListed()
        + countStructureDifferences()
        + getTableNames(TableResult.Outcome.ONLY_IN_SOURCE).size()
        + getTableNames(TableResult.Outcome.ONLY_IN_TARGET).size();
  }

  @Override
  public boolean isComparison() {
    return true;
  }

  @Override
  public Optional<IncrementalResult> findIncremental() {
    return Optional.ofNullable(IncrementalResult.ofSuite(getSortedTables()));
  }

  @Override
  public Optional<SuiteSummary> findSuite() {
    return Optional.of(this);
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.visitSuite(this);
  }
}
