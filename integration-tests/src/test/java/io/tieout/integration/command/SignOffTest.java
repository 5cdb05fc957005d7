package io.tieout.integration.command;

import static io.tieout.integration.command.SuiteFixture.buildSuite;
import static io.tieout.integration.command.SuiteFixture.createDatabase;
import static io.tieout.integration.command.SuiteFixture.getSummary;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignOffTest {
  private static final String ORDERS =
      "name: orders\ncompare:\n  source: {connection: a, table: orders}\n  target: {connection: b, table: orders}\n";

  private SuiteFixture shop;

  @BeforeEach
  void createShop(@TempDir Path directory) {
    shop = new SuiteFixture(directory, createDatabase("postgresql"), createDatabase("postgresql"));
    shop.executeOnBothSides(
        "create table orders (id int primary key, amount numeric(9,2), note text)",
        "insert into orders select n, 10, 'n' from generate_series(1, 100) n");
  }

  @Test
  void anAcceptedDifferenceIsReportedAgainOnceItChanges() throws IOException {
    shop.target.execute(
        "update orders set amount = 11 where id < 3",
        "delete from orders where id = 3",
        "insert into orders values (200, 1, null)");
    String job = accept(ORDERS);
    JsonNode summary = getSummary(run(job).assertExitStatus(0));
    assertThat(summary.toString())
        .contains(
            "\"source_rows\":100,\"target_rows\":100,\"identical\":97,\"different\":0",
            "\"accepted\":4",
            "\"reason\":\"known\"");

    shop.target.execute(
        "update orders set amount = 1000 where id = 1",
        "update orders set note = 'x' where id in (2, 200)");
    Invocation changed = run(job).assertExitStatus(1);
    assertThat(changed.getDifferences()).containsExactlyInAnyOrder("U 1", "U 2", "D 200");
    assertThat(getSummary(changed).toString()).contains("\"accepted\":1,\"stale\":3");
    assertThat(getSummary(run(accept(job)).assertExitStatus(0)).toString())
        .contains("\"accepted\":4,\"stale\":0");
  }

  @Test
  void anEntryCoversOneDuplicateAndKeepsAnyText() throws IOException {
    shop.executeOnBothSides("create table words (\"it's: a\" text)");
    shop.source.execute(
        "insert into words values ('a'), (null), ('null'), (''), (' 0001 '), ('NO'), ('~'), ('1.0'), ('${HOME}'), (E'a\\n\\t\"\\\\ # b'), (U&'\\+01F600\\00A0\\2028\\FFFF\\0085'), ('<<'), ('-')");
    String job = accept(buildSuite("include: [words]"));
    run(job).assertExitStatus(0);

    shop.source.execute("insert into words values ('a')");
    assertThat(run(job).getDifferences()).containsExactly("words I a");
  }

  @Test
  void anExpiredEntryIsListedAndNotApplied() throws IOException {
    shop.target.execute("update orders set amount = 11.5 where id < 3");
    String entry =
        "  - {key: {id: %s}, source: {amount: 10.00}, target: {amount: 11.50}, reason: rounding, until: %s}\n";
    String job =
        ORDERS
            + "  accept:\n"
            + String.format(entry, 1, "2001-01-01")
            + String.format(entry, 2, "2999-01-01");

    assertThat(shop.runCommand("run", job).assertExitStatus(1).out)
        .contains(
            "expired: id = 1: amount is 10.00", "accepted: id = 2", "DIFFERENT: 1 difference.");
    shop.runCommand("accept", ORDERS, "--reason", "r", "--until", "2001-01-01")
        .assertRejected("--until");
  }

  @Test
  void aScriptLeavesAcceptedRowsAlone() throws IOException, SQLException {
    shop.target.execute(
        "alter table orders drop constraint orders_pkey",
        "insert into orders values (200, 1, null)");
    String job = accept(ORDERS);
    shop.target.execute("delete from orders where id = 1");

    assertThat(
            RepairScripts.applyScript(
                shop.target, shop.runCommand("run", job, "--format", "sql").out))
        .isEmpty();
    assertThat(shop.target.countRows("orders")).isEqualTo(101);
  }

  @Test
  void expectationsDecideTheExitStatus() throws IOException {
    shop.target.execute("update orders set amount = 11 where id <= 3");
    assertThat(
            shop.runCommand("run", ORDERS + "  expect: {max_differences: 3%}")
                .assertExitStatus(0)
                .out)
        .contains("PASSED: 3 differences, within the 3 allowed.");
    run(ORDERS + "  expect: {max_differences: 2.9%}").assertExitStatus(1);
    assertThat(
            shop.runCommand("run", ORDERS + "  expect: {max_differences: 3, min_rows: 101}")
                .assertExitStatus(1)
                .out)
        .contains("101");

    assertThat(shop.runSuite("expect: {max_differences: 3}", "junit").assertExitStatus(0).out)
        .contains("failures=\"0\"");
    assertThat(
            shop.runSuite("expect: {max_differences: 3, min_rows: 101}", "junit")
                .assertExitStatus(1)
                .out)
        .contains("failures=\"1\"");
    shop.runSuite(
            "defaults: {expect: {min_rows: 101}}, tables: {orders: {expect: {max_differences: 3}}}",
            "jsonl")
        .assertExitStatus(1);
  }

  @Test
  void countsTheRowsThatNeededAToleranceAndShowsTheirDeviation() throws IOException {
    shop.target.execute("update orders set amount = amount + 0.01 where id > 10");
    String job =
        ORDERS + "  rules: {amount: {tolerance: 0.01}}\n  keys: [note, id]\n  drill_down: [note]";

    assertThat(getSummary(run(job).assertExitStatus(0)).toString())
        .contains("\"within_tolerance\":90", "\"net_deviation\":{\"amount\":\"-0.9\"}");
    assertThat(shop.runCommand("run", job).out)
        .containsPattern("within tolerance +amount +1000.0 +1000.9 +-0.9");
  }

  @Test
  void aDrillDownListsTheLargestErrorFirst() throws IOException {
    shop.executeOnBothSides(
        "insert into orders select n, 10, 'g' || n from generate_series(101, 600) n");
    shop.target.execute(
        "update orders set amount = amount + case id when 555 then 1000000 else 0.01 end where id > 100");
    String job = ORDERS + "  keys: [note, id]\n  drill_down: [note]";

    assertThat(getSummary(run(job)).at("/levels/0/groups/0/key/note").asText()).isEqualTo("g555");
    assertThat(shop.runCommand("run", job).out)
        .containsSubsequence(
            "g555", "-1000000", "-0.01", "451 not shown, of which 450 with smaller errors");
  }

  @Test
  void aDrillDownTotalsTheNumbersOfAFile(@TempDir Path directory) throws IOException {
    Files.writeString(
        directory.resolve("orders.csv"), "id;amount;note\n1;1.000,50;n\n2;;n\n3;2,25;n\n");
    String job =
        "connections: {f: '"
            + directory.toUri()
            + "'}\n"
            + ORDERS.replace("connection: a, table: orders", "connection: f, table: orders.csv")
            + "  keys: [note, id]\n  drill_down: [note]";

    assertThat(getSummary(run(job)).at("/levels/0/groups/0").toString())
        .contains("\"source\":{\"amount\":\"1002.75\"},\"target\":{\"amount\":\"1000\"}");
  }

  private String accept(String job) throws IOException {
    return shop.runCommand("accept", job, "--reason", "known").assertExitStatus(0).out;
  }

  private Invocation run(String job) throws IOException {
    return shop.runCommand("run", job, "--format", "jsonl");
  }
}
