package io.tieout.coordinator.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.coordinator.access.ConsoleRequests;
import io.tieout.coordinator.persistence.RequestRejectedException;
import io.tieout.core.load.Md5;
import io.tieout.reports.HtmlReport;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import javax.ws.rs.GET;
import javax.ws.rs.Path;
import javax.ws.rs.core.Response;
import org.jboss.resteasy.reactive.RestPath;

/** Serves the styles, the scripts and the job schema, which need no token. */
@Path(ConsoleRequests.CONSOLE)
public class StaticAssets {
  private static final String HTMX = "/META-INF/resources/webjars/htmx.org/1.7.0/";
  private static final String CODEMIRROR = "/META-INF/resources/webjars/codemirror/5.65.6/";

  /**
   * The assets that consist of a WebJar's files. Any other is a resource under {@code /console}.
   */
  private static final Map<String, List<String>> BUNDLES =
      Map.of(
          "htmx.js", List.of(HTMX + "dist/htmx.min.js"),
          "codemirror.js",
              List.of(
                  CODEMIRROR + "lib/codemirror.js",
                  CODEMIRROR + "mode/yaml/yaml.js",
                  CODEMIRROR + "addon/hint/show-hint.js"),
          "codemirror.css",
              List.of(CODEMIRROR + "lib/codemirror.css", CODEMIRROR + "addon/hint/show-hint.css"));

  private static final Map<String, String> MEDIA_TYPES =
      Map.of("css", "text/css", "js", "text/javascript", "json", "application/json");

  @GET
  @Path("assets/{name}")
  public Response getAsset(@RestPath String name, RoutingContext request) throws IOException {
    String mediaType = MEDIA_TYPES.get(name.substring(name.lastIndexOf('.') + 1));
    if (mediaType == null || !name.matches("[a-z]+(\\.[a-z]+)+")) {
      throw createNotFoundError();
    }
    StringBuilder content =
        new StringBuilder(name.equals("console.css") ? HtmlReport.readStyles() : "");
    for (String resource : BUNDLES.getOrDefault(name, List.of("/console/" + name))) {
      content.append(readResource(resource)).append('\n');
    }
    String tag = '"' + new Md5().hashValues(List.of(content.toString())) + '"';
    return (tag.equals(request.request().getHeader("If-None-Match"))
            ? Response.notModified()
            : Response.ok(content.toString(), mediaType + ";charset=UTF-8"))
        .header("ETag", tag)
        .header("Cache-Control", "no-cache")
        .build();
  }

  private static String readResource(String name) throws IOException {
    try (InputStream in = StaticAssets.class.getResourceAsStream(name)) {
      if (in == null) {
        throw createNotFoundError();
      }
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static RequestRejectedException createNotFoundError() {
    return RequestRejectedException.ofNotFound("There is no such asset.");
  }
}
