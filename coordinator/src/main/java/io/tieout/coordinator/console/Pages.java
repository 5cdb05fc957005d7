package io.tieout.coordinator.console;

import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.tieout.coordinator.api.AccessFilter;
import io.tieout.coordinator.persistence.RequestRejectedException;
import io.tieout.core.error.Failure;
import io.vertx.ext.web.RoutingContext;
import java.util.List;

/**
 * The templates that all parts of the console share. The build checks each against its parameters.
 */
@CheckedTemplate(basePath = "console")
public final class Pages {
  public static final String HTML = "text/html;charset=UTF-8";

  private Pages() {}

  static native TemplateInstance signIn(boolean provider, List<Failure> failures);

  static native TemplateInstance failed(Failure failure);

  static native TemplateInstance problem(Failure failure);

  /** For a page that consists of actions, which a viewer cannot take. */
  public static void requireOperator(RoutingContext request) {
    if (!AccessFilter.isOperator(request)) {
      throw RequestRejectedException.ofForbidden("This page requires the role operator.");
    }
  }
}
