package io.tieout.integration.command;

import static io.tieout.integration.command.SuiteFixture.createDatabase;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.testbed.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuiteStructureTest {
  private static final String[] SHOP = {
    "create table customer (id int primary key, email varchar(40) not null, name varchar(20), constraint by_email unique (email))",
    "create table orders (id int primary key, customer_id int, amount decimal(9,2), constraint to_customer foreign key (customer_id) references customer (id) on delete cascade)",
    "create index by_amount on orders (amount, id)"
  };

  @ParameterizedTest
  @CsvSource({
    "postgresql, postgresql",
    "mariadb, postgresql",
    "postgresql, mariadb",
    "mariadb, mariadb"
  })
  void findsWhatAMigrationLost(String sourceEngine, String targetEngine, @TempDir Path directory)
      throws IOException {
    SuiteFixture shop =
        new SuiteFixture(directory, createDatabase(sourceEngine), createDatabase(targetEngine));
    shop.executeOnBothSides(SHOP);
    assertThat(listFindings(shop, "")).isEmpty();

    shop.target.execute(
        "drop table orders",
        "drop table customer",
        "create table customer (id int primary key, email varchar(40), name varchar(10))",
        "create table sales (id int not null, customer_id int, amount decimal(9,1), foreign key (customer_id) references customer (id))");
    assertThat(listFindings(shop, "tables: {orders: {target: {table: sales}}}"))
        .containsExactlyInAnyOrder(
            "customer nullability email",
            "customer type name",
            "customer unique_key email",
            "orders type amount",
            "orders primary_key id",
            "orders index amount id",
            "orders foreign_key customer_id");
  }

  @Test
  void followsRenamedTablesAndSkipsExcludedColumns(@TempDir Path directory) throws IOException {
    SuiteFixture shop =
        new SuiteFixture(directory, createDatabase("postgresql"), createDatabase("postgresql"));
    shop.executeOnBothSides(SHOP);
    shop.target.execute(
        "alter table customer rename to client",
        "alter table orders add loaded_at date not null",
        "create index on orders (loaded_at)");

    assertThat(
            listFindings(
                shop,
                "defaults: {exclude: [loaded_at]}, tables: {customer: {target: {table: client}}}"))
        .isEmpty();
  }

  @Test
  void comparesTypesAcrossEnginesByTheValuesThatTheyHold(@TempDir Path directory)
      throws IOException {
    SuiteFixture shop =
        new SuiteFixture(directory, createDatabase("mariadb"), createDatabase("postgresql"));
    shop.source.execute(
        "create table fits (a tinyint(1), b int unsigned, c enum('x','y'), d text, e datetime(3), f year, g float, h json, i blob, j date, k bit(4), l enum('it''s'))",
        "create table narrows (a smallint, b int unsigned, c enum('x','z'), d text, e datetime(3), f bigint, g double, h varchar(36), i decimal(9,2), j datetime)");
    shop.target.execute(
        "create type letter as enum ('x', 'y')",
        "create domain year as int",
        "create table fits (a boolean, b bigint, c letter, d text, e timestamptz, f year, g float8, h jsonb, i bytea, j timestamp(0), k bit(4), l varchar(4))",
        "create table narrows (a boolean, b int, c letter, d varchar(255), e timestamp(0), f float8, g real, h uuid, i numeric(9,3), j date)");

    assertThat(listFindings(shop, ""))
        .hasSize(10)
        .allMatch(finding -> finding.startsWith("narrows type"));
  }

  @Test
  void findsACharacterSetOrRangeThatMariaDbLimits(@TempDir Path directory) throws IOException {
    SuiteFixture shop =
        new SuiteFixture(directory, createDatabase("postgresql"), createDatabase("mariadb"));
    shop.source.execute("create table t (a varchar(9), b text, c timestamptz, d text)");
    shop.target.execute(
        "create table t (a varchar(9) character set utf8mb3, b text, c timestamp(6) null, d longtext) character set utf8mb4");

    assertThat(listFindings(shop, "")).containsExactly("t type a", "t type b", "t type c");
  }

  @Test
  void findsASequenceThatIsBehindOrMissing(@TempDir Path directory) throws IOException {
    SuiteFixture shop =
        new SuiteFixture(directory, createDatabase("mariadb"), createDatabase("postgresql"));
    for (String table : List.of("behind", "missing", "advanced")) {
      shop.source.execute(
          "create table " + table + " (id int auto_increment primary key)",
          "insert into " + table + " values (1)");
    }
    shop.target.execute(
        "create table behind (id int generated by default as identity primary key)",
        "create table missing (id int primary key)",
        "create table advanced (id serial primary key)",
        "insert into behind values (1)",
        "insert into missing values (1)",
        "insert into advanced default values");

    assertThat(listFindings(shop, "")).containsExactly("behind sequence id", "missing sequence id");
  }

  @Test
  void readsOtherEnginesThroughTheirDriver(@TempDir Path directory) throws IOException {
    String url = "jdbc:sqlite:" + directory.resolve("shop.db");
    SuiteFixture shop =
        new SuiteFixture(
            directory,
            createDatabase("postgresql"),
            new TestDatabase(url, () -> DriverManager.getConnection(url)));
    shop.executeOnBothSides(
        "create table parent (a int not null, b int not null, primary key (a, b))",
        "create table child (a int, b int, c int unique, foreign key (a, b) references parent (a, b) on delete cascade)");
    shop.source.execute("create index by_b on child (b)");

    assertThat(listFindings(shop, "")).containsExactly("child index b");
  }

  /** Each finding as its table, its kind and its columns. */
  private static List<String> listFindings(SuiteFixture shop, String fields) throws IOException {
    Invocation run = shop.runSuite("structure: true, " + fields, "jsonl");
    List<String> findings = new ArrayList<>();
    for (JsonNode line : run.getLines()) {
      for (JsonNode finding : line.path("structure")) {
        StringJoiner words =
            new StringJoiner(" ").add(line.get("table").asText()).add(finding.get("kind").asText());
        finding.get("columns").forEach(column -> words.add(column.asText()));
        findings.add(words.toString());
      }
    }
    run.assertExitStatus(findings.isEmpty() ? 0 : 1);
    return findings;
  }
}
