package io.tieout.coordinator.console;

import javax.ws.rs.core.Response;

public final class Redirects {
  private Redirects() {}

  static Response.ResponseBuilder redirectPage(String url) {
    return Response.status(Response.Status.SEE_OTHER).header("Location", url);
  }

  public static Response.ResponseBuilder redirectHtmx(String path) {
    return Response.noContent().header("HX-Redirect", path);
  }

  public static Response.ResponseBuilder refreshHtmx() {
    return Response.noContent().header("HX-Refresh", "true");
  }
}
