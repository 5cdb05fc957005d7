package io.tieout.integration.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.not;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ConsoleSignOffIT extends BrowserFixture {
  @Test
  void showsProgressThenTablesWorstFirst() throws Exception {
    storeSuite(
        "progress", "tables: {orders: {where: 'pg_advisory_xact_lock_shared(20) is not null'}}");
    deployment.pg.execute(
        "create table progress_old.lost (id int)",
        "alter table progress_new.customer alter name drop not null");
    browser.openPage("/console/jobs/progress");

    try (Connection connection = deployment.pg.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("select pg_advisory_lock(20)");
      browser.clickControl("Compare");
      browser.awaitAssertion(
          () ->
              assertThat(browser.getTexts(".progress .badge"))
                  .contains("only in source", "running"));
      browser.awaitText("of 4 tables done");
      browser.assertLayout("suite-progress");
    }

    browser.awaitText("DIFFERENT: 3 of 4 tables.", "nullability of name");
    assertThat(browser.getTexts(".tables td:first-child"))
        .containsExactly("lost", "orders", "customer", "archive");
    browser.assertLayout("suite");
    browser.clickControl("orders");
    browser.awaitText("DIFFERENT: 4 differences.", "1 to 4 of 4");
    browser.clickControl("amount");
    browser.awaitText("1 to 2 of 2 matching, of 4 in the table");
    browser.assertLayout("suite-table");
  }

  @Test
  void acceptsDifferencesAndRemovesStaleEntries() {
    storeSuite("accepting", "");
    browser.openPage(runJob("accepting") + "?table=orders");

    browser.findElement("[aria-label='Select 99']").click();
    browser.typeText("reason", MARKUP, Keys.ENTER);
    browser.awaitText("The job has accepted 1 difference since this run");
    browser.clickControl("amount");
    browser.awaitText("2 matching");
    browser.typeText("reason", "Rounding");
    browser.clickControl("Accept all 2 matching");
    browser.acceptDialog();
    browser.awaitText("The job has accepted 3 differences since this run");
    browser.clickControl("Clear");
    browser.awaitText("1 to 4 of 4");
    browser.assertLayout("accept");
    browser.typeText("reason", "Lost");
    browser.clickControl("Accept all 4");
    browser.acceptDialog();
    browser.awaitText("The job has accepted 4 differences since this run");

    deployment.pg.execute(
        "delete from accepting_new.orders where id = 99",
        "update accepting_new.customer set name = 'a'");
    browser.clickControl("Run again");
    browser.awaitText("PASSED: 3 accepted differences");
    browser.clickControl("Accepted differences");
    browser.awaitText(MARKUP, "amount is 10.5 in the source, 11 in the target");
    assertThat(browser.getTexts(".entries .badge"))
        .containsExactly("stale", "accepted", "accepted", "accepted");
    browser.assertLayout("accepted");
    browser.clickControl("Remove 1 stale or expired");
    browser.awaitAssertion(() -> assertThat(browser.getTexts(".entries .badge")).hasSize(3));
    getJob("accepting").body("job", not(containsString("99")));
  }

  @Test
  void repairsAfterPreviewAndConfirmation() throws SQLException {
    storeSuite("repairing", "");
    browser.openPage(runJob("repairing"));

    browser.clickControl("Repair…");
    browser.typeText("max_deletes", "0", Keys.ENTER);
    browser.awaitText("the delete guard would refuse", "more than “Max deletes” 0 allows");
    browser.clickControl("Change the options…");
    browser.typeText("max_deletes", Keys.ENTER);
    browser.awaitText("a repair would change 5 rows");
    browser.assertLayout("repair-preview");
    browser.clickControl("Apply the repair…");
    browser.awaitText("Make 5 changes in pg?");
    assertThat(browser.getTexts("#confirmation tbody tr"))
        .containsExactly(
            "\"repairing_new\".\"customer\" 0 1 0 0", "\"repairing_new\".\"orders\" 1 2 1 0");
    assertThat(deployment.pg.countRows("repairing_new.orders where id = 99")).isEqualTo(1);
    browser.assertLayout("repair-confirmation");

    browser.clickControl("Apply 5 changes to pg");

    browser.awaitText("REPAIRED: 5 rows", "The comparison after the repair", "IDENTICAL: 3 tables");
    assertThat(deployment.pg.countRows("repairing_new.orders where id = 99")).isZero();
    assertThat(downloadLink(browser.findControl("Download the reverse script"))).contains("99");
    browser.assertLayout("repaired");
  }

  @Test
  void viewerSeesNoAction() {
    storeSuite("viewed", "accept: [{table: orders, key: {id: 7}, source: {}, reason: old}]");
    String runPath = runJob("viewed");
    String previewId =
        deployment
            .createApiRequest()
            .body(Map.of("repair", Map.of()))
            .post(runPath.replace("/console/runs/", "") + "/repairs")
            .path("id");
    deployment.awaitRunEnd(previewId).body("repair.status", equalTo("previewed"));
    signIn(Deployment.READ_TOKEN);

    for (String path :
        List.of(
            "/console",
            "/console/jobs/viewed",
            "/console/jobs/viewed/accepted",
            "/console/connections",
            "/console/connections/pg",
            runPath,
            runPath + "?table=orders",
            "/console/runs/" + previewId)) {
      browser.openPage(path);
      assertThat(browser.getTexts("h1")).as(path).doesNotContain("This cannot be shown");
      assertThat(
              browser.getTexts(
                  "main :is([hx-post], [data-dialog], [type=checkbox], [href*='/editor'], [href*='/new'])"))
          .as(path)
          .isEmpty();
    }
    browser.assertLayout("viewer");
    for (String path : List.of("/console/editor", "/console/new")) {
      browser.openPage(path);
      browser.awaitText("requires the role operator");
    }
  }

  /**
   * The target has one other customer name, and in its orders two other amounts, a missing row and
   * an extra one.
   */
  private void storeSuite(String name, String field) {
    for (String schema : List.of(name + "_old", name + "_new")) {
      deployment.pg.execute(
          "create schema " + schema,
          "set search_path = " + schema,
          "create table archive (id int primary key)",
          "create table customer (id int primary key, name text not null)",
          "create table orders (id int primary key, amount numeric(9, 2))",
          "insert into customer values (1, 'a')",
          "insert into orders select id, id * 10.5 from generate_series(1, 5) id");
    }
    deployment.pg.execute(
        "set search_path = " + name + "_new",
        "update customer set name = '<b>'",
        "update orders set amount = round(amount) where id in (1, 3)",
        "update orders set id = 99 where id = 5");
    storeJob(
        name,
        String.format(
            "suite:\n  source: {connection: pg, schema: %1$s_old}\n  target: {connection: pg, schema: %1$s_new}\n  structure: true\n  %2$s",
            name, field));
  }
}
