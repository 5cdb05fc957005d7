package io.tieout.integration.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.testbed.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Compares tables under a pgbench-like workload, with planted faults, as a user who may only
 * select. {@code -Dlive.runs=100} repeats each case with that many seeds.
 */
class LiveWorkloadTest {
  private static final int RUNS = Integer.getInteger("live.runs", 1);
  private static final int TRANSACTIONS_PER_SECOND = 500;
  private static final int ROW_COUNT = 5000;

  /** Every transaction updates one of the first rows. */
  private static final int HOT_ROWS = 5;

  /** The last rows are never written, so that a missing one stays missing. */
  private static final int COLD_ROWS = 100;

  private static final String FLAT =
      "source: {connection: a, table: x}, target: {connection: b, table: y}";
  private static final String TOTALS =
      "columns: {branch: branch, total: sum(balance), wrong: sum(length(note))}";

  private final AtomicInteger lastId = new AtomicInteger(ROW_COUNT);

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria"})
  void twoTablesOfOneDatabase(String engine) throws Exception {
    TestDatabase database =
        engine.equals("pg") ? Replicas.createPostgres() : Replicas.createMariaDb();
    database.execute(buildTable(engine, "x"));
    database.execute(buildTable(engine, "y"));
    String url = database.getUrlFor(Replicas.READER);
    for (int seed = 1; seed <= RUNS; seed++) {
      Faults faults = new Faults(seed);
      // Off by one in the column that changes: unsynchronized reads would often find it equal.
      String hotFault = "update y set balance = balance - 1 where id = " + faults.hot;
      database.execute(faults.buildStatements("y", hotFault));
      try (Workload workload = startWorkload(database, seed, "x", "y")) {
        for (String more : List.of("", ", keys: [branch, id], drill_down: [branch]")) {
          assertThat(
                  LiveRun.compare(url, url, FLAT + more).differences.stream()
                      .map(line -> line.replaceFirst(" \\d+ ", " ")))
              .as("seed %d%s", seed, more)
              .containsExactlyInAnyOrderElementsOf(faults.getExpected());
        }
        String aggregates =
            String.format(
                "source: {connection: a, table: x, %1$s}, target: {connection: b, table: y, %1$s}",
                TOTALS);
        assertThat(LiveRun.compare(url, url, aggregates).differences)
            .as("seed %d at %d transactions a second", seed, workload.getTransactionsPerSecond())
            .containsExactlyInAnyOrderElementsOf(faults.getExpectedBranches());
        report(engine, seed, workload);
      }
      database.execute("delete from y", "insert into y select * from x");
    }
  }

  /** A standby cannot diverge, so its faults are in a second table that the primary writes. */
  @Test
  void aStreamingReplica() throws Exception {
    Replicas.Pair pair = Replicas.createStreaming(buildTable("pg", "x"));
    pair.primary.execute(buildTable("pg", "y"));
    for (int seed = 1; seed <= RUNS; seed++) {
      Faults faults = new Faults(seed);
      pair.primary.execute(faults.buildStatements("y", faults.buildNoteFault("y")));
      pair.awaitCatchUp();
      pair.replica.execute(
          "alter system set recovery_min_apply_delay = " + (100 + 97 * seed % 900),
          "select pg_reload_conf()");
      try (Workload workload = startWorkload(pair.primary, seed, "x", "y")) {
        assertFindsOnly(faults, pair, FLAT, seed);
        report("streaming", seed, workload);
      } finally {
        pair.replica.execute(
            "alter system reset recovery_min_apply_delay", "select pg_reload_conf()");
      }
      pair.primary.execute("delete from y", "insert into y select * from x");
    }
  }

  @Test
  void aLogicalReplica() throws Exception {
    Replicas.Pair pair = Replicas.createLogical(buildTable("pg", "x"));
    // A replicated update overwrites the whole row, so a trigger keeps the hot row wrong.
    pair.replica.execute(
        "create function keep_note() returns trigger language plpgsql as $$ begin new.note = old.note; return new; end $$",
        "create trigger keep_note before update on x for each row execute function keep_note()",
        "alter table x enable replica trigger keep_note");
    compareWithFaultsOnTheReplica("logical", pair);
  }

  @Test
  void aMariaDbReplica() throws Exception {
    compareWithFaultsOnTheReplica(
        "mariadb replica", Replicas.createMariaDbPair(buildTable("maria", "x")));
  }

