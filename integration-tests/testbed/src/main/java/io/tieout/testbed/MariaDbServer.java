package io.tieout.testbed;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A local MariaDB in a temporary directory, with optional TLS and a non-UTC time zone. */
public final class MariaDbServer {
  private static final String PACKAGE = "mariadb-server";
  private static final Map<List<String>, MariaDbServer> SHARED = new HashMap<>();

  private final int port = TestHost.findFreePort();
  private final Path directory = TestHost.createDirectory("mariadb");
  private final AtomicInteger databaseCount = new AtomicInteger();

  private MariaDbServer(String... options) throws IOException {
    String server = TestHost.findProgram("mariadbd", "/usr/sbin", PACKAGE);
    initializeData();
    Path grant =
        Files.writeString(
            directory.resolve("grant.sql"),
            "grant all on *.* to app@'%' identified by '"
                + TestDatabase.PASSWORD
                + "' with grant option;\n");
    ProcessBuilder command =
        buildCommand(
            server,
            "--port=" + port,
            "--bind-address=" + TestHost.LOOPBACK,
            "--socket=" + directory.resolve("socket"),
            "--init-file=" + grant,
            "--skip-name-resolve",
            "--ssl-cert=" + Certificates.SERVER,
            "--ssl-key=" + Certificates.SERVER_KEY,
            "--character-set-server=utf8mb4",
            // As on MySQL 8, the driver's collation then differs from the character set's
            // default.
            "--collation-server=utf8mb4_unicode_ci",
            "--default-time-zone=-03:00",
            "--innodb-flush-log-at-trx-commit=0",
            "--debug-no-sync");
    command.command().addAll(List.of(options));
    ServerProcess process = new ServerProcess(command, directory.resolve("server.log"), port);
    process.start();
    process.awaitListening();
  }

  /** The one server of this JVM, started on first use. */
  public static MariaDbServer getShared() {
    return getShared(List.of());
  }

  /** A second server, with a binary log of rows. */
  public static MariaDbServer getSharedWithLog() {
    return getShared(List.of("--server-id=3", "--log-bin=binlog", "--binlog-format=row"));
  }

  private static synchronized MariaDbServer getShared(List<String> options) {
    try {
      if (!SHARED.containsKey(options)) {
        SHARED.put(options, new MariaDbServer(options.toArray(String[]::new)));
      }
      return requireNonNull(SHARED.get(options));
    } catch (IOException e) {
      throw new IllegalStateException("MariaDB did not start", e);
    }
  }

  /** Starts a server with a binary log. Its replicas run its statements, so a fault persists. */
  public static MariaDbServer startPrimary() throws IOException {
    return new MariaDbServer("--server-id=1", "--log-bin=binlog", "--binlog-format=statement");
  }

  /** Starts a replica of this server, which connects by file and offset. */
  public MariaDbServer startReplica() throws IOException {
    MariaDbServer replica = new MariaDbServer("--server-id=2");
    replica
        .getDatabase("mysql")
        .execute(
            String.format(
                "change master to master_host = '%s', master_port = %d, master_user = 'app', master_password = '%s', master_use_gtid = no",
                TestHost.LOOPBACK, port, TestDatabase.PASSWORD),
            "start slave");
    return replica;
  }

  public TestDatabase createDatabase() {
    String name = "test_" + databaseCount.incrementAndGet();
    getDatabase("mysql").execute("create database " + name);
    return getDatabase(name);
  }

  public TestDatabase getDatabase(String name) {
    return new TestDatabase("mariadb", "app", port, name);
  }

  private void initializeData() {
    String installer = TestHost.findProgram("mariadb-install-db", "/usr/bin", PACKAGE);
    TestHost.runCommand(buildCommand(installer, "--skip-test-db"));
  }

  private ProcessBuilder buildCommand(String program, String... options) {
    List<String> arguments =
        new ArrayList<>(
            List.of(program, "--no-defaults", "--datadir=" + directory.resolve("data")));
    // A server that starts deletes the temporary tables that it finds, even another server's.
    arguments.add("--tmpdir=" + directory);
    if (System.getProperty("user.name").equals("root")) {
      arguments.add("--user=root");
    }
    arguments.addAll(List.of(options));
    return new ProcessBuilder(arguments);
  }
}
