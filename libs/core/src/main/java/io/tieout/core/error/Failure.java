package io.tieout.core.error;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.regex.Pattern;

/** The serializable cause of a failed task or run. */
public final class Failure {
  /** A library's exception may quote a connection URL. */
  private static final Pattern PASSWORD =
      Pattern.compile("(?i)(://[^\\s:/]*:)\\S*(?=@)|((?:password|pwd)=)[^\\s;&]*");

  /** Determines how the failure is reported and whether it is retried. */
  public enum Category {
    USER_ERROR,
    PASSING_FAULT,
    /** A transient failure that requires a restart of the whole run. */
    START_OVER,
    /** Only in a worker's reply: the coordinator reports it as a user error or a transient one. */
    UNKNOWN_HOST,
    /** Only in a worker's reply: the coordinator starts the comparison again, without sampling. */
    FORMAT_MISMATCH,
    BUG
  }

  public final Category category;
  public final String message;
  /** The job file's line, or 0 where there is none. */
  public final int line;

  public Failure(
      @JsonProperty("category") Category category,
      @JsonProperty("message") String message,
      @JsonProperty("line") int line) {
    this.category = category;
    this.message = message;
    this.line = line;
  }

  public static Failure of(Throwable thrown) {
    if (thrown instanceof TieoutException) {
      return ((TieoutException) thrown).toFailure();
    }
    if (thrown instanceof OutOfMemoryError) {
      return new Failure(Category.BUG, "Out of memory: give Java a larger heap with -Xmx.", 0);
    }
    String redacted = PASSWORD.matcher(thrown.toString()).replaceAll("$1$2***");
    return new Failure(Category.BUG, "Internal error: " + redacted, 0);
  }

  /** Converts what another thread threw, and keeps its stack trace as the cause. */
  public static TieoutException wrapThrowable(Throwable thrown) {
    return thrown instanceof TieoutException
        ? (TieoutException) thrown
        : new InternalErrorException(of(thrown).message, thrown);
  }

  public TieoutException toException() {
    switch (category) {
      case USER_ERROR:
      case UNKNOWN_HOST:
        return new UserErrorException(message, line);
      case PASSING_FAULT:
        return new TransientException(message);
      case START_OVER:
        return new RestartRequiredException(message);
      case FORMAT_MISMATCH:
        return new FormatMismatchException(message);
      default:
        return new InternalErrorException(message);
    }
  }
}
