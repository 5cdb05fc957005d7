package io.tieout.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tieout.core.error.Failure;
import io.tieout.core.error.InternalErrorException;
import io.tieout.core.error.TieoutException;
import io.tieout.core.error.TransientException;
import io.tieout.core.error.UserErrorException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Set;
import org.checkerframework.checker.nullness.qual.Nullable;

/** An HTTP client for a coordinator's API. An {@link IOException} is a transient failure. */
public final class ApiClient {
  /** One request and the parsing of its response. It must be idempotent. */
  interface HttpCall<T> {
    T run() throws IOException, InterruptedException;
  }

  static final ObjectMapper JSON = new ObjectMapper();

  private static final String JSON_LINES = "application/x-ndjson";
  private static final long RETRY_MILLIS = 500;
  private static final int MAX_INTERNAL_ERRORS = 5;
  /** Statuses that the coordinator or a proxy returns during overload or a restart. */
  private static final Set<Integer> UNAVAILABLE = Set.of(429, 502, 503, 504);

  private final String address;
  private final String token;

  private boolean wasReachable;
  private int internalErrorCount;

  /** Accepts only an HTTP(S) URL without credentials or query. The error omits {@code text}. */
  public static URI parseAddress(String text) {
    try {
      URI address = new URI(text);
      if (text.matches("(?i)https?://[^?#]*")
          && address.getHost() != null
          && address.getUserInfo() == null) {
        return address;
      }
    } catch (URISyntaxException e) {
      // Rejected below.
    }
    throw new UserErrorException(
        "--server takes an address such as http://localhost:8080, with no user or password.");
  }

  /** {@code address} must have been validated by {@link #parseAddress(String)}. */
  public ApiClient(URI address, String token) {
    if (!token.strip().matches("\\p{Print}+")) {
      throw new UserErrorException(
          "Set TIEOUT_TOKEN to the coordinator's token, which is printable ASCII.");
    }
    this.address = address.toString().replaceFirst("/+$", "");
    this.token = token.strip();
  }

  /** Retries until the timeout, unless the server has never been reachable. */
  <T> T callWithRetry(Duration timeout, HttpCall<T> call) throws InterruptedException {
    long deadline = 0;
    for (int failureCount = 0; ; failureCount++) {
      try {
        return call.run();
      } catch (IOException e) {
        // A request without a response may have started a run, so it is retried.
        wasReachable |= !(e instanceof ConnectException);
        if (!wasReachable) {
          throw new TransientException(
              "Cannot reach the server at " + address + ": " + getMessage(e), e);
        }
        if (failureCount == 0) {
          deadline = System.nanoTime() + timeout.toNanos();
        } else if (System.nanoTime() - deadline > 0) {
          throw new TransientException(
              String.format(
                  "Stopped retrying the server at %s after %s seconds: %s",
                  address, timeout.toSeconds(), getMessage(e)),
              e);
        }
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  JsonNode get(String path) throws IOException, InterruptedException {
    return send("GET", path, null);
  }

  /** Returns complete JSON Lines. */
  byte[] getLines(String path) throws IOException, InterruptedException {
    return getLines(path, JSON_LINES);
  }

  /** Returns complete lines of {@code contentType}. */
  byte[] getLines(String path, String contentType) throws IOException, InterruptedException {
    HttpTransport.Response response = sendRequest("GET", path, null);
    byte[] lines = response.body;
    if (response.status != 200 || !response.contentType.startsWith(contentType)) {
      throw toError(response);
    }
    if (lines.length > 0 && lines[lines.length - 1] != '\n') {
      throw new IOException("the response was truncated.");
    }
    return lines;
  }

  JsonNode post(String path, JsonNode body) throws IOException, InterruptedException {
    return send("POST", path, JSON.writeValueAsBytes(body));
  }

  JsonNode cancelRun(String id) throws IOException, InterruptedException {
    return post("runs/" + encode(id) + "/cancel", JSON.createObjectNode());
  }

  JsonNode delete(String path) throws IOException, InterruptedException {
    return send("DELETE", path, null);
  }

  /** Encodes a path segment or a query parameter's value. */
  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  static TieoutException toException(JsonNode failure) {
    return new Failure(
            Failure.Category.valueOf(failure.required("category").asText()),
            failure.required("message").asText(),
            failure.path("line").asInt())
        .toException();
  }

  private JsonNode send(String method, String path, byte @Nullable [] json)
      throws IOException, InterruptedException {
    HttpTransport.Response response = sendRequest(method, path, json);
    JsonNode body = parseJson(response.body);
    if (response.status / 100 != 2 || (body.size() == 0 && !body.isArray())) {
      throw toError(response);
    }
    return body;
  }

  /** Returns a permanent error, or throws {@link IOException} for a transient one. */
  private TieoutException toError(HttpTransport.Response response) throws IOException {
    int status = response.status;
    JsonNode body = parseJson(response.body);
    if (UNAVAILABLE.contains(status)) {
      throw new IOException(body.path("message").asText("HTTP status " + status));
    }
    if (status == 401) {
      return new UserErrorException(
          "The server at " + address + " rejected the token: check TIEOUT_TOKEN.");
    }
    if (body.has("category")) {
      return toException(body);
    }
    if (status == 500) {
      // A server can briefly return 500 while it shuts down.
      if (++internalErrorCount <= MAX_INTERNAL_ERRORS) {
        throw new IOException("HTTP status 500");
      }
      return new InternalErrorException(
          "The server at " + address + " returned HTTP status 500; see its log.");
    }
    return new UserErrorException(
        String.format(
            "The server at %s returned HTTP status %s. Is it a Tieout coordinator?",
            address, status));
  }

  private HttpTransport.Response sendRequest(String method, String path, byte @Nullable [] json)
      throws IOException, InterruptedException {
    HttpTransport.Response response =
        HttpTransport.send(method, URI.create(address + "/api/" + path), token, json);
    wasReachable = true;
    return response;
  }

  /** Returns an empty object if {@code body} is not JSON, such as a proxy's error page. */
  private static JsonNode parseJson(byte[] body) throws IOException {
    try {
      return JSON.readTree(body);
    } catch (JsonProcessingException e) {
      return JSON.createObjectNode();
    }
  }

  private static String getMessage(IOException e) {
    return e.getMessage() == null ? e.toString() : e.getMessage();
  }
}
