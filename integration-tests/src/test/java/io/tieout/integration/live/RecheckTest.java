package io.tieout.integration.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.task.ComparisonSpec;
import io.tieout.protocol.Message;
import io.tieout.protocol.Task;
import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A copy that an application keeps, which Tieout does not recognize as a replica. */
class RecheckTest {
  private static final String SIDES =
      "source: {connection: a, table: t}, target: {connection: b, table: t}";
  private static final String RECHECK = ", recheck: {after: 300ms}";

  private final TestDatabase source = PostgresServer.getShared().createDatabase();
  private final TestDatabase target = MariaDbServer.getShared().createDatabase();

  @ParameterizedTest
  @CsvSource({"'', 0", "', rules: {v: {tolerance: 0.5}}', 0.25"})
  void settlesARowThatIsAlwaysBehindAndReportsOneWithAWrongColumn(String rules, double error) {
    createTables(
        "id int primary key, v numeric(9, 2), note varchar(9)",
        "1, 10, 'a'",
        "2, 10, 'a'",
        "3, 0, 'a'");
    target.execute(
        "update t set v = 7 + " + error + " where id < 3",
        "update t set note = 'wrong' where id = 2");

    LiveRun run =
        compare(
            SIDES + rules + ", recheck: {after: 1s}",
            read -> executeOnBoth("update t set v = v + 1 where id < 3"));

    assertThat(run.differences).containsExactly("U 2");
    assertThat(run.summary.recheck.settledKeys).isEqualTo(1);
    assertThat(run.summary.counts.identical).isEqualTo(2);
  }

  @Test
  void reportsATargetThatIsAheadOfTheSource() {
    createTables("id int primary key, v int", "1, 0");
    target.execute("update t set v = 3");

    assertThat(
            compare(SIDES + RECHECK, read -> executeOnBoth("update t set v = v + 1")).differences)
        .containsExactly("U 1");
  }

  @Test
  void aVersionOfADuplicatedKeyIsAllItsRows() {
    createTables("id int, v int", "1, 1");
    target.execute("insert into t values (1, 2)");

    // The target is left with no unmatched row, as the source was at first.
    LiveRun run =
        compare(
            SIDES + ", keys: [id]" + RECHECK,
            read -> {
              if (read == 2) {
                source.execute("update t set v = 2", "insert into t values (1, 3)");
                target.execute("delete from t where v = 1");
              }
            });

    assertThat(run.differences).containsExactly("I 1");
  }

  @Test
  void aWrongRowWithoutAKeyDoesNotPassByChanging() {
    createTables("v int, note varchar(9)", "0, 'a'");
    target.execute("update t set note = 'wrong'");

    LiveRun run =
        compareWithAction(
            SIDES + RECHECK, spec -> true, read -> executeOnBoth("update t set v = v + 1"));

    assertThat(run.summary.counts.onlyInSource).isEqualTo(1);
  }

  @Test
  void aRowWithoutAKeyPassesOnceItArrives() {
    createTables("v int, note varchar(9)", "0, 'a'");
    source.execute("insert into t values (1, 'late')");
    AtomicInteger rowReads = new AtomicInteger();

    LiveRun run =
        compareWithAction(
            SIDES + RECHECK,
            spec -> spec.buckets == null && rowReads.incrementAndGet() == 2,
            read -> target.execute("insert into t values (1, 'late')"));

    assertThat(run.differences).isEmpty();
    assertThat(run.summary.recheck.settledKeys).isEqualTo(1);
  }

  @Test
  void settlesChangingRowsAmongMoreDifferencesThanItCanSample() {
    createTables("id int primary key, v int");
    source.execute("insert into t select seq, 10 from generate_series(1, 10100) seq", "analyze t");
    target.execute("insert into t values (1, 7), (2, 0)");
    AtomicBoolean isRechecking = new AtomicBoolean();

    LiveRun run =
        LiveRun.compare(
            source.getUrl(),
            target.getUrl(),
            SIDES + ", recheck: {after: 500ms}",
            message -> {
              if (isSourceScan(message) && ((Task.Extract) message).scan.filter.keys != null) {
                if (!isRechecking.getAndSet(true)) {
                  target.execute("update t set v = 10 where id = 2");
                  executeOnBoth("update t set v = v + 1 where id = 1");
                } else if (((Task.Extract) message).spec.returnsIdentical) {
                  executeOnBoth("update t set v = v + 1 where id = 1");
                }
              }
            });

    assertThat(run.differences)
        .hasSize(10_098)
        .doesNotHaveDuplicates()
        .allMatch(line -> line.startsWith("I "));
    assertThat(run.summary.recheck.settledKeys).isEqualTo(2);
  }

  @Test
  void aDrillDownGroupWhoseRowsAllSettleIsIdentical() {
    createTables("id int primary key, branch int, v int", "1, 1, 1", "2, 2, 2");
    target.execute("update t set v = 0");

    LiveRun run =
        compare(
            SIDES + ", keys: [branch, id], drill_down: [branch]" + RECHECK,
            read -> target.execute("update t set v = 1 where id = 1"));

    assertThat(run.differences).containsExactly("U 2 2");
    assertThat(run.summary.levels.get(0).differing).isEqualTo(1);
  }

  private void createTables(String columns, String... rows) {
    source.createTable("t", columns, rows);
    target.createTable("t", columns, rows);
  }

  private void executeOnBoth(String sql) {
    source.execute(sql);
    target.execute(sql);
  }

  /** Runs {@code action} before each sample of the recheck. */
  private LiveRun compare(String fields, IntConsumer action) {
    return compareWithAction(fields, spec -> spec.returnsIdentical, action);
  }

  /** Runs {@code action}, with a number from 1, before each request that passes {@code filter}. */
  private LiveRun compareWithAction(
      String fields, Predicate<ComparisonSpec> filter, IntConsumer action) {
    AtomicInteger readCount = new AtomicInteger();
    return LiveRun.compare(
        source.getUrl(),
        target.getUrl(),
        fields,
        message -> {
          if (isSourceScan(message) && filter.test(((Task.Extract) message).spec)) {
            action.accept(readCount.incrementAndGet());
          }
        });
  }

  private static boolean isSourceScan(Message message) {
    return message instanceof Task.Extract && ((Task.Extract) message).scanIndex == 0;
  }
}
