package io.tieout.core.job;

import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A parsed job that is not yet bound to tables. It holds no connection URL. */
public abstract class Job {
  /** Code that depends on the kind of job. A new kind adds a method here. */
  public interface Visitor<R> {
    R visitComparison(ComparisonJob job);

    R visitSuite(SuiteJob job);

    R visitLoad(LoadJob job);
  }

  public final String name;
  /** The defaults, with the command line's overrides applied. */
  public final List<Variable> variables;

  public final JobLimits limits;

  /** Null unless the job has {@code incremental}. */
  public final @Nullable IncrementalOptions incremental;

  Job(
      String name,
      List<Variable> variables,
      JobLimits limits,
      @Nullable IncrementalOptions incremental) {
    this.incremental = incremental;
    this.limits = limits;
    this.name = name;
    this.variables = List.copyOf(variables);
  }

  public abstract <R> R accept(Visitor<R> visitor);

  /** Empty for a suite, which has a source for each table. */
  public abstract Optional<Dataset> findSource();

  /** Whether the job can be rerun continuously as its sources change. */
  public boolean canFollow() {
    return incremental != null;
  }

  /** For a feature that only comparisons have. */
  public Optional<Compare> findCompare() {
    return Optional.empty();
  }

  /** For a feature that only suites have. */
  public Optional<Suite> findSuite() {
    return Optional.empty();
  }

  /** For a feature that only loads have. */
  public Optional<Load> findLoad() {
    return Optional.empty();
  }
}
