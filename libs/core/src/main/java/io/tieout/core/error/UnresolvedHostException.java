package io.tieout.core.error;

/**
 * A database's host name did not resolve. That is a typing error, or a Kubernetes headless Service
 * whose pod is restarting, so only a deployment retries it.
 */
public final class UnresolvedHostException extends TieoutException {
  private static final long serialVersionUID = 1L;

  private final int line;

  /** {@code line} is the job file's line, counted from 1, or 0 where there is none. */
  public UnresolvedHostException(String message, int line) {
    super(Failure.Category.UNKNOWN_HOST, message, null);
    this.line = line;
  }

  @Override
  public Failure toFailure() {
    return new Failure(Failure.Category.UNKNOWN_HOST, String.valueOf(getMessage()), line);
  }
}
