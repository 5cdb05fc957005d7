package io.tieout.core.job;

import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A job with a {@code suite} section. */
public final class SuiteJob extends Job {
  public final Suite suite;

  public SuiteJob(String name, List<Variable> variables, JobLimits limits, Suite suite) {
    this(name, variables, limits, null, suite);
  }

  SuiteJob(
      String name,
      List<Variable> variables,
      JobLimits limits,
      @Nullable IncrementalOptions incremental,
      Suite suite) {
    super(name, variables, limits, incremental);
    this.suite = suite;
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.visitSuite(this);
  }

  @Override
  public Optional<Dataset> findSource() {
    return Optional.empty();
  }

  @Override
  public Optional<Suite> findSuite() {
    return Optional.of(suite);
  }
}
