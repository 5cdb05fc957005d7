package io.tieout.messaging;

import static java.util.stream.Collectors.toList;

import com.rabbitmq.client.ConnectionFactory;
import io.tieout.core.config.UrlParts;
import io.tieout.core.error.UserErrorException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Reads the broker's URL. */
final class BrokerUrl {
  private static final String VARIABLE = "TIEOUT_BROKER_URL";
  private static final String URL_FORMAT = "amqp://user:password@host:port";
  private static final String AUTHORITY_OPTION = "cacertfile";
  private static final Pattern SCHEME = Pattern.compile("(?is)amqp(s?)://(.*)");
  private static final Pattern NODE_LIST =
      Pattern.compile(
          "(?s)(?<prefix>\\w+://(?:.*@)?)(?<nodes>[^@/?]*,[^@/?]*)(?<suffix>(?:[/?][^@]*)?)");
  private static final int CONNECT_TIMEOUT_MILLIS = 5_000;
  private static final int RPC_TIMEOUT_MILLIS = 30_000;
  private static final int HEARTBEAT_SECONDS = 10;

  private BrokerUrl() {}

  static List<ConnectionFactory> fromEnvironment() {
    return parseNodes(Environment.requireVariable(VARIABLE, URL_FORMAT));
  }

  /** Returns a factory for each comma-separated {@code host:port} of {@code url}. */
  static List<ConnectionFactory> parseNodes(String url) {
    Matcher list = NODE_LIST.matcher(url);
    if (!list.matches()) {
      return List.of(parse(url));
    }
    return Stream.of(list.group("nodes").split(",", -1))
        .map(node -> parse(list.group("prefix") + node.strip() + list.group("suffix")))
        .collect(toList());
  }

  static ConnectionFactory parse(String url) {
    Matcher scheme = SCHEME.matcher(url);
    if (!scheme.matches()) {
      throw createFormatError();
    }
    UrlParts parts = parseParts(scheme.group(2));
    boolean secure = !scheme.group(1).isEmpty();
    String authorityPath = secure ? parts.options.get(AUTHORITY_OPTION) : null;
    if (parts.options.size() > (authorityPath == null ? 0 : 1)) {
      throw new UserErrorException(
          VARIABLE + " takes one option, with amqps:// only: ?" + AUTHORITY_OPTION + "=PATH.");
    }
    ConnectionFactory factory = new ConnectionFactory();
    if (secure) {
      // By default the client trusts every certificate.
      factory.useSslProtocol(
          authorityPath == null
              ? getDefaultSslContext()
              : createSslContext(Path.of(authorityPath)));
      factory.enableHostnameVerification();
    }
    factory.setHost(parts.host);
    if (parts.port != null) {
      factory.setPort(parts.port);
    }
    if (parts.user != null) {
      factory.setUsername(parts.user);
    }
    if (parts.password != null) {
      factory.setPassword(parts.password);
    }
    if (!parts.path.isEmpty()) {
      factory.setVirtualHost(parts.path.replaceFirst("(?<=.)/$", ""));
    }
    // The client's own recovery covers neither a failed first attempt nor a closed channel.
    factory.setAutomaticRecoveryEnabled(false);
    factory.setConnectionTimeout(CONNECT_TIMEOUT_MILLIS);
    factory.setChannelRpcTimeout(RPC_TIMEOUT_MILLIS);
    factory.setRequestedHeartbeat(HEARTBEAT_SECONDS);
    return factory;
  }

  private static UrlParts parseParts(String text) {
    Optional<UrlParts> parts;
    try {
      parts = UrlParts.parse(text);
    } catch (UserErrorException e) {
      throw new UserErrorException("Cannot use " + VARIABLE + ". " + e.getMessage());
    }
    return parts.orElseThrow(BrokerUrl::createFormatError);
  }

  private static SSLContext getDefaultSslContext() {
    try {
      return SSLContext.getDefault();
    } catch (GeneralSecurityException e) {
      throw new UserErrorException(
          "Cannot use " + VARIABLE + ": Java's default trust store is unreadable.");
    }
  }

  private static SSLContext createSslContext(Path authorities) {
    try (InputStream pem = Files.newInputStream(authorities)) {
      KeyStore trustStore = KeyStore.getInstance(KeyStore.getDefaultType());
      trustStore.load(null, null);
      for (var certificate : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        trustStore.setCertificateEntry("authority-" + trustStore.size(), certificate);
      }
      TrustManagerFactory trustManagers =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trustManagers.init(trustStore);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trustManagers.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new UserErrorException(
          "The `cacertfile` of " + VARIABLE + " must be a readable file of PEM certificates.");
    }
  }

  private static UserErrorException createFormatError() {
    return new UserErrorException(VARIABLE + " must have the form " + URL_FORMAT + ".");
  }
}
