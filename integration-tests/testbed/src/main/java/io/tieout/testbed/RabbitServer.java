package io.tieout.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A local RabbitMQ in a temporary directory. */
public final class RabbitServer {
  private static final String PACKAGE = "rabbitmq-server";
  private static final String SECOND_HOST = "second";
  private static final String SEED_NODE = "tieout0@localhost";
  private static @Nullable RabbitServer shared;

  private final int port = TestHost.findFreePort();
  private final int tlsPort = TestHost.findFreePort();
  private final int managementPort = TestHost.findFreePort();
  private final ServerProcess broker;

  /** Nodes with the same {@code home} share an Erlang cookie. Each joins the node of index 0. */
  private RabbitServer(int nodeIndex, Path home, int portMapperPort, boolean hasManagementApi) {
    ProcessBuilder command =
        new ProcessBuilder(
            TestHost.findProgram("rabbitmq-server", "/usr/lib/rabbitmq/bin", PACKAGE));
    Path directory = TestHost.createDirectory("rabbitmq");
    Map<String, String> environment = command.environment();
    environment.put("HOME", home.toString());
    environment.put("ERL_EPMD_PORT", String.valueOf(portMapperPort));
    environment.put("RABBITMQ_NODENAME", "tieout" + nodeIndex + "@localhost");
    environment.put("RABBITMQ_NODE_IP_ADDRESS", TestHost.LOOPBACK);
    environment.put("RABBITMQ_NODE_PORT", String.valueOf(port));
    environment.put("RABBITMQ_DIST_PORT", String.valueOf(TestHost.findFreePort()));
    environment.put("RABBITMQ_LOGS", "-");
    environment.put("RABBITMQ_LOG_BASE", directory.toString());
    environment.put("RABBITMQ_MNESIA_BASE", directory.toString());
    environment.put("RABBITMQ_CONFIG_FILE", writeConfig(directory, hasManagementApi).toString());
    environment.put("RABBITMQ_ENABLED_PLUGINS", hasManagementApi ? "rabbitmq_management" : "");
    environment.put("RABBITMQ_ENABLED_PLUGINS_FILE", directory.resolve("plugins").toString());
    environment.put(
        "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS",
        "+sbwt none +sbwtdcpu none +sbwtdio none -kernel inet_dist_use_interface {127,0,0,1}");
    broker = new ServerProcess(command, directory.resolve("server.log"), port);
  }

  /** The one broker of this JVM, started on first use. */
  public static synchronized RabbitServer getShared() {
    if (shared == null) {
      Path home = TestHost.createDirectory("erlang");
      RabbitServer server = new RabbitServer(0, home, startPortMapper(home), true);
      server.start();
      shared = server;
    }
    return shared;
  }

  /** Starts a cluster without the management API. The caller kills its nodes. */
  public static List<RabbitServer> startCluster(int nodeCount) {
    Path home = TestHost.createDirectory("erlang");
    int portMapperPort = startPortMapper(home);
    List<RabbitServer> nodes = new ArrayList<>();
    for (int nodeIndex = 0; nodeIndex < nodeCount; nodeIndex++) {
      RabbitServer node = new RabbitServer(nodeIndex, home, portMapperPort, false);
      node.start();
      nodes.add(node);
    }
    return nodes;
  }

  /** The management API's URL with credentials, and no path. */
  public String getManagementUrl() {
    return "http://guest:" + TestDatabase.PASSWORD + "@" + TestHost.LOOPBACK + ":" + managementPort;
  }

  /** The URL as {@code TIEOUT_BROKER_URL} takes it. */
  public String getUrl() {
    return "amqp://guest:" + TestDatabase.PASSWORD + "@" + TestHost.LOOPBACK + ":" + port;
  }

  /** The URL with TLS, to a different virtual host than {@link #getUrl}. */
  public String getTlsUrl() {
    return "amqps://guest:" + TestDatabase.PASSWORD + "@localhost:" + tlsPort + "/" + SECOND_HOST;
  }

  /** Kills the broker to simulate a crash. Call {@link #start} before the test ends. */
  public void kill() {
    broker.kill();
  }

  /** Starts the broker on the same port and data as before, and waits for it. */
  public void start() {
    broker.start();
    broker.awaitListening();
  }

  private Path writeConfig(Path directory, boolean hasManagementApi) {
    String permission =
        "{'user': 'guest', 'vhost': '%s', 'configure': '.*', 'read': '.*', 'write': '.*'}";
    String definitions =
        String.format(
            "{'users': [{'name': 'guest', 'password': '%s', 'tags': 'management'}], 'vhosts': [{'name': '/'}, {'name': '%s'}], 'permissions': [%s, %s]}",
            TestDatabase.PASSWORD,
            SECOND_HOST,
            String.format(permission, "/"),
            String.format(permission, SECOND_HOST));
    try {
      return Files.write(
          directory.resolve("rabbitmq.conf"),
          List.of(
              "listeners.ssl.default = " + TestHost.LOOPBACK + ":" + tlsPort,
              "cluster_formation.peer_discovery_backend = classic_config",
              "cluster_formation.classic_config.nodes.1 = " + SEED_NODE,
              hasManagementApi ? "management.tcp.ip = " + TestHost.LOOPBACK : "",
              hasManagementApi ? "management.tcp.port = " + managementPort : "",
              "collect_statistics_interval = 500",
              "ssl_options.certfile = " + Certificates.SERVER,
              "ssl_options.keyfile = " + Certificates.SERVER_KEY,
              "load_definitions = "
                  + Files.writeString(
                      directory.resolve("definitions.json"), definitions.replace('\'', '"'))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Erlang would otherwise start one on every interface and leave it running. */
  private static int startPortMapper(Path directory) {
    int port = TestHost.findFreePort();
    String epmd = TestHost.findProgram("epmd", "/usr/bin", PACKAGE);
    ServerProcess process =
        new ServerProcess(
            new ProcessBuilder(epmd, "-address", TestHost.LOOPBACK, "-port", String.valueOf(port)),
            directory.resolve("epmd.log"),
            port);
    process.start();
    process.awaitListening();
    return port;
  }
}
