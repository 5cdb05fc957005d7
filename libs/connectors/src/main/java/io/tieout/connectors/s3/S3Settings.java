package io.tieout.connectors.s3;

import io.tieout.core.error.Suggestion;
import io.tieout.core.error.UserErrorException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3Configuration;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleWithWebIdentityCredentialsProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleWithWebIdentityRequest;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * The options of an S3 URL. Everything is set on the clients explicitly, since the SDK's default
 * chains for the region and the credentials would query an instance metadata address.
 */
final class S3Settings implements AutoCloseable {
  private static final List<String> OPTIONS =
      List.of(
          "region",
          "endpoint",
          "session_token",
          "credentials",
          "role_arn",
          "web_identity_token_file",
          "sts_endpoint");
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration READ_TIMEOUT = Duration.ofSeconds(60);

  private final Properties options;
  private final List<SdkAutoCloseable> clients = new ArrayList<>();

  S3Settings(Properties options) {
    this.options = options;
    for (String name : options.stringPropertyNames()) {
      if (!OPTIONS.contains(name) && !name.equals("user") && !name.equals("password")) {
        // The name is not quoted, since a mistyped separator can make a secret part of it.
        throw new UserErrorException(
            "The S3 URL has an unknown option. Its options are "
                + String.join(", ", OPTIONS)
                + "."
                + Suggestion.suggestName(name, OPTIONS));
      }
    }
  }

  S3Client createClient() {
    // Other servers seldom have a DNS name for each bucket.
    S3Configuration configuration =
        S3Configuration.builder().pathStyleAccessEnabled(options.containsKey("endpoint")).build();
    return build(
        S3Client.builder()
            .serviceConfiguration(configuration)
            .credentialsProvider(createCredentials()),
        "endpoint");
  }

  @Override
  public void close() {
    clients.forEach(SdkAutoCloseable::close);
  }

  private <
          C extends SdkAutoCloseable, B extends AwsClientBuilder<B, C> & AwsSyncClientBuilder<B, C>>
      C build(B builder, String endpointOption) {
    String endpoint = options.getProperty(endpointOption);
    if (endpoint != null) {
      if (!endpoint.matches(
          "https?://(\\[[0-9a-fA-F:]+\\]|[A-Za-z0-9.-]+)(:\\d{1,5})?(/[\\w./-]*)?")) {
        throw new UserErrorException(
            "`" + endpointOption + "` must look like https://host or http://host:9000.");
      }
      builder.endpointOverride(URI.create(endpoint));
    }
    C client =
        builder
            .region(Region.of(options.getProperty("region", Region.US_EAST_1.id())))
            .defaultsMode(DefaultsMode.STANDARD)
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .socketTimeout(READ_TIMEOUT))
            .build();
    clients.add(client);
    return client;
  }

  private AwsCredentialsProvider createCredentials() {
    String kind = options.getProperty("credentials");
    if (kind != null) {
      if (!List.of("anonymous", "instance").contains(kind)) {
        throw new UserErrorException("`credentials` must be anonymous or instance.");
      }
      return kind.equals("anonymous")
          ? AnonymousCredentialsProvider.create()
          : InstanceProfileCredentialsProvider.create();
    }
    String keyId = options.getProperty("user", "");
    String secret = options.getProperty("password", "");
    String sessionToken = options.getProperty("session_token", "");
    if (!keyId.isBlank() && !secret.isBlank()) {
      return StaticCredentialsProvider.create(
          sessionToken.isEmpty()
              ? AwsBasicCredentials.create(keyId, secret)
              : AwsSessionCredentials.create(keyId, secret, sessionToken));
    }
    String tokenFile =
        options.getProperty(
            "web_identity_token_file", System.getenv("AWS_WEB_IDENTITY_TOKEN_FILE"));
    String role = options.getProperty("role_arn", System.getenv("AWS_ROLE_ARN"));
    if (!keyId.isEmpty() || tokenFile == null || role == null) {
      throw new UserErrorException(
          "The S3 URL has no credentials. Write s3://KEY:SECRET@bucket/prefix, set `web_identity_token_file` and `role_arn`, or set `credentials` to anonymous or instance.");
    }
    return StsAssumeRoleWithWebIdentityCredentialsProvider.builder()
        .stsClient(
            build(
                StsClient.builder().credentialsProvider(AnonymousCredentialsProvider.create()),
                "sts_endpoint"))
        .refreshRequest(
            () ->
                AssumeRoleWithWebIdentityRequest.builder()
                    .roleArn(role)
                    .roleSessionName("tieout")
                    .webIdentityToken(readToken(tokenFile))
                    .build())
        .build();
  }

  /** The file is read at each refresh, since Kubernetes rotates it. */
  private static String readToken(String file) {
    try {
      return Files.readString(Path.of(file)).strip();
    } catch (IOException e) {
      throw new UserErrorException("Cannot read the web identity token file " + file + ".");
    }
  }
}
