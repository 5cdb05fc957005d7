package io.tieout.core.error;

/** A snapshot or a load's staged rows were lost, so the work that used them must restart. */
public final class RestartRequiredException extends TieoutException {
  private static final long serialVersionUID = 1L;

  public RestartRequiredException(String message) {
    super(Failure.Category.START_OVER, message, null);
  }
}
