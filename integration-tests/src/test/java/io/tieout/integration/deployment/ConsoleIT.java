package io.tieout.integration.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;

import io.restassured.specification.RequestSpecification;
import io.tieout.integration.command.Invocation;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

class ConsoleIT extends BrowserFixture {
  /** Shop 1 of EU, which is listed first because only its total amount differs. */
  private static final String FIRST_SHOP = ".tree > details:first-child > details:nth-of-type(1)";

  private static final String COMPARE =
      String.join(
          "\n",
          "name: web_orders",
          "variables: {least: 0}",
          "compare:",
          "  source: {connection: pg, table: web_orders, where: id > :least}",
          "  target: {connection: pg, table: web_copy}",
          "  keys: [region, shop, id]",
          "  drill_down: [region, shop]");
  private static final String LOAD =
      String.join(
          "\n",
          "name: web_history",
          "load:",
          "  source: {connection: pg, table: web_people, steps: [{name: named, where: name is not null}]}",
          "  target: {connection: pg, table: web_history}",
          "  keys: [id]");

  @Test
  void operatorCreatesJobAndViewsDifferencesAndHistory() throws Exception {
    deployment.pg.execute(
        "create table web_orders as select case when id % 2 = 0 then 'EU' else 'US' end region, id % 3 shop, id, id * 1.25 amount, 'open' status, 'n' || id note from generate_series(1, 600) id",
        "create table web_copy as table web_orders",
        "update web_copy set status = 'OPEN' where region = 'EU' and id > 360",
        "update web_copy set note = '" + MARKUP + "' where id = 2",
        "update web_copy set note = 'n4 ', amount = 9 where id = 4",
        "create table web_people as select 1 id, text 'Ada' as name");
    signInThroughProvider();
    createJob();
    cancelRun();
    viewRun();
    viewNewDifferences();
    viewKeyHistory();
    viewFailure();
    browser.openPage("/console/runs/none");
    browser.awaitText("There is no run none.");
    browser.assertLayout("not-found");
    for (String job : List.of("web_orders", "web_history")) {
      browser.openPage("/console/jobs/" + job);
      browser.clickControl("Delete");
      browser.acceptDialog();
      browser.findControl("New job");
      getJob(job).statusCode(404);
    }
  }

  private void signInThroughProvider() {
    signOut();
    deployment.keycloak.ensureStarted();
    browser.openPage("/");
    browser.typeText("username", "operator");
    browser.typeText("password", KeycloakServer.PASSWORD, Keys.ENTER);
    browser.findControl("New job");
    browser.clickControl("Sign out");
    browser.findControl("Sign in with your organisation");
    browser.typeText("token", "wrong", Keys.ENTER);
    browser.awaitText("The token is invalid");
    browser.assertLayout("sign-in");
    browser.typeText("token", Deployment.TOKEN, Keys.ENTER);
    browser.findControl("New job").sendKeys(Keys.ENTER);
  }

  private void createJob() {
    browser.clickControl("Paste a job file");
    setEditorText(COMPARE.replace("web_copy", "web_cpy"));
    browser.clickControl("Save");
    browser.awaitText("Line 5", "Did you mean web_copy?");
    deployment.createJobsRequest().get("web_orders").then().statusCode(404);
    setEditorText(COMPARE);
    browser.clickControl("Check and preview");
    browser.awaitText("The job is valid", "Keys: region, shop, id", "n1");
    browser.clickControl("Save");
    browser.awaitText("Never run");
  }

  private void cancelRun() throws Exception {
    try (Connection unused = deployment.lockTable("web_orders")) {
      browser.clickControl("Compare");
      browser.awaitText("Under way", "planning partitions");
      browser.assertLayout("running");
      browser.clickControl("Cancel the run");
      browser.awaitText("The run was cancelled");
    }
  }

  private void viewRun() {
    browser.clickControl("web_orders");
    browser.typeText("var.least", "1", Keys.ENTER);
    browser.awaitText(
        "DIFFERENT: 123 differences.", "only the letter case differs", "1 to 100 of 123");
    browser.findElement("summary.group").sendKeys(Keys.ENTER);
    browser.assertLayout("run");
    expandGroup();
    browser.clickControl("Next");
    browser.awaitText("101 to 123 of 123");
    browser.clickControl("note");
    browser.awaitText("of 2 matching");
    assertThat(browser.getTexts("mark")).contains(MARKUP, "\"n4 \"");
    browser.findElement("summary.group").click();
    browser.findElement(FIRST_SHOP + " summary").click();
    browser.awaitText("These are the first 10");
    browser.findElement(FIRST_SHOP + " a").click();
    browser.awaitText("Only where region = EU, shop = 1.", "of 41 matching");
    browser.typeText("key", "4", Keys.ENTER);
    browser.awaitText("of 1 matching");
    browser.typeText("key", MARKUP, Keys.ENTER);
    browser.awaitText("No difference matches");
  }

