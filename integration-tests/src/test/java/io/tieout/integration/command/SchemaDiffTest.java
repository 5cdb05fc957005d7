package io.tieout.integration.command;

import static io.tieout.integration.command.Invocation.runTieout;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SchemaDiffTest {
  private static final TestDatabase SOURCE = PostgresServer.getShared().createDatabase();
  private static final TestDatabase TARGET = MariaDbServer.getShared().createDatabase();

  @BeforeAll
  static void createSchemas() {
    SOURCE.execute(
        "create table invoice_line (id int primary key); insert into invoice_line values (1), (2)",
        "create table \"odd.\"\"name\" (id int primary key, v int); insert into \"odd.\"\"name\" values (1, 1), (2, 2)",
        "create table wider (id int primary key, loaded_at date)",
        "create table forgotten (id int)");
    TARGET.execute(
        "create table InvoiceLine (id int)",
        "insert into InvoiceLine values (1), (2)",
        "create table `odd.\"name` (id int, v int)",
        "insert into `odd.\"name` values (1, 9)",
        "create table wider (id int)",
        "create table scratch (id int)");
  }

  @Test
  void printsALineForEachTable() {
    assertThat(
            runTieout("diff", SOURCE.getUrl(), TARGET.getUrl())
                .assertExitStatus(1)
                .out
                .replaceAll(" +", " ")
                .lines())
        .containsSubsequence(
            "forgotten only in source",
            "invoice_line identical 2 0 0 0",
            "odd.\"name different 0 1 1 0",
            "scratch only in target",
            "wider different 0 0 0 0",
            "wider: Not compared: only the source has loaded_at.",
            "DIFFERENT: 4 of 5 tables.");
  }

  @Test
  void jsonLinesNameTheirTableAndEndInOneSummary() {
    Invocation diff =
        runTieout("diff", SOURCE.getUrl(), TARGET.getUrl(), "--format", "jsonl", "-x", "loaded_at")
            .assertExitStatus(1);
    List<JsonNode> lines = diff.getLines();

    assertThat(diff.getDifferences()).containsExactlyInAnyOrder("odd.\"name U 1", "odd.\"name I 2");
    assertThat(diff.out).contains("{\"table\":\"scratch\",\"only_in\":\"target\"}");
    assertThat(lines.subList(0, lines.size() - 1)).hasSize(7).allMatch(line -> line.has("table"));
    assertThat(lines.get(7).toString().replace('"', '\''))
        .startsWith(
            "{'summary':{'source_rows':4,'target_rows':3,'identical':2,'different':1,'only_in_source':1,'only_in_target':0,")
        .contains(
            "'tables':5,'tables_identical':2,'tables_passed':0,'tables_different':1,'tables_only_in_source':['forgotten'],'tables_only_in_target':['scratch']");
  }

  @Test
  void excludesAColumnOfOneTable() {
    String source = SOURCE.getUrl();
    String target = TARGET.getUrl();
    assertThat(runTieout("diff", source, target, "-x", "wider.loaded_at").out)
        .containsPattern("wider +identical");
    runTieout("diff", source, target, "-x", "nope").assertRejected("`nope`");
    runTieout("diff", source, target, "-x", "invoice_line.loaded_at")
        .assertRejected("`invoice_line.loaded_at`");
  }

  @Test
  void aSchemaEqualsItself() {
    assertThat(runTieout("diff", SOURCE.getUrl(), SOURCE.getUrl()).assertExitStatus(0).out)
        .contains("IDENTICAL: 4 tables and 4 rows");
  }

  @Test
  void reportsOtherTablesAfterOneFails() {
    TestDatabase target = PostgresServer.getShared().createDatabase();
    target.execute(
        "create table invoice_line (id int); insert into invoice_line values (1), (2)",
        "create table wider (no_key int)");

    Invocation table = runTieout("diff", SOURCE.getUrl(), target.getUrl()).assertExitStatus(2);
    assertThat(table.out.replaceAll(" +", " "))
        .contains("invoice_line identical", "wider failed")
        .doesNotContain("DIFFERENT");
    assertThat(table.err).startsWith("tieout: Cannot compare `wider`: ").hasLineCount(1);
    assertThat(
            runTieout("diff", SOURCE.getUrl(), target.getUrl(), "--format", "jsonl")
                .assertExitStatus(2)
                .getLines())
        .allMatch(line -> line.has("table"))
        .anyMatch(line -> line.has("error"));
  }

  @Test
  void emptySchemasAreNotReportedIdentical() {
    String empty = PostgresServer.getShared().createDatabase().getUrl();
    runTieout("diff", empty, empty).assertRejected("Neither");
  }
}
