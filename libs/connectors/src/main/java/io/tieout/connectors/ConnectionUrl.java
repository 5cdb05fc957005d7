package io.tieout.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.tieout.connectors.dialect.DatabaseEngine;
import io.tieout.connectors.file.FileEngine;
import io.tieout.core.config.UrlParts;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.load.Md5;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A database's address and credentials. Only the driver receives the password. */
public final class ConnectionUrl {
  private static final Pattern SCHEME =
      Pattern.compile("(?:jdbc:)?([A-Za-z][A-Za-z0-9+]*)://(.*)", Pattern.DOTALL);
  private static final Pattern JDBC = Pattern.compile("jdbc:([A-Za-z][\\w-]*):.*", Pattern.DOTALL);

  /** Matches a password in a driver-specific URL. */
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)(?:password|pwd|secret|token)\\w*=\\{?([^;&}]+)|//[^:/@]*:([^@]+)@|:[^:/@]+/([^/@][^@]*)@");

  private final DatabaseEngine engine;
  private final String host;
  private final int port;
  private final String database;
  private final Properties properties = new Properties();

  private ConnectionUrl(DatabaseEngine engine, UrlParts parts) {
    this.engine = engine;
    this.host = parts.host;
    this.port = parts.port == null ? engine.defaultPort : parts.port;
    this.database = parts.path;
    properties.putAll(parts.options);
    TlsOptions.translateOptions(engine, properties);
    if (parts.user != null) {
      properties.setProperty("user", parts.user);
    }
    if (parts.password != null) {
      properties.setProperty("password", parts.password);
    }
  }

  /** {@code location} is a path, or a URL that is passed to the driver unchanged. */
  private ConnectionUrl(DatabaseEngine engine, String location) {
    this.engine = engine;
    this.host = "";
    this.port = 0;
    this.database = location;
  }

  /** Whether {@code text} is a URL, as opposed to a table or file name. */
  public static boolean isUrl(String text) {
    return text.startsWith("jdbc:") || SCHEME.matcher(text).matches();
  }

  public static ConnectionUrl parse(String url) {
    Matcher jdbc = JDBC.matcher(url.strip());
    if (jdbc.matches() && !EngineRegistry.getEngine(jdbc.group(1)).parsesUrlOptions()) {
      DatabaseEngine engine = EngineRegistry.getEngine(jdbc.group(1));
      return new ConnectionUrl(
          engine instanceof FileEngine ? EngineRegistry.GENERIC : engine, url.strip());
    }
    Matcher scheme = SCHEME.matcher(url.strip());
    if (scheme.matches()) {
      DatabaseEngine engine = EngineRegistry.getEngine(scheme.group(1));
      if (engine.equals(EngineRegistry.GENERIC)) {
        throw new UserErrorException(
            String.format(
                "Cannot read `%s://` connections: use %s or a jdbc: URL.",
                scheme.group(1), EngineRegistry.formatSchemes()));
      }
      if (engine.defaultPort == 0) {
        if (!scheme.group(2).startsWith("/")) {
          throw new UserErrorException(
              "The URL must contain an absolute path, as in file:///data/exports or sqlite:///data/shop.db.");
        }
        return new ConnectionUrl(engine, UrlParts.decode(scheme.group(2)));
      }
      Optional<UrlParts> parts = UrlParts.parse(scheme.group(2));
      if (parts.isPresent()) {
        return new ConnectionUrl(engine, parts.get());
      }
    }
    throw new UserErrorException(
        "A connection URL must look like postgresql://user:password@host:5432/database or mariadb://user:password@host:3306/database.");
  }

  public DatabaseEngine getEngine() {
    return engine;
  }

  /** Whether this is a driver-specific URL, which may contain a password anywhere. */
  public boolean isOpaque() {
    return host.isEmpty() && database.startsWith("jdbc:");
  }

  /** Unless opaque, excludes the credentials and options, which are in {@link #properties}. */
  public String toJdbcUrl() {
    return isOpaque() ? database : engine.buildJdbcUrl(host + ":" + port, database);
  }

  /** Removes an opaque URL and its secrets from a driver's {@code message}. */
  String redactSecrets(String message) {
    if (!isOpaque()) {
      return message;
    }
    String redacted = message.replace(database, toString());
    for (Matcher secret = SECRET.matcher(database); secret.find(); ) {
      for (int group = 1; group <= secret.groupCount(); group++) {
        redacted =
            secret.group(group) == null ? redacted : redacted.replace(secret.group(group), "***");
      }
    }
    return redacted;
  }

  public Properties getProperties() {
    Properties copy = new Properties();
    copy.putAll(properties);
    return copy;
  }

  /** For a file connection, returns the directory path. */
  public String getDatabase() {
    return database;
  }

  public String getUser() {
    return properties.getProperty("user", "");
  }

  public String getPassword() {
    return properties.getProperty("password", "");
  }

  /** The URL with its user and options, but no password of any kind. */
  public String formatWithoutPassword() {
    String options = formatOptions();
    return this + (options.isEmpty() ? "" : "?" + options);
  }

  private String formatOptions() {
    return properties.stringPropertyNames().stream()
        .filter(name -> !name.toLowerCase(Locale.ROOT).matches(".*(password|secret|pwd).*|.*token"))
        .filter(name -> !name.equals("user"))
        .sorted()
        .map(name -> name + "=" + encodeComponent(properties.getProperty(name)))
        .collect(joining("&"));
  }

  /** Equal for URLs that differ at most in their passwords and their database. */
  public String computeLoginId() {
    return new Md5().hashValues(List.of(getUser(), host, String.valueOf(port), formatOptions()));
  }

  @Override
  public String toString() {
    if (isOpaque()) {
      return database.substring(0, database.indexOf(':', "jdbc:".length())) + ":...";
    }
    if (engine.defaultPort == 0) {
      return engine.id + "://" + encodeComponent(database).replace("%2F", "/");
    }
    String user = getUser().isEmpty() ? "" : encodeComponent(getUser()) + "@";
    if (engine instanceof FileEngine) {
      return engine.id + "://" + user + host + "/" + encodeComponent(database).replace("%2F", "/");
    }
    return engine.id + "://" + user + host + ":" + port + "/" + encodeComponent(database);
  }

  private static String encodeComponent(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