  private void compareWithFaultsOnTheReplica(String name, Replicas.Pair pair) throws Exception {
    for (int seed = 1; seed <= RUNS; seed++) {
      Faults faults = new Faults(seed);
      pair.replica.execute(faults.buildStatements("x", faults.buildNoteFault("x")));
      try (Workload workload = startWorkload(pair.primary, seed, "x");
          Connection blocker = pair.replica.connect();
          Statement statement = blocker.createStatement()) {
        // A lock on a hot row makes the replica lag until it is released.
        blocker.setAutoCommit(false);
        statement.execute("select id from x where id = 1 for update");
        CompletableFuture<Void> released =
            CompletableFuture.runAsync(
                () -> rollBack(blocker),
                CompletableFuture.delayedExecutor(97L * seed % 900, TimeUnit.MILLISECONDS));
        assertFindsOnly(faults, pair, FLAT.replace("table: y", "table: x"), seed);
        released.join();
        report(name, seed, workload);
      }
      pair.awaitCatchUp();
      pair.replica.execute(faults.buildRepair("x"));
    }
  }

  private static void rollBack(Connection connection) {
    try {
      connection.rollback();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void assertFindsOnly(Faults faults, Replicas.Pair pair, String fields, int seed) {
    LiveRun run =
        LiveRun.compare(
            pair.primary.getUrlFor(Replicas.READER),
            pair.replica.getUrlFor(Replicas.READER),
            fields);
    assertThat(run.differences)
        .as("seed %d", seed)
        .containsExactlyInAnyOrderElementsOf(faults.getExpected());
    assertThat(run.summary.recheck.replicaLag).isNull();
  }

  private static void report(String name, int seed, Workload workload) {
    if (RUNS > 1) {
      System.out.printf(
          "%s, seed %d: %d transactions a second%n",
          name, seed, workload.getTransactionsPerSecond());
    }
  }

  private static String[] buildTable(String engine, String table) {
    boolean isPostgres = engine.equals("pg");
    return new String[] {
      "create table " + table + " (id int primary key, branch int, balance int, note varchar(9))",
      String.format(
          "insert into %s select seq, seq %% 10, 0, 'a' from %s",
          table,
          isPostgres ? "generate_series(1, " + ROW_COUNT + ") seq" : "seq_1_to_" + ROW_COUNT),
      (isPostgres ? "analyze " : "analyze table ") + table
    };
  }

  /** Each transaction updates a hot row and another, inserts one, and deletes an earlier insert. */
  private Workload startWorkload(TestDatabase database, int seed, String... tables) {
    return new Workload(
        database,
        TRANSACTIONS_PER_SECOND,
        seed,
        random -> {
          int hot = 1 + random.nextInt(HOT_ROWS);
          int other = HOT_ROWS + 1 + random.nextInt(ROW_COUNT - HOT_ROWS - COLD_ROWS);
          int inserted = lastId.incrementAndGet();
          int deleted = inserted - 200;
          List<String> statements = new ArrayList<>();
          for (String table : tables) {
            statements.add(
                String.format(
                    "update %s set balance = balance + 1 where id in (%d, %d)", table, hot, other));
            statements.add(
                String.format(
                    "insert into %s values (%d, %d, 0, 'a')", table, inserted, inserted % 10));
            if (deleted > ROW_COUNT) {
              statements.add(String.format("delete from %s where id = %d", table, deleted));
            }
          }
          return statements;
        });
  }

  /** A wrong hot row, a wrong row that is seldom written, a missing row and an extra row. */
  private static final class Faults {
    final int hot;
    final int wrong;
    final int missing;
    final int extra;

    Faults(int seed) {
      Random random = new Random(seed);
      hot = 1 + random.nextInt(HOT_ROWS);
      wrong = HOT_ROWS + 1 + random.nextInt(ROW_COUNT - HOT_ROWS - COLD_ROWS);
      missing = ROW_COUNT - random.nextInt(COLD_ROWS);
      extra = -1 - random.nextInt(1000);
    }

    String buildNoteFault(String table) {
      return "update " + table + " set note = 'wrong' where id = " + hot;
    }

    String[] buildStatements(String table, String hotFault) {
      return new String[] {
        hotFault,
        "update " + table + " set note = 'wrong' where id = " + wrong,
        "delete from " + table + " where id = " + missing,
        "insert into " + table + " values (" + extra + ", 10, 0, 'a')"
      };
    }

    String[] buildRepair(String table) {
      return new String[] {
        "update " + table + " set note = 'a' where note <> 'a'",
        "insert into " + table + " values (" + missing + ", " + missing % 10 + ", 0, 'a')",
        "delete from " + table + " where id = " + extra
      };
    }

    List<String> getExpected() {
      return List.of("U " + hot, "U " + wrong, "I " + missing, "D " + extra);
    }

    Set<String> getExpectedBranches() {
      return new HashSet<>(
          List.of("U " + hot % 10, "U " + wrong % 10, "U " + missing % 10, "D 10"));
    }
  }
}
