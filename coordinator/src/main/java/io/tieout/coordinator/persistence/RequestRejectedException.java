package io.tieout.coordinator.persistence;

import io.tieout.core.error.Failure;
import javax.ws.rs.core.Response;

/** A valid request that cannot be served in the current state. */
public final class RequestRejectedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public final Response.Status status;

  private RequestRejectedException(Response.Status status, String message) {
    super(message, null, false, false);
    this.status = status;
  }

  public static RequestRejectedException ofNotFound(String message) {
    return new RequestRejectedException(Response.Status.NOT_FOUND, message);
  }

  public static RequestRejectedException ofForbidden(String message) {
    return new RequestRejectedException(Response.Status.FORBIDDEN, message);
  }

  public static RequestRejectedException ofConflict(String message) {
    return new RequestRejectedException(Response.Status.CONFLICT, message);
  }

  public static RequestRejectedException ofTooMany(String message) {
    return new RequestRejectedException(Response.Status.TOO_MANY_REQUESTS, message);
  }

  public boolean isTransient() {
    return status == Response.Status.TOO_MANY_REQUESTS;
  }

  public Failure toFailure() {
    Failure.Category category =
        isTransient() ? Failure.Category.PASSING_FAULT : Failure.Category.USER_ERROR;
    return new Failure(category, String.valueOf(getMessage()), 0);
  }
}
