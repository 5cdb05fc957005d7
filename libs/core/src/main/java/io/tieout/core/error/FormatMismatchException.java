package io.tieout.core.error;

/**
 * The formats that a sample of a file implied do not hold for all of it, so a scan must infer them.
 */
public final class FormatMismatchException extends TieoutException {
  private static final long serialVersionUID = 1L;

  public FormatMismatchException(String message) {
    super(Failure.Category.FORMAT_MISMATCH, message, null);
  }
}
