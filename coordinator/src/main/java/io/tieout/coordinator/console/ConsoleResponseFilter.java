package io.tieout.coordinator.console;

import io.quarkus.qute.TemplateInstance;
import io.tieout.coordinator.access.AuthorizationCodeFlow;
import io.tieout.coordinator.access.ConsoleRequests;
import io.tieout.core.error.Failure;
import io.tieout.core.error.UserErrorException;
import io.vertx.ext.web.RoutingContext;
import java.lang.annotation.Annotation;
import java.util.List;
import javax.ws.rs.container.ContainerResponseContext;
import javax.ws.rs.core.MediaType;
import javax.ws.rs.core.Response;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** Adds security headers to console responses, and renders errors as HTML. */
public class ConsoleResponseFilter {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  private final boolean hasProvider;

  ConsoleResponseFilter(AuthorizationCodeFlow codeFlow) {
    hasProvider = codeFlow.isEnabled();
  }

  @ServerResponseFilter
  public void filterResponse(ContainerResponseContext response, RoutingContext request) {
    if (!ConsoleRequests.isConsolePath(request)) {
      return;
    }
    if (response.getStatus() == 401 && hasProvider && ConsoleRequests.isNavigation(request)) {
      response.setStatus(Response.Status.SEE_OTHER.getStatusCode());
      response.setEntity(null);
      String query = FormFields.encodeField("then", request.request().uri());
      response.getHeaders().putSingle("Location", ConsoleRequests.SIGN_IN + "/start?" + query);
    } else if (response.getStatus() >= 400) {
      response.setEntity(
          createErrorPage(response, request).render(),
          new Annotation[0],
          MediaType.valueOf(Pages.HTML));
      response.getHeaders().putSingle("Content-Type", Pages.HTML);
    }
    response.getHeaders().putSingle("Content-Security-Policy", POLICY);
    response.getHeaders().putSingle("X-Content-Type-Options", "nosniff");
    response.getHeaders().putSingle("Referrer-Policy", "same-origin");
    if (!response.getHeaders().containsKey("Cache-Control")) {
      response.getHeaders().putSingle("Cache-Control", "no-store");
    }
  }

  private TemplateInstance createErrorPage(
      ContainerResponseContext response, RoutingContext request) {
    boolean isFragment = ConsoleRequests.isSameOriginHtmx(request);
    if (response.getStatus() == 401) {
      // Leaving the page would lose a job that is being edited.
      return isFragment
          ? Pages.problem(
              new UserErrorException(
                      "You are no longer signed in. Sign in again in another tab, then try again here.")
                  .toFailure())
          : Pages.signIn(hasProvider, List.of());
    }
    Failure failure =
        response.getEntity() instanceof Failure
            ? (Failure) response.getEntity()
            : new UserErrorException("There is no such page.").toFailure();
    if (isFragment) {
      return Pages.problem(failure);
    }
    return request.normalizedPath().startsWith(ConsoleRequests.SIGN_IN)
        ? Pages.signIn(hasProvider, List.of(failure))
        : Pages.failed(failure);
  }
}
