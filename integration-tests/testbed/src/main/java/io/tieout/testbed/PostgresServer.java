package io.tieout.testbed;

import static java.util.Objects.requireNonNull;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** An embedded PostgreSQL with password authentication and a non-UTC time zone. */
public final class PostgresServer {
  private static final Map<String, PostgresServer> SHARED = new HashMap<>();

  final int port = TestHost.findFreePort();
  private final AtomicInteger databaseCount = new AtomicInteger();

  private final Path data = TestHost.createDirectory("postgres");

  private final String walLevel;

  private PostgresServer(boolean tls, String walLevel) throws IOException, SQLException {
    this.walLevel = walLevel;

    EmbeddedPostgres server =
        createBuilder()
            .setServerConfig("ssl", String.valueOf(tls))
            .setServerConfig("ssl_cert_file", tls ? Certificates.SERVER.toString() : "")
            .setServerConfig("ssl_key_file", tls ? Certificates.SERVER_KEY.toString() : "")
            .start();
    TestHost.registerCleanup(server);
    try (Connection connection = server.getPostgresDatabase().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("alter user postgres password '" + TestDatabase.PASSWORD + "'");
      Files.writeString(
          data.resolve("pg_hba.conf"),
          (tls ? "hostssl" : "host") + " all,replication all 127.0.0.1/32 scram-sha-256\n");
      statement.execute("select pg_reload_conf()");
    }
  }

  /**
   * Copies the data directory of {@code primary}, which must be idle, as a crash would leave it.
   */
  private PostgresServer(PostgresServer primary) throws IOException {
    this.walLevel = primary.walLevel;
    primary.getDatabase("postgres").execute("checkpoint");
    TestHost.runCommand(new ProcessBuilder("cp", "-a", primary.data + "/.", data.toString()));
    Files.delete(data.resolve("postmaster.pid"));
    Files.createFile(data.resolve("standby.signal"));
    Files.writeString(data.resolve("pg_hba.conf"), "host all all 127.0.0.1/32 trust\n");
    Files.writeString(
        data.resolve("postgresql.auto.conf"),
        "primary_conninfo = '" + primary.buildConnectionString("postgres") + "'\n");
    TestHost.registerCleanup(createBuilder().start());
  }

  private EmbeddedPostgres.Builder createBuilder() {
    return EmbeddedPostgres.builder()
        .setPort(port)
        .setDataDirectory(data)
        .setCleanDataDirectory(false)
        .setPGStartupWait(Duration.ofMinutes(1))
        .setServerConfig("listen_addresses", TestHost.LOOPBACK)
        .setServerConfig("timezone", "Asia/Kolkata")
        .setServerConfig("wal_level", walLevel)
        .setServerConfig("wal_writer_delay", walLevel.equals("logical") ? "50" : "200")
        .setServerConfig("wal_retrieve_retry_interval", "100");
  }

  /** Starts a server of its own, for a test that adds replicas. */
  public static PostgresServer startPrimary() throws IOException, SQLException {
    return new PostgresServer(false, "logical");
  }

  /** Starts a streaming replica of this server. */
  public PostgresServer startStandby() throws IOException {
    return new PostgresServer(this);
  }

  /** In libpq's format, as a subscription takes it. */
  public String buildConnectionString(String database) {
    return String.format(
        "host=%s port=%d user=postgres password=%s dbname=%s",
        TestHost.LOOPBACK, port, TestDatabase.PASSWORD, database);
  }

  /** The one server of this JVM, started on first use. */
  public static PostgresServer getShared() {
    return getShared(false, "replica");
  }

  /** A second server, which rejects connections without TLS. */
  public static PostgresServer getSharedWithTls() {
    return getShared(true, "replica");
  }

  /** A third server, whose log can be decoded. */
  public static PostgresServer getSharedWithLog() {
    return getShared(false, "logical");
  }

  private static synchronized PostgresServer getShared(boolean tls, String walLevel) {
    String key = tls + " " + walLevel;
    try {
      if (!SHARED.containsKey(key)) {
        SHARED.put(key, new PostgresServer(tls, walLevel));
      }
      return requireNonNull(SHARED.get(key));
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("The embedded PostgreSQL did not start", e);
    }
  }

  public TestDatabase createDatabase() {
    return createDatabase("");
  }

  /** {@code options} is what follows the name in CREATE DATABASE. */
  public TestDatabase createDatabase(String options) {
    String name = "test_" + databaseCount.incrementAndGet();
    getDatabase("postgres").execute("create database " + name + " " + options);
    return getDatabase(name);
  }

  public TestDatabase getDatabase(String name) {
    return new TestDatabase("postgresql", "postgres", port, name);
  }
}
