package io.tieout.integration.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ConsoleConnectionsIT extends BrowserFixture {
  @BeforeAll
  static void createTables() {
    Deployment.SHARED.pg.execute(
        "create schema browsed",
        "create table browsed.\"Order <b>\" (id int primary key, total numeric(9, 2))",
        "insert into browsed.\"Order <b>\" values (1, 2)");
  }

  @Test
  void listsConnectionsTablesAndColumnsAndStartsLoad() {
    browser.openPage("/console/connections");
    browser.awaitAssertion(
        () ->
            assertThat(browser.getTexts(".connections tbody tr"))
                .anyMatch(row -> row.matches("(?s)files\\s+read only.*reachable.*"))
                .anyMatch(row -> row.matches("(?s)pg\\s+read and write.*reachable.*")));
    browser.assertLayout("connections");

    browser.clickControl("pg");
    browser.clickControl("browsed");
    browser.awaitText("1 table", "Order <b>");
    browser.findElement("summary.group").click();
    browser.awaitText("id primary key", "numeric(9, 2)");
    browser.assertLayout("connection");

    browser.clickControl("Keep its history");
    browser.selectOption("target", "maria");
    browser.typeText("target_table", "browsed_history");
    browser.assertLayout("new-job");
    browser.clickControl("Open in the editor");
    saveNewJob("load_browsed_history");
    browser.clickControl("Load");
    browser.awaitText("LOADED: 1 change");
  }

  @Test
  void startsComparisonAndSuiteFromTwoConnections() {
    browser.openPage("/console/new");
    chooseSchemas();
    browser.findElement("#source-tables option[value='Order <b>']");
    browser.typeText("source_table", "Order <b>", Keys.TAB);
    browser.clickControl("Open in the editor");
    saveNewJob("compare_Order_b");

    browser.openPage("/console/new");
    browser.findElement("[name=kind][value=suite]").click();
    chooseSchemas();
    browser.clickControl("Open in the editor");
    saveNewJob("browsed_migration");
    browser.clickControl("Compare");
    browser.awaitText("IDENTICAL: 1 table");
  }

  private void chooseSchemas() {
    for (String side : List.of("source", "target")) {
      browser.selectOption(side, "pg");
      browser.typeText(side + "_schema", "browsed", Keys.TAB);
    }
  }

  private void saveNewJob(String expectedName) {
    deleteAfterTest(expectedName);
    assertThat(getEditorText()).startsWith("name: " + expectedName + "\n");
    browser.clickControl("Save");
    browser.awaitText("Never run");
  }
}