  private void expandGroup() {
    assertThat(browser.getTexts(".tree table")).isEmpty();
    browser.findElement(FIRST_SHOP + " summary").sendKeys(Keys.ENTER);
    browser.awaitText("These are the first 10", "All rows of this group");
    assertThat(browser.getTexts(".tree table")).hasSize(1);
    assertThat(browser.getTexts(FIRST_SHOP + " tbody tr"))
        .hasSize(10)
        .allMatch(row -> row.matches("(?s)different\\s+EU\\s+1\\s.*"));
    browser.assertLayout("group");
  }

  private void viewNewDifferences() {
    deployment.pg.execute("delete from web_copy where id = 7");
    // A difference is new relative to the previous run that had the same variables.
    deployment
        .createJobsRequest()
        .body(Map.of("id", "web-2", "variables", Map.of("least", "1")))
        .post("web_orders/runs");
    deployment.awaitRunEnd("web-2");
    browser.openPage("/console/runs/web-2?new=on");
    browser.awaitText("1 new difference since", "of 1 matching");
    assertThat(browser.getTexts(".rows .key")).containsExactly("US", "1", "7");
    assertThat(browser.getTexts(".badge.new")).hasSize(1);
  }

  private void viewKeyHistory() {
    deployment
        .createJobsRequest()
        .body(Map.of("job", LOAD, "schedule", "30 2 29 2 *"))
        .post()
        .then()
        .statusCode(201);
    browser.openPage("/console/editor?job=web_history");
    browser.clickControl("Save");
    browser.awaitText("30 2 29 2 * (UTC)", "Never run");
    browser.clickControl("Dry run");
    browser.awaitText("DRY RUN: 1 change", "Ada");
    for (int run = 0; run < 2; run++) {
      browser.openPage("/console/jobs/web_history");
      browser.clickControl("Load");
      browser.awaitText("LOADED: 1 change");
      deployment.pg.execute("update web_people set name = '" + MARKUP + "'");
    }
    browser.findElement(".node.comparison").click();
    browser.awaitText("First query on the target");
    browser.findElement(".node.target").click();
    browser.awaitText("valid_from");
    browser.findElement(".node.step").sendKeys(Keys.ENTER);
    browser.awaitText("name is not null)", MARKUP);
    browser.typeText("key.0", "1", Keys.ENTER);
    browser.awaitText("Ada", "until", "current");
    assertThat(browser.getTexts(".timeline mark")).containsExactly(MARKUP);
    browser.assertLayout("load");
  }

  private void viewFailure() {
    String quoted = "'\">" + MARKUP + "'";
    deployment.submitRun("web-failed", JobTexts.buildComparison("pg", quoted, "pg", "web_copy"));
    deployment.awaitRunEnd("web-failed");
    browser.openPage("/console/runs/web-failed");
    browser.awaitText("The run failed", "Line 3", "Cannot read \">" + MARKUP);
    browser.assertLayout("failed");
  }

  @Test
  void consoleEnforcesRolesAndSameOrigin() {
    deployment
        .coordinator
        .createRequest()
        .get("/console/runs")
        .then()
        .statusCode(401)
        .body(containsString("Sign in"));
    createSignedInRequest(Deployment.READ_TOKEN)
        .get("/console/runs")
        .then()
        .statusCode(200)
        .header("Content-Security-Policy", containsString("script-src 'self'"));
    deployment.submitRun("web-viewed", deployment.createSmallJob("web_viewed"));
    createSignedInRequest(Deployment.READ_TOKEN)
        .get("/console/runs/web-viewed")
        .then()
        .statusCode(200)
        .body(containsString("An operator can preview"));
    deployment.awaitRunEnd("web-viewed");
    createSignedInRequest(Deployment.READ_TOKEN)
        .get("/console/runs")
        .then()
        .body(containsString("different</span> 1 difference<"));
    createSignedInRequest(Deployment.TOKEN).get("/api/runs").then().statusCode(401);
    for (String path :
        List.of(
            "/console/editor/save",
            "/console/preview",
            "/console/runs/any/cancel",
            "/console/runs/any/accept",
            "/console/runs/any/repairs",
            "/console/connections/pg/tables")) {
      createSignedInRequest(Deployment.READ_TOKEN)
          .header("HX-Request", "true")
          .post(path)
          .then()
          .statusCode(403)
          .body(containsString("operator"));
      createSignedInRequest(Deployment.TOKEN).post(path).then().statusCode(403);
      createSignedInRequest(Deployment.TOKEN)
          .header("HX-Request", "true")
          .header("Sec-Fetch-Site", "same-site")
          .post(path)
          .then()
          .statusCode(403);
    }
  }

