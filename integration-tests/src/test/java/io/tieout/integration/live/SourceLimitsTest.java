package io.tieout.integration.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.partition.KeyRanges;
import io.tieout.core.result.RunSummary;
import io.tieout.engine.EngineConfig;
import io.tieout.protocol.Reply;
import io.tieout.protocol.Task;
import io.tieout.protocol.WriterTask;
import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job's limits, and tables whose scans block their writers. */
class SourceLimitsTest {
  private static final String COLUMNS = "(id int primary key, g int, v int)";
  private static final String SIDES =
      "source: {connection: a, table: t}, target: {connection: b, table: t}";
  private static final String LOAD =
      "load: {source: {connection: a, table: t}, target: {connection: b, table: h}}";

  private final TestDatabase target = PostgresServer.getShared().createDatabase();

  static Stream<Arguments> listJobs() {
    String totals = "columns: {g: g, v: sum(v)}";
    return Stream.of(
            "compare: {" + SIDES + "}",
            "compare: {" + SIDES + ", keys: [g, id], drill_down: [g]}",
            "compare: {source: {connection: a, table: t, "
                + totals
                + "}, target: {connection: a, table: t, "
                + totals
                + "}}",
            LOAD)
        .flatMap(job -> Stream.of(Arguments.of(1, job), Arguments.of(2, job)));
  }

  @ParameterizedTest
  @MethodSource("listJobs")
  void aJobStaysWithinItsSessions(int sessions, String job) throws SQLException {
    TestDatabase source = PostgresServer.getShared().createDatabase();
    fillPostgres(source, 10_000);
    fillPostgres(target, 10_000);
    String user = source.getName() + "_limited";
    source.execute(
        "create role " + user + " login password '" + TestDatabase.PASSWORD + "'",
        "grant select on t to " + user);
    AtomicLong mostSessions = new AtomicLong();
    AtomicInteger replyCount = new AtomicInteger();

    RunSummary summary =
        new LiveRun()
            .runJob(
                source.getUrlFor(user),
                target.getUrl(),
                "limits: {a: {sessions: " + sessions + "}}\n" + job,
                message -> {
                  if (message instanceof Reply && replyCount.incrementAndGet() % 4 == 1) {
                    mostSessions.accumulateAndGet(countSessions(source, user), Math::max);
                  }
                });

    assertThat(summary.isMatch()).isTrue();
    assertThat(mostSessions.get()).isBetween(1L, (long) sessions);
  }

  /** Only a lower bound is checked, which holds on any machine. */
  @ParameterizedTest
  @ValueSource(strings = {"", ", keys: [g, id], drill_down: [g], totals_only: true"})
  void aJobStaysWithinItsRate(String more) {
    TestDatabase source = PostgresServer.getShared().createDatabase();
    fillPostgres(source, 10_000);
    fillPostgres(target, 10_000);
    long start = System.nanoTime();

    new LiveRun()
        .runJob(
            source.getUrl(),
            target.getUrl(),
            "limits: {a: {rows_per_second: 10000, sessions: 2}}\ncompare: {" + SIDES + more + "}",
            message -> {});

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(900));
  }

  @Test
  void aMyIsamTableIsReadInShortPieces() {
    TestDatabase source = createMyIsam(50_000);
    fillPostgres(target, 50_000);
    List<KeyRanges> ranges = new CopyOnWriteArrayList<>();

    RunSummary summary =
        new LiveRun(EngineConfig.forSingleProcess())
            .runJob(
                source.getUrl(),
                target.getUrl(),
                "compare: {" + SIDES + "}",
                message -> {
                  if (message instanceof Task.Extract) {
                    ranges.add(((Task.Extract) message).scan.filter.ranges);
                  }
                });

    assertThat(summary.isMatch()).isTrue();
    assertThat(ranges)
        .filteredOn(range -> !range.isNulls())
        .isNotEmpty()
        .allMatch(
            range -> Math.min(50_000, range.getHigh(0)) - Math.max(1, range.getLow(0)) <= 20_000);
  }

  @Test
  void aLoadFromMyIsamStartsAgainIfAKeyMovesBetweenItsPieces() throws SQLException {
    TestDatabase source = createMyIsam(3000);
    AtomicBoolean hasMoved = new AtomicBoolean();
    AtomicInteger attempts = new AtomicInteger();

    new LiveRun()
        .runJob(
            source.getUrl(),
            target.getUrl(),
            LOAD,
            message -> {
              attempts.addAndGet(message instanceof WriterTask.Prepare ? 1 : 0);
              if (message instanceof WriterTask.Stage && !hasMoved.getAndSet(true)) {
                source.execute("update t set id = 0 where id = 3000");
              }
            });

    assertThat(attempts).hasValue(2);
    assertThat(target.queryRows("select count(distinct v), min(id), max(id) from h"))
        .containsExactly("3000 0 2999");
  }

  private static TestDatabase createMyIsam(int rowCount) {
    TestDatabase database = MariaDbServer.getShared().createDatabase();
    database.execute(
        "create table t " + COLUMNS + " engine = MyISAM",
        "insert into t select seq, seq % 3, seq from seq_1_to_" + rowCount);
    return database;
  }

  private static void fillPostgres(TestDatabase database, int rowCount) {
    database.execute(
        "create table t " + COLUMNS,
        "insert into t select seq, seq % 3, seq from generate_series(1, " + rowCount + ") seq",
        "analyze t");
  }

  private static long countSessions(TestDatabase database, String user) {
    try {
      return database.countRows("pg_stat_activity where usename = '" + user + "'");
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
