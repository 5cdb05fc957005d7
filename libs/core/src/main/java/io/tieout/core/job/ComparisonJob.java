package io.tieout.core.job;

import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A job with a {@code compare} section. */
public final class ComparisonJob extends Job {
  public final Compare compare;

  public ComparisonJob(String name, List<Variable> variables, Compare compare) {
    this(name, variables, JobLimits.NONE, compare);
  }

  public ComparisonJob(String name, List<Variable> variables, JobLimits limits, Compare compare) {
    this(name, variables, limits, null, compare);
  }

  ComparisonJob(
      String name,
      List<Variable> variables,
      JobLimits limits,
      @Nullable IncrementalOptions incremental,
      Compare compare) {
    super(name, variables, limits, incremental);
    this.compare = compare;
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.visitComparison(this);
  }

  @Override
  public Optional<Dataset> findSource() {
    return Optional.of(compare.source);
  }

  @Override
  public Optional<Compare> findCompare() {
    return Optional.of(compare);
  }
}