  @Test
  void aServersRunHasTheSameReportsOnTheCommandLineAndInTheConsole() {
    deployment.submitRun("web-reports", deployment.createSmallJob("web_reports"));
    Map<String, String> environment =
        Map.of("TIEOUT_TOKEN", Deployment.TOKEN, "TIEOUT_SERVER", deployment.coordinator.url);
    for (String format : List.of("html", "csv", "jsonl", "junit", "sql")) {
      String printed =
          Invocation.runTieout(environment, "runs", "show", "web-reports", "--format", format)
              .assertExitStatus(1)
              .out;
      byte[] served =
          createSignedInRequest(Deployment.READ_TOKEN)
              .get("/console/runs/web-reports/report/" + format.replace("junit", "xml"))
              .then()
              .statusCode(200)
              .header("Content-Disposition", containsString("attachment"))
              .extract()
              .asByteArray();

      assertThat(new String(served, UTF_8))
          .isEqualTo(printed)
          .contains(format.equals("sql") ? "set \"v\" = 14 where" : "14");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"html", "junit", "sql"})
  void serverReportEqualsLocalReportExceptForTime(String format) {
    String job = JobTexts.writeJobFile(deployment.createSmallJob("web_" + format));
    Invocation local = Invocation.runTieout(deployment.connections, "run", job, "--format", format);
    Invocation remote =
        Invocation.runTieout(
            Map.of("TIEOUT_TOKEN", Deployment.TOKEN),
            "run",
            job,
            "--format",
            format,
            "--server",
            deployment.coordinator.url);

    String time = "\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}";
    assertThat(remote.assertExitStatus(1).out.replaceAll(time, ""))
        .isEqualTo(local.assertExitStatus(1).out.replaceAll(time, ""))
        .contains("14");
  }

  @Test
  void aLogsTimelineHasEachChangeInOrder() {
    String job =
        JobTexts.buildLoad("pg", "web_logged", "pg", "web_log")
            .replace("web_log}", "web_log, writer: insert, max_deletes: 1}");
    for (String change :
        List.of(
            "create table web_logged as select 1 id, text 'London' city",
            "update web_logged set city = 'Paris'",
            "delete from web_logged")) {
      deployment.pg.execute(change);
      Invocation.runTieout(deployment.connections, "run", JobTexts.writeJobFile(job))
          .assertExitStatus(0);
    }

    String timeline =
        createSignedInRequest(Deployment.TOKEN)
            .header("HX-Request", "true")
            .formParams("job", job, "key.0", "1")
            .post("/console/history")
            .asString();

    assertThat(timeline)
        .containsSubsequence(
            "inserted", "London", "before an update", "London", "updated", "<mark>Paris", "deleted")
        .containsOnlyOnce("<mark>")
        .doesNotContain("current", "change_time");
  }

  @Test
  void groupListsRowsRegardlessOfKeyRepresentation() {
    deployment.pg.execute(
        "create table web_codes as select * from (values ('007', 11), ('7', 12), ('8', 13)) v (shop, id)",
        "create table web_numbers as select 7 shop, 14 id");
    deployment.submitRun(
        "web-spelt",
        "{name: spelt, compare: {source: {connection: pg, table: web_codes}, target: {connection: pg, table: web_numbers}, keys: [shop, id], drill_down: [shop]}}");
    deployment.awaitRunEnd("web-spelt");
    String run = "/console/runs/web-spelt";

    assertThat(createSignedInRequest(Deployment.TOKEN).get(run).asString())
        .contains("group?in.shop=7")
        .doesNotContain("in.shop=007");
    assertThat(createSignedInRequest(Deployment.TOKEN).get(run + "/group?in.shop=7").asString())
        .contains(">007<", ">11<", ">12<", ">14<")
        .doesNotContain(">13<");
    assertThat(createSignedInRequest(Deployment.TOKEN).get(run + "?key=007").asString())
        .contains("of 1 matching");
  }

  private RequestSpecification createSignedInRequest(String token) {
    String cookie =
        deployment
            .coordinator
            .createRequest()
            .header("HX-Request", "true")
            .formParam("token", token)
            .post("/console/sign-in")
            .then()
            .statusCode(204)
            .header("Set-Cookie", containsString("HttpOnly; SameSite=Lax"))
            .extract()
            .cookie("tieout_token");
    return deployment.coordinator.createRequest().cookie("tieout_token", cookie);
  }
}
