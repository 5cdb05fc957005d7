package io.tieout.core.error;

import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A failure with a user-facing message that names the cause and contains no password. */
public abstract class TieoutException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Failure.Category category;

  TieoutException(Failure.Category category, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.category = category;
  }

  /** The failures to print, each as a separate message. */
  public List<Failure> getFailures() {
    return List.of(toFailure());
  }

  public Failure toFailure() {
    return new Failure(category, String.valueOf(getMessage()), 0);
  }
}
