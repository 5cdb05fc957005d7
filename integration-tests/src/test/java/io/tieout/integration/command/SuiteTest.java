package io.tieout.integration.command;

import static io.tieout.integration.command.SuiteFixture.buildSuite;
import static io.tieout.integration.command.SuiteFixture.createDatabase;
import static io.tieout.integration.command.SuiteFixture.getSummary;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuiteTest {
  private SuiteFixture shop;

  @BeforeEach
  void createShop(@TempDir Path directory) {
    shop = new SuiteFixture(directory, createDatabase("mariadb"), createDatabase("postgresql"));
    shop.executeOnBothSides(
        "create table customer (id int primary key, name varchar(20))",
        "create table orders (id int primary key, amount decimal(9,2), loaded_at int)",
        "insert into customer values (1, 'a'), (2, 'b')",
        "insert into orders values (1, 10, 0), (2, 20, 0), (3, 30, 0)");
  }

  @Test
  void appliesDefaultsWhereATableHasTheirColumnsAndItsOwnFieldsFirst() throws IOException {
    shop.target.execute(
        "update customer set name = upper(name)",
        "update orders set loaded_at = 1, amount = amount + id",
        "alter table orders rename to sales",
        "create table tmp_1 (id int)");
    String fields =
        "exclude: ['tmp_*', 'old_*'], defaults: {exclude: [loaded_at], where: id < 3, rules: {name: {ignore_case: true}, amount: {tolerance: 5}}}, tables: {orders: {target: {table: sales}%s}}";

    assertThat(
            getSummary(shop.runSuite(String.format(fields, ""), "jsonl").assertExitStatus(0))
                .get("identical")
                .asInt())
        .isEqualTo(4);
    assertThat(
            shop.runSuite(String.format(fields, ", rules: {amount: {tolerance: 1}}"), "jsonl")
                .getDifferences())
        .containsExactly("orders U 2");
  }

  @Test
  void rejectsANameThatMatchesNothing() throws IOException {
    shop.runSuite("tables: {ordres: {}}", "jsonl")
        .assertRejected("job.yaml:2", "`ordres`", "Did you mean `orders`?");
    shop.runSuite("include: ['cust*', 'nope*']", "jsonl").assertRejected("`nope*`");
    shop.runSuite("exclude: [custmer]", "jsonl").assertRejected("Did you mean `customer`?");
    shop.runSuite("defaults: {rules: {amont: {trim: true}}}", "jsonl")
        .assertRejected("Did you mean `amount`?");
    shop.runSuite("exclude: ['*']", "jsonl").assertRejected("no table to compare");
  }

  @Test
  void readsANamedSchemaAndTreatsPartitionsAndChildrenAsPartOfTheirParent() throws IOException {
    shop.target.execute(
        "create schema \"Shop\"",
        "create table \"Shop\".customer (like customer) partition by range (id)",
        "create table \"Shop\".customer_all partition of \"Shop\".customer default",
        "create table \"Shop\".orders (like orders)",
        "create table \"Shop\".orders_2022 (note text) inherits (\"Shop\".orders)",
        "insert into \"Shop\".customer table customer",
        "insert into \"Shop\".orders_2022 table orders",
        "delete from orders");
    String job =
        "name: shop\nsuite: {source: {connection: a, schema: "
            + shop.source.getName()
            + "}, target: {connection: b, schema: %s}}";

    assertThat(shop.runCommand("run", String.format(job, "shop")).assertExitStatus(0).out)
        .contains("IDENTICAL: 2 tables and 5 rows");
    shop.runCommand("run", String.format(job, "shoe")).assertRejected("no schema `shoe`");
  }

  @Test
  void comparesAChildTableThatHasColumnsOfItsOwnOnBothSides(@TempDir Path directory)
      throws IOException {
    SuiteFixture copies =
        new SuiteFixture(directory, createDatabase("postgresql"), createDatabase("postgresql"));
    copies.executeOnBothSides(
        "create table city (id int)",
        "create table capital (state text) inherits (city)",
        "insert into capital values (1, 'a')");
    copies.target.execute("update capital set state = 'b'");

    assertThat(copies.runSuite("defaults: {keys: [id]}", "jsonl").getDifferences())
        .containsExactly("capital U 1");
  }

  @Test
  void reportsEveryTableInEachFormatAfterOneFails() throws IOException {
    shop.executeOnBothSides("create table broken (id int)");
    shop.target.execute(
        "update customer set name = '<b>' where id = 1", "create table extra (id int)");
    String fields = "tables: {broken: {where: nope > 0}}";

    Invocation junit = shop.runSuite(fields, "junit").assertExitStatus(2);
    assertThat(junit.err).contains("Cannot compare `broken`");
    assertThat(junit.out)
        .contains(
            "tests=\"4\" failures=\"2\" errors=\"1\"",
            "name is a in the source, &lt;b&gt; in the target");
    assertThat(shop.runSuite(fields, "html").assertExitStatus(2).out)
        .contains("NO VERDICT: 1 of 4 tables", "<mark>&lt;b&gt;</mark>", "only in target");
    assertThat(shop.runSuite(fields, "csv").out.lines())
        .contains("customer,U,id=1,name,a,<b>", "extra,table,,,absent,present");
    assertThat(shop.runSuite(fields, "sql").assertExitStatus(2).out).isEmpty();
  }

  @Test
  void plansTheLargestTableFirstAndNamesEveryInvalidTable() throws IOException {
    shop.source.execute(
        "insert into orders select seq, 1, 1 from seq_10_to_5000", "analyze table orders");

    assertThat(shop.runCommand("plan", buildSuite("")).assertExitStatus(0).out)
        .containsSubsequence("Table orders (1 of 2)", "Table customer (2 of 2)");
    shop.runCommand("plan", buildSuite("defaults: {where: nope > 0}"))
        .assertRejected("`customer`", "`orders`");
  }

  @Test
  void initWritesASuiteThatRuns() throws IOException {
    shop.target.execute("create table extra (id int)");
    String job =
        Invocation.runTieout("init", shop.source.getUrl(), shop.target.getUrl())
            .assertExitStatus(0)
            .out;
    String edited =
        job.replace("# exclude: [extra]", "exclude: [extra]")
            .replace("# orders: {}", "orders: {}")
            .replaceAll("(?m)^  (source|target): \\$.*", "")
            .replace("connection: source", "connection: a")
            .replace("connection: target", "connection: b");

    assertThat(shop.runCommand("run", edited).assertExitStatus(0).out)
        .contains("IDENTICAL: 2 tables");
  }
}
