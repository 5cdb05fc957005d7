package io.tieout.integration.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.protocol.Message;
import io.tieout.protocol.Task;
import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two datasets of one database, through connections that differ. */
class OneDatabaseTest {
  private static final String COLUMNS = "id int primary key, v int";
  private static final String SIDES =
      "source: {connection: a, table: x}, target: {connection: b, table: y}";

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria"})
  void twoUsersSeeNoFalseDifference(String engine) throws Exception {
    TestDatabase database =
        engine.equals("pg") ? Replicas.createPostgres() : Replicas.createMariaDb();
    database.createTable("x", COLUMNS, "1, 0", "2, 0");
    database.createTable("y", COLUMNS, "1, 0", "2, 9");
    List<String> transaction =
        List.of("update x set v = v + 1 where id = 1", "update y set v = v + 1 where id = 1");

    try (Workload workload = new Workload(database, 500, 1, random -> transaction)) {
      for (int run = 0; run < 5; run++) {
        assertThat(
                LiveRun.compare(database.getUrl(), database.getUrlFor(Replicas.READER), SIDES)
                    .differences)
            .as("at %d transactions a second", workload.getTransactionsPerSecond())
            .containsExactly("U 2");
      }
    }
  }

  @Test
  void eachMariaDbSideResolvesNamesInItsOwnDatabase() {
    TestDatabase first = MariaDbServer.getShared().createDatabase();
    TestDatabase second = MariaDbServer.getShared().createDatabase();
    first.createTable("t", COLUMNS, "1, 1");
    second.createTable("t", COLUMNS, "1, 2");
    String query = "query: select * from t";
    List<Message> messages = new CopyOnWriteArrayList<>();

    LiveRun run =
        LiveRun.compare(
            first.getUrl(),
            second.getUrl(),
            "source: {connection: a, "
                + query
                + "}, target: {connection: b, "
                + query
                + "}, keys: [id]",
            messages::add);

    assertThat(run.differences).containsExactly("U 1");
    assertThat(messages).anyMatch(Task.ExtractBatch.class::isInstance);
  }

  @Test
  void aUrlOptionKeepsItsEffectOnItsOwnSide() {
    TestDatabase database = PostgresServer.getShared().createDatabase();
    database.execute("create view t as select 1 as id, current_setting('app.tenant') as tenant");
    String url = database.getUrl() + "?options=-c%20app.tenant=";

    LiveRun run =
        LiveRun.compare(
            url + "1",
            url + "2",
            "source: {connection: a, table: t}, target: {connection: b, table: t}, keys: [id]");

    assertThat(run.differences).containsExactly("U 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pg", "maria"})
  void headersMatchTheirItemsWhileDocumentsAreWritten(String engine) throws Exception {
    TestDatabase database =
        engine.equals("pg") ? Replicas.createPostgres() : Replicas.createMariaDb();
    String numbers = engine.equals("pg") ? "generate_series(1, 3000) seq" : "seq_1_to_3000";
    database.execute(
        "create table head (id int primary key, org int, net int)",
        "create table item (id int, line int, net int, primary key (id, line))",
        "insert into head select seq, seq % 3, 2 from " + numbers,
        "insert into item select id, 1, 1 from head union all select id, 2, 1 from head",
        "update item set net = 0 where id = 1 and line = 2",
        engine.equals("pg") ? "analyze head, item" : "analyze table head, item");
    String url = database.getUrlFor(Replicas.READER);
    String items =
        "target: {connection: b, table: head, join: [{table: item, on: item.id = head.id}], columns: {org: org, %snet: sum(item.net)}}";
    String documents =
        "source: {connection: a, table: head}, "
            + String.format(items, "id: head.id, ")
            + ", keys: [org, id], drill_down: [org]";
    String totals =
        "source: {connection: a, table: head, columns: {org: org, net: sum(net)}}, "
            + String.format(items, "");

    try (Workload workload =
        new Workload(
            database,
            500,
            1,
            random -> {
              int id = random.nextBoolean() ? 1 : 1 + random.nextInt(3000);
              return List.of(
                  "update head set net = net + 1 where id = " + id,
                  "update item set net = net + 1 where line = 1 and id = " + id);
            })) {
      for (int run = 0; run < 3; run++) {
        assertThat(LiveRun.compare(url, url, documents).differences)
            .as("at %d transactions a second", workload.getTransactionsPerSecond())
            .containsExactly("U 1 1");
        assertThat(LiveRun.compare(url, url, documents + ", totals_only: true").differences)
            .containsExactly("U 1 1");
        assertThat(LiveRun.compare(url, url, totals).differences).containsExactly("U 1");
      }
    }
  }
}
