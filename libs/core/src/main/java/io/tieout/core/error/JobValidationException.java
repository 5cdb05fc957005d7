package io.tieout.core.error;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toUnmodifiableList;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** All validation errors of one job file. */
public final class JobValidationException extends TieoutException {
  private static final long serialVersionUID = 1L;

  private final transient List<Failure> failures;

  /** {@code errors} must not be empty. */
  public static JobValidationException of(List<UserErrorException> errors) {
    // A field that several tables of a suite inherit is parsed once for each.
    Set<String> seen = new HashSet<>();
    return new JobValidationException(
        errors.stream()
            .map(UserErrorException::toFailure)
            .filter(failure -> seen.add(failure.line + failure.message))
            .sorted(comparingInt(failure -> failure.line))
            .collect(toUnmodifiableList()));
  }

  private JobValidationException(List<Failure> failures) {
    super(Failure.Category.USER_ERROR, joinMessages(failures), null);
    this.failures = failures;
  }

  /** Sorted by line number. */
  @Override
  public List<Failure> getFailures() {
    return failures;
  }

  /** One failure at the first error's line; its message has the other errors' lines. */
  @Override
  public Failure toFailure() {
    return new Failure(Failure.Category.USER_ERROR, joinMessages(failures), failures.get(0).line);
  }

  private static String joinMessages(List<Failure> failures) {
    StringBuilder text = new StringBuilder(failures.get(0).message);
    for (Failure later : failures.subList(1, failures.size())) {
      text.append(later.line > 0 ? "\nline " + later.line + ": " : "\n").append(later.message);
    }
    return text.toString();
  }
}
