package io.tieout.core.result;

import io.tieout.core.cell.InferredSetting;
import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The result of a completed comparison. */
public final class ComparisonSummary implements RunSummary {
  /** How many rows differ in one column. */
  public static final class ColumnCount {
    public final String column;
    public final long rows;

    public final @Nullable DifferencePattern hint;

    public ColumnCount(String column, long rows, @Nullable DifferencePattern hint) {
      this.hint = hint;
      this.column = column;
      this.rows = rows;
    }
  }

  /** Without the accepted differences. */
  public final Counts counts;
  /** The columns that differ in at least one row, in the header's order. */
  public final List<ColumnCount> changedColumns;
  /** Columns that the other side lacks and that the job does not exclude. */
  public final List<String> columnsOnlyInSource;

  public final List<String> columnsOnlyInTarget;
  /** One for each {@code drill_down} column. */
  public final List<DrillDownLevel> levels;
  /** Rows were compared only inside groups whose totals differ. */
  public final boolean totalsOnly;

  public final RecheckResult recheck;
  public final SignOff signOff;

  public final List<InferredSetting> inferred;

  /** Null unless the job has {@code incremental}. */
  public final @Nullable IncrementalResult incremental;

  public ComparisonSummary(
      Counts counts,
      List<ColumnCount> changedColumns,
      List<String> columnsOnlyInSource,
      List<String> columnsOnlyInTarget,
      List<DrillDownLevel> levels,
      boolean totalsOnly) {
    this(
        counts,
        changedColumns,
        columnsOnlyInSource,
        columnsOnlyInTarget,
        levels,
        totalsOnly,
        RecheckResult.NONE,
        SignOff.NONE,
        List.of(),
        null);
  }

  public ComparisonSummary(
      Counts counts,
      List<ColumnCount> changedColumns,
      List<String> columnsOnlyInSource,
      List<String> columnsOnlyInTarget,
      List<DrillDownLevel> levels,
      boolean totalsOnly,
      RecheckResult recheck,
      SignOff signOff,
      List<InferredSetting> inferred,
      @Nullable IncrementalResult incremental) {
    this.incremental = incremental;
    this.inferred = List.copyOf(inferred);
    this.signOff = signOff;
    this.recheck = recheck;
    this.counts = counts;
    this.changedColumns = List.copyOf(changedColumns);
    this.columnsOnlyInSource = List.copyOf(columnsOnlyInSource);
    this.columnsOnlyInTarget = List.copyOf(columnsOnlyInTarget);
    this.levels = List.copyOf(levels);
    this.totalsOnly = totalsOnly;
  }

  public ComparisonSummary withIncremental(@Nullable IncrementalResult result) {
    return new ComparisonSummary(
        counts,
        changedColumns,
        columnsOnlyInSource,
        columnsOnlyInTarget,
        levels,
        totalsOnly,
        recheck,
        signOff,
        inferred,
        result);
  }

  @Override
  public Optional<IncrementalResult> findIncremental() {
    return Optional.ofNullable(incremental);
  }

  /** With the accepted differences, so that it has all rows of each side. */
  public Counts getAllCounts() {
    return counts.plus(signOff.countAccepted());
  }

  /** Whether the exit status is 0, which does not imply {@link #isIdentical}. */
  @Override
  public boolean isMatch() {
    return counts.getDifferences() <= signOff.expected.maxDifferences && isMatchExceptForRows();
  }

  /** Whether nothing but differing rows can make the exit status 1. */
  public boolean isMatchExceptForRows() {
    return columnsOnlyInSource.isEmpty()
        && columnsOnlyInTarget.isEmpty()
        && signOff.expected.hasEnoughRows(getAllCounts());
  }

  @Override
  public boolean isIdentical() {
    return isMatch() && getAllCounts().getDifferences() == 0;
  }

  @Override
  public List<String> getWarnings() {
    return recheck.replicaLag == null ? List.of() : List.of(recheck.replicaLag.formatMessage());
  }

  @Override
  public long countListed() {
    return counts.getDifferences();
  }

  @Override
  public long countFindings() {
    return counts.getDifferences();
  }

  @Override
  public boolean isComparison() {
    return true;
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.visitComparison(this);
  }
}
