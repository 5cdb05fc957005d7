package io.tieout.integration.deployment;

import io.restassured.response.ValidatableResponse;
import io.restassured.specification.RequestSpecification;
import io.tieout.integration.proxy.ProxyNetwork;
import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.RabbitServer;
import io.tieout.testbed.TestDatabase;
import io.tieout.testbed.TestHost;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The four packaged services over a real broker, serving connections {@code pg} and {@code maria}.
 * All their traffic passes through a {@link ProxyNetwork} for fault injection.
 */
final class Deployment {
  /** Contains text that a configuration library would expand as a variable. */
  static final String TOKEN = "s3cret-${token}-$$";

  static final String READ_TOKEN = "only-for-reading-0123";

  static final Deployment SHARED = new Deployment();

  final RabbitServer broker = RabbitServer.getShared();
  final TestDatabase state = PostgresServer.getShared().createDatabase();
  final TestDatabase pg = PostgresServer.getSharedWithLog().createDatabase();
  final TestDatabase maria = MariaDbServer.getSharedWithLog().createDatabase();
  final Map<String, String> connections =
      Map.of("TIEOUT_CONNECTION_PG", pg.getUrl(), "TIEOUT_CONNECTION_MARIA", maria.getUrl());
  final Path files = TestHost.createDirectory("files");
  final ProxyNetwork network = new ProxyNetwork();
  final KeycloakServer keycloak = new KeycloakServer();
  final WebhookListener webhook = new WebhookListener();
  final PackagedService coordinator = newCoordinator(Map.of());
  final PackagedService extractor = newWorker("extractor");
  final PackagedService comparator = newWorker("comparator");
  final List<PackagedService> services =
      List.of(coordinator, extractor, comparator, newWorker("history-writer"));

  private Deployment() {
    services.forEach(PackagedService::start);
    awaitAllReady();
  }

  void awaitAllReady() {
    services.forEach(PackagedService::awaitReady);
  }

  /** Not yet started. */
  PackagedService newCoordinator(Map<String, String> more) {
    Map<String, String> settings = new HashMap<>();
    settings.put(
        "TIEOUT_BROKER_URL",
        network.createProxy("coordinator", ProxyNetwork.BROKER, broker.getUrl()));
    settings.put(
        "TIEOUT_STATE_URL", network.createProxy("coordinator", ProxyNetwork.STATE, state.getUrl()));
    settings.put("TIEOUT_PARTITION_ROWS", "5000");
    settings.put("TIEOUT_TOKEN", TOKEN);
    settings.put("TIEOUT_READ_TOKEN_FILE", JobTexts.writeJobFile(READ_TOKEN));
    settings.put("TIEOUT_OIDC_ISSUER", keycloak.issuer);
    settings.put("TIEOUT_OIDC_AUDIENCE", KeycloakServer.AUDIENCE);
    settings.put("TIEOUT_OIDC_CLIENT_ID", KeycloakServer.CLIENT_ID);
    settings.put("TIEOUT_OIDC_CLIENT_SECRET", KeycloakServer.CLIENT_SECRET);
    settings.put("TIEOUT_OIDC_ROLES_CLAIM", "realm_access.roles");
    settings.put("TIEOUT_WEBHOOK_URL", webhook.url);
    settings.put("TIEOUT_WEBHOOK_SECRET", WebhookListener.SECRET);
    settings.putAll(more);
    return new PackagedService("coordinator", settings);
  }

  /** Not yet started. */
  PackagedService newWorker(String module) {
    Map<String, String> settings = new HashMap<>();
    settings.put(
        "TIEOUT_BROKER_URL", network.createProxy(module, ProxyNetwork.BROKER, broker.getUrl()));
    if (!module.equals("comparator")) {
      settings.put("TIEOUT_CONNECTION_PG", network.createProxy(module, "pg", pg.getUrl()));
      settings.put("TIEOUT_CONNECTION_MARIA", network.createProxy(module, "maria", maria.getUrl()));
    }
    if (module.equals("extractor")) {
      settings.put("TIEOUT_CONNECTION_FILES", files.toUri().toString());
    }
    return new PackagedService(module, settings);
  }

  PackagedService getService(String module) {
    return services.stream()
        .filter(element -> element.module.equals(module))
        .findFirst()
        .orElseThrow();
  }

  TestDatabase getDatabase(String connection) {
    return connection.equals("pg") ? pg : maria;
  }

  RequestSpecification createJobsRequest() {
    return createApiRequest().basePath("/api/jobs");
  }

  ValidatableResponse submitRun(String id, String job) {
    return createApiRequest().body(Map.of("id", id, "job", job)).post().then();
  }

  ValidatableResponse awaitRunEnd(String id) {
    return createApiRequest().get(id + "?wait=60").then().statusCode(200);
  }

  RequestSpecification createApiRequest() {
    return createApiRequest(coordinator, TOKEN);
  }

  static RequestSpecification createApiRequest(PackagedService coordinator, String token) {
    return coordinator
        .createRequest()
        .basePath("/api/runs")
        .header("Authorization", "Bearer " + token)
        .contentType("application/json");
  }

  /** A job between two new tables of 100 rows, in which the rows 7 differ. */
  String createSmallJob(String table) {
    pg.execute(
        "create table " + table + " as select id, id * 2 v from generate_series(1, 100) id",
        "create table "
            + table
            + "_copy as select id, case id when 7 then 0 else v end v from "
            + table);
    return JobTexts.buildComparison("pg", table, "pg", table + "_copy");
  }

  /** Blocks every run that reads the table until the returned connection is closed. */
  Connection lockTable(String table) throws SQLException {
    Connection connection = pg.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute("lock table " + table);
    }
    return connection;
  }

  long countBlockedQueries() throws SQLException {
    return pg.countRows("pg_locks where not granted and locktype = 'relation'");
  }
}
