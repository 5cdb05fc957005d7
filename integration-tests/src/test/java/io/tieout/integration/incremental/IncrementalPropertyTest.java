package io.tieout.integration.incremental;

import static io.tieout.integration.incremental.IncrementalFixture.MARIA;
import static io.tieout.integration.incremental.IncrementalFixture.assertSameHistory;
import static io.tieout.integration.incremental.IncrementalFixture.getDatabase;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.testbed.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Interleaves random writes, DDL, long transactions and runs on both engines. Every result must
 * equal a full run's. {@code -Dincremental.seeds=N} sets the number of seeds.
 */
class IncrementalPropertyTest {
  private static final int ROUNDS = 8;
  private static final List<String> CONNECTIONS = List.of("pg", "maria", "pg2");

  /** Only a long transaction writes ids from this one, so that no other statement waits for it. */
  private static final int LONG_TRANSACTION_ID = 1000;

  @RegisterExtension final IncrementalFixture job = new IncrementalFixture();

  static IntStream listSeeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("incremental.seeds", 3));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("listSeeds")
  void everyResultEqualsFullRun(int seed) throws SQLException {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    String source = CONNECTIONS.get(seed % CONNECTIONS.size());
    String target = CONNECTIONS.get((seed + 1 + random.nextInt(2)) % CONNECTIONS.size());
    boolean isLoad = seed % 4 == 3;
    List<TestDatabase> databases =
        isLoad ? List.of(getDatabase(source)) : List.of(getDatabase(source), getDatabase(target));
    for (TestDatabase database : databases) {
      database.execute(
          "create table t (id int, code varchar(5), v int, primary key (id, code))",
          "insert into t values (1, 'a', 0), (2, 'a', 0), (2, 'b', 1), (99, 'a', 0)");
    }
    String where = random.nextBoolean() ? ", where: 'v % 5 <> 4'" : "";
    if (isLoad) {
      job.setJob(
          "load",
          String.format(
              "source: {connection: %s, table: t%s}, target: {connection: %s, table: h, max_deletes: 100%%}",
              source, where, target));
    } else {
      String fields =
          List.of("", ", keys: [id]", ", rules: {v: {tolerance: 1}}").get(random.nextInt(3));
      job.setJob(
          "compare",
          String.format(
              "source: {connection: %s, table: t%s}, target: {connection: %s, table: t%2$s}%s",
              source, where, target, fields));
    }
    job.assertFull("first run");
    int incrementalCount = 0;
    for (int round = 0; round < ROUNDS; round++) {
      incrementalCount += runRound(databases, round, random) ? 1 : 0;
    }
    job.runAndVerify();
    assertThat(incrementalCount).isPositive();
    if (isLoad) {
      assertSameHistory(getDatabase(target), "id, code, v, valid_from, valid_to, change_type");
    }
  }

  /** Returns whether the round's run was incremental. */
  private boolean runRound(List<TestDatabase> databases, int round, Random random)
      throws SQLException {
    TestDatabase chosen = databases.get(random.nextInt(databases.size()));
    if (random.nextInt(5) == 0) {
      chosen.execute(createDdl(chosen, random));
    }
    try (Connection longTransaction = chosen.connect();
        Statement statement = longTransaction.createStatement()) {
      longTransaction.setAutoCommit(false);
      statement.execute(
          "insert into t (id, code, v) values (" + (LONG_TRANSACTION_ID + round) + ", 'l', 0)");
      String[][] writes =
          Stream.generate(() -> createWrite(random))
              .limit(random.nextInt(8))
              .toArray(String[][]::new);
      for (TestDatabase database : databases) {
        database.execute(
            Stream.of(writes)
                .filter(write -> random.nextInt(6) > 0)
                .flatMap(Stream::of)
                .toArray(String[]::new));
      }
      boolean isIncremental = job.runAndVerify().path("mode").asText().equals("incremental");
      if (random.nextInt(4) > 0) {
        longTransaction.commit();
      }
      return isIncremental;
    }
  }

  private static String[] createWrite(Random random) {
    int id = random.nextInt(12);
    int otherId = random.nextInt(12);
    String code = "'" + (char) ('a' + random.nextInt(2)) + "'";
    String delete = "delete from t where id = " + id + " and code = " + code;
    switch (random.nextInt(5)) {
      case 0:
        return new String[] {delete};
      case 1:
        return new String[] {"update t set v = v + 1 where id = " + id + " and code = " + code};
      case 2:
        return new String[] {
          "begin",
          delete,
          "update t set id = " + id + " where id = " + otherId + " and code = " + code,
          random.nextBoolean() ? "commit" : "rollback"
        };
      default:
        return new String[] {
          delete,
          "insert into t (id, code, v) values (" + id + ", " + code + ", " + random.nextInt(5) + ")"
        };
    }
  }

  private static String[] createDdl(TestDatabase database, Random random) {
    switch (random.nextInt(3)) {
      case 0:
        return new String[] {"truncate t", "insert into t (id, code, v) values (99, 'a', 0)"};
      case 1:
        return new String[] {
          "alter table t drop v", "alter table t add v int default " + random.nextInt(4)
        };
      default:
        return database.equals(MARIA)
            ? new String[] {"set binlog_format = statement", "update t set v = v + 1"}
            : new String[] {"alter table t alter v type int using v + 1"};
    }
  }
}
