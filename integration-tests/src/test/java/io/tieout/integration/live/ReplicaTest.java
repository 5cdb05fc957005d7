package io.tieout.integration.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.result.RunSummary;
import io.tieout.integration.command.Invocation;
import io.tieout.protocol.Message;
import io.tieout.protocol.Task;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Replicas that are stopped, reversed or locked down. */
class ReplicaTest {
  private static final String[] SCHEMA = {
    "create table t (id int primary key, v int)", "insert into t values (1, 1)"
  };
  private static final String SIDES =
      "source: {connection: a, table: t}, target: {connection: b, table: t}";

  /** A pair, and the statements that stop and start its replica. */
  private static final class Replication implements AutoCloseable {
    final Replicas.Pair pair;
    private final String start;

    /** Stops the replica, and then changes the primary. */
    Replication(String kind) throws Exception {
      if (kind.equals("streaming")) {
        pair = Replicas.createStreaming(SCHEMA);
        pair.replica.execute("select pg_wal_replay_pause()");
        start = "select pg_wal_replay_resume()";
        await()
            .until(
                () ->
                    pair.replica
                        .queryRows("select pg_get_wal_replay_pause_state()")
                        .contains("paused"));
      } else if (kind.equals("logical")) {
        pair = Replicas.createLogical(SCHEMA);
        String subscription = "alter subscription " + pair.replica.getName();
        pair.replica.execute(subscription + " disable");
        start = subscription + " enable";
        await()
            .until(
                () ->
                    pair.replica.countRows(
                            "pg_stat_subscription where pid is not null and subname = current_database()")
                        == 0);
      } else {
        pair = Replicas.createMariaDbPair(SCHEMA);
        pair.replica.execute("stop slave sql_thread");
        start = "start slave sql_thread";
      }
      pair.primary.execute("update t set v = 2");
    }

    String getPrimaryUrl() {
      return pair.primary.getUrlFor(Replicas.READER);
    }

    String getReplicaUrl() {
      return pair.replica.getUrlFor(Replicas.READER);
    }

    /** Starts the replica once the recheck has read its keys a few times. */
    Consumer<Message> startDuringRecheck() {
      AtomicInteger samples = new AtomicInteger();
      return message -> {
        if (message instanceof Task.Extract
            && ((Task.Extract) message).spec.returnsIdentical
            && samples.incrementAndGet() == 6) {
          close();
        }
      };
    }

    @Override
    public void close() {
      pair.replica.execute(start);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"streaming", "logical", "mariadb"})
  void aReplicaThatDoesNotCatchUpIsNamedWithItsLag(String kind) throws Exception {
    try (Replication replication = new Replication(kind)) {
      Invocation diff =
          Invocation.runTieout(
              Map.of(),
              "diff",
              replication.getPrimaryUrl(),
              "t",
              replication.getReplicaUrl(),
              "t",
              "--recheck",
              "200ms",
              "--format",
              "jsonl");

      diff.assertExitStatus(1);
      assertThat(diff.err).contains("The replica `target` did not catch up");
      assertThat(diff.getLines()).hasSize(2);
      JsonNode lag = diff.getLines().get(1).get("summary").get("replica_lag");
      assertThat(lag.get("connection").asText()).isEqualTo("target");
      assertThat(lag.get("distance").asLong()).isBetween(1L, 1_000_000L);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "streaming, false",
    "streaming, true",
    "logical, false",
    "mariadb, false",
    "mariadb, true"
  })
  void waitsForAReplicaByDefault(String kind, boolean isReversed) throws Exception {
    try (Replication replication = new Replication(kind)) {
      String primary = replication.getPrimaryUrl();
      String replica = replication.getReplicaUrl();
      LiveRun run =
          LiveRun.compare(
              isReversed ? replica : primary,
              isReversed ? primary : replica,
              SIDES,
              replication.startDuringRecheck());

      assertThat(run.differences).isEmpty();
      assertThat(run.summary.recheck.settledKeys).isEqualTo(1);
    }
  }

