package io.tieout.core.error;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Some tables of a suite could not be compared, so the suite has no verdict. */
public final class IncompleteSuiteException extends TieoutException {
  private static final long serialVersionUID = 1L;

  private final transient List<Failure> failures;

  /** {@code failures} must not be empty. */
  public IncompleteSuiteException(List<Failure> failures) {
    super(
        failures.get(0).category,
        failures.stream().map(failure -> failure.message).collect(joining("\n")),
        null);
    this.failures = List.copyOf(failures);
  }

  @Override
  public List<Failure> getFailures() {
    return failures;
  }
}
