package io.tieout.integration.deployment;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.integration.command.Invocation;
import io.tieout.integration.proxy.ProxyNetwork;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.RabbitServer;
import io.tieout.testbed.TestDatabase;
import io.tieout.testbed.TestHost;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Kills one broker node of three in mid-run, and keeps it down. The services connect to node 0
 * first, so it has all their queues. With {@code -Dfaults}, each other node is killed in turn too.
 */
class BrokerNodeLossIT {
  private static final int NODE_COUNT = 3;
  private static final String TOKEN = "broker-node-loss-token";
  private static final TestDatabase DATABASE = PostgresServer.getShared().createDatabase();
  private static final ProxyNetwork NETWORK = new ProxyNetwork();
  private static final List<RabbitServer> NODES = new ArrayList<>();
  private static final List<PackagedService> SERVICES = new ArrayList<>();

  @BeforeAll
  static void startDeployment() {
    NODES.addAll(RabbitServer.startCluster(NODE_COUNT));
    for (String module : Fault.SERVICES) {
      SERVICES.add(
          new PackagedService(
              module,
              Map.of(
                  "TIEOUT_BROKER_URL", buildBrokerUrl(module),
                  "TIEOUT_STATE_URL", PostgresServer.getShared().createDatabase().getUrl(),
                  "TIEOUT_TOKEN", TOKEN,
                  "TIEOUT_PARTITION_ROWS", "2000",
                  "TIEOUT_CONNECTION_PG", DATABASE.getUrl())));
    }
    SERVICES.forEach(PackagedService::start);
    DATABASE.execute(
        "create table source as select id, id v from generate_series(1, 16000) id",
        "create table changed as select id, v + (id % 100 = 0)::int v from source",
        "alter table source add primary key (id); alter table changed add primary key (id); analyze source, changed");
    SERVICES.forEach(PackagedService::awaitReady);
  }

  @AfterAll
  static void stopDeployment() {
    SERVICES.forEach(service -> service.process.kill());
    NODES.forEach(RabbitServer::kill);
  }

  static IntStream listNodeIndexes() {
    return IntStream.range(0, System.getProperty("faults") == null ? 1 : NODE_COUNT);
  }

  @ParameterizedTest(name = "node {0}")
  @MethodSource("listNodeIndexes")
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void runsCompleteWhileOneNodeIsDown(int nodeIndex) throws Exception {
    if (nodeIndex > 0) {
      NODES.get(nodeIndex - 1).start();
    }
    String history = "history_" + nodeIndex;
    AtomicInteger chunkCount = new AtomicInteger();
    ProxyNetwork.Interceptor nodeKiller =
        event -> {
          event.forward();
          if (event.isPublicationOf("Partial") && chunkCount.incrementAndGet() == 3) {
            NODES.get(nodeIndex).kill();
          }
        };

    try (AutoCloseable interceptor = NETWORK.setInterceptor(nodeKiller)) {
      runJob(JobTexts.buildLoad("pg", "source", "pg", history)).assertExitStatus(0);
    }
    Invocation comparison = runJob(JobTexts.buildComparison("pg", "source", "pg", "changed"));

    assertThat(chunkCount)
        .as("chunks sent, the third of which kills the node")
        .hasValueGreaterThan(3);
    assertThat(DATABASE.queryRows("select count(*), count(distinct id), sum(v) from " + history))
        .containsExactly("16000 16000 128008000");
    assertThat(comparison.assertExitStatus(1).out)
        .contains("\"identical\":15840,\"different\":160,");
    assertThat(SERVICES).allMatch(PackagedService::isReady);
  }

  private static String buildBrokerUrl(String module) {
    return NODES.stream()
        .map(node -> URI.create(NETWORK.createProxy(module, ProxyNetwork.BROKER, node.getUrl())))
        .map(proxy -> TestHost.LOOPBACK + ":" + proxy.getPort())
        .collect(joining(",", "amqp://guest:" + TestDatabase.PASSWORD + "@", ""));
  }

  private static Invocation runJob(String job) {
    return Invocation.runTieout(
        Map.of("TIEOUT_TOKEN", TOKEN),
        "run",
        JobTexts.writeJobFile(job),
        "--format",
        "jsonl",
        "--server",
        SERVICES.get(0).url);
  }
}