  @Test
  void waitsByTimeWhereThePositionIsHidden() throws Exception {
    try (Replication replication = new Replication("streaming")) {
      replication.pair.primary.execute(
          "revoke execute on function pg_control_system() from public");

      LiveRun run =
          LiveRun.compare(
              replication.getPrimaryUrl(),
              replication.getReplicaUrl(),
              SIDES,
              replication.startDuringRecheck());

      assertThat(run.summary.recheck.settledKeys).isEqualTo(1);
    }
  }

  @Test
  void aReplicaOfAnotherDatabaseIsNotRechecked() throws Exception {
    Replicas.Pair pair = Replicas.createStreaming(SCHEMA);
    TestDatabase other = PostgresServer.getShared().createDatabase();
    other.createTable("t", "id int primary key, v int", "1, 2");
    List<Message> messages = new CopyOnWriteArrayList<>();

    LiveRun run = LiveRun.compare(other.getUrl(), pair.replica.getUrl(), SIDES, messages::add);

    assertThat(run.differences).containsExactly("U 1");
    assertThat(messages)
        .noneMatch(
            message ->
                message instanceof Task.Extract && ((Task.Extract) message).spec.returnsIdentical);
  }

  @ParameterizedTest
  @ValueSource(strings = {"streaming", "mariadb"})
  void readingPausesWhileTheReplicaLags(String kind) throws Exception {
    try (Replication replication = new Replication(kind)) {
      if (kind.equals("streaming")) {
        await()
            .until(
                () ->
                    replication
                        .pair
                        .replica
                        .queryRows("select pg_last_wal_receive_lsn() > pg_last_wal_replay_lsn()")
                        .contains("t"));
      }
      TestDatabase copy = PostgresServer.getShared().createDatabase();
      copy.createTable("t", "id int primary key, v int", "1, 2");
      LiveRun run = new LiveRun();
      Consumer<Message> startLater =
          message -> {
            if (message instanceof Task.ExtractBatch) {
              CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)
                  .execute(replication::close);
            }
          };

      RunSummary summary =
          run.runJob(
              replication.pair.replica.getUrl(),
              copy.getUrl(),
              "limits: {a: {max_replica_lag: 0s}}\ncompare: {" + SIDES + "}",
              startLater);

      assertThat(summary.isMatch()).isTrue();
    }
  }

  @Test
  void aLoadSharesItsSnapshotBehindALoadBalancer() throws Exception {
    Replicas.Pair pair =
        Replicas.createStreaming(
            SCHEMA[0],
            "insert into t select seq, seq from generate_series(1, 5000) seq",
            "analyze t");
    TestDatabase target = PostgresServer.getShared().createDatabase();
    int primaryPort = URI.create(pair.primary.getUrl()).getPort();
    List<Message> messages = new CopyOnWriteArrayList<>();

    try (LoadBalancer balancer =
        new LoadBalancer(primaryPort, URI.create(pair.replica.getUrl()).getPort())) {
      String url = pair.primary.getUrl().replace(":" + primaryPort, ":" + balancer.getPort());
      new LiveRun()
          .runJob(
              url,
              target.getUrl(),
              "load: {source: {connection: a, table: t}, target: {connection: b, table: h}}",
              messages::add);
    }

    assertThat(target.countRows("h")).isEqualTo(5000);
    assertThat(messages).filteredOn(Task.ExportSnapshot.class::isInstance).hasSize(1);
  }

  @Test
  void aLagLimitThatCannotBeMeasuredIsRefused() throws Exception {
    Replicas.Pair postgres = Replicas.createStreaming(SCHEMA);
    Replicas.Pair mariaDb = Replicas.createMariaDbPair(SCHEMA);
    Map<String, String> reasons =
        Map.of(
            postgres.primary.getUrlFor(Replicas.READER), "pg_read_all_stats",
            mariaDb.replica.getUrlFor(Replicas.READER), "REPLICA MONITOR",
            mariaDb.primary.getUrl(), "not a replica");

    reasons.forEach(
        (url, reason) ->
            assertThatThrownBy(
                    () ->
                        new LiveRun()
                            .runJob(
                                url,
                                url,
                                "limits: {a: {max_replica_lag: 5s}}\ncompare: {" + SIDES + "}",
                                message -> {}))
                .isInstanceOf(UserErrorException.class)
                .hasMessageContainingAll("`max_replica_lag`", reason));
  }
}
