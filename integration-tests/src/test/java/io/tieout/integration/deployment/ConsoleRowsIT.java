package io.tieout.integration.deployment;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Rectangle;

class ConsoleRowsIT extends BrowserFixture {
  private static final String PAGED_RUN = "/console/runs/paged-rows";
  private static final String FIRST_GROUP = ".tree > details:first-child";

  @BeforeAll
  static void runComparison() {
    Deployment.SHARED.pg.execute(
        "create table paged as select id % 2 shop, id, (id + 0.5)::numeric(9, 2) amount, text 'a' note from generate_series(1, 500) id",
        "create table paged_copy as select shop, id, amount, text 'b' note from paged where shop = 0");
    Deployment.SHARED.submitRun(
        "paged-rows",
        "name: paged\n"
            + buildComparison("paged").replace("[id]", "[shop, id]\n  drill_down: [shop]"));
    Deployment.SHARED.awaitRunEnd("paged-rows");
  }

  @Test
  void pagesThroughFilteredRows() {
    browser.openPage(PAGED_RUN);
    browser.selectOption("flag", "U");
    browser.clickControl("Filter");
    browser.awaitText("1 to 100 of 250 matching, of 500 in the run");

    browser.clickControl("Last");
    browser.awaitText("201 to 250 of 250 matching");
    browser.clickControl("Previous");
    browser.awaitText("101 to 200 of 250 matching");
    assertThat(browser.getValue("from")).isEqualTo("101");
    assertThat(browser.findElement("#rows tbody").getText()).doesNotContain("source only");
    browser.assertLayout("rows");

    browser.typeText("from", Keys.ENTER);
    browser.awaitText("1 to 100 of 250 matching");
  }

  @Test
  void downloadsFilteredRowsAndLabelsFullReports() {
    browser.openPage(PAGED_RUN + "?key=42");

    assertThat(browser.isInView("#rows tbody tr")).as("a shared link scrolls to the rows").isTrue();
    assertThat(browser.getTexts("#rows td.number")).containsExactly("42.50", "42.50");
    assertThat(downloadLink(browser.findElement(".pager a[href*=csv]")).lines())
        .containsExactly(
            "op,side,changed,shop,id,amount,note",
            "U,source,note,0,42,42.5,a",
            "U,target,note,0,42,42.5,b");
    browser.clickControl("Download all");
    assertThat(downloadLink(browser.findElement(".menu a[href$=csv]")).lines()).hasSize(751);
    assertThat(downloadLink(browser.findControl("SQL fix"))).contains("insert into");
    browser.assertLayout("download-menu");
  }

  @Test
  void retriesGroupAndReopensItAfterBack() {
    browser.openPage(PAGED_RUN);
    browser.blockRequests("*/group?*");
    try {
      browser.findElement(FIRST_GROUP + " summary").click();
      browser.awaitText("The server cannot be reached");
    } finally {
      browser.blockRequests();
    }
    browser.clickControl("Retry");
    browser.awaitText("These are the first 10 of 250");

    browser.findElement(FIRST_GROUP + " .opened > p a").click();
    browser.awaitText("Only where shop");
    browser.navigateBack();
    browser.awaitText("These are the first 10 of 250");
  }

  @Test
  void matchesKeysAsShown() {
    deployment.pg.execute(
        "create table shown (code text, rate numeric(5, 2))",
        "create table shown_copy as table shown",
        "insert into shown values ('1005 ', 1), ('', 2), (null, 3), ('NULL', 4), ('x', 10.5)");
    storeJob("shown", buildComparison("shown").replace("[id]", "[code, rate]"));
    browser.openPage(runJob("shown"));

    Map.of("1005 ", "\"1005 \"", "10.50", "10.50", "\"\"", "\"\"", "NULL", "3.00")
        .forEach(
            (search, expectedCell) -> {
              browser.typeText("key", search, Keys.ENTER);
              browser.awaitAssertion(
                  () ->
                      assertThat(browser.getTexts(".rows .key")).hasSize(2).contains(expectedCell));
            });
  }

  @Test
  void keepsKeyHeaderAndChangesInViewInWideTable() {
    String columns =
        IntStream.rangeClosed(1, 40)
            .mapToObj(index -> "text 'value " + index + "' column_" + index)
            .collect(joining(", "));
    deployment.pg.execute(
        "create table wide as select id, " + columns + " from generate_series(1, 40) id",
        "create table wide_copy as table wide",
        "update wide_copy set column_39 = repeat('long text ', 18) || id where id > 1",
        "update wide_copy set column_20 = 'other' where id = 1");
    storeJob("wide", buildComparison("wide"));
    browser.openPage(runJob("wide") + "#rows");

    assertThat(browser.getTexts("#rows th[colspan]"))
        .startsWith("column_39", "column_20", "column_1");
    assertThat(browser.isInView("#rows td.long mark")).isTrue();
    browser.assertLayout("wide-rows");
    browser.executeScript(
        "arguments[0].scrollTo(3000, 99999); arguments[0].scrollIntoView()",
        browser.findElement("#rows .scroll"));
    assertThat(browser.isInView("#rows thead .keys")).isTrue();
    assertThat(browser.isInView("#rows tbody tr:last-child .key")).isTrue();

    browser.resizeWindow(Chromium.PHONE_WIDTH);
    browser.executeScript(
        "arguments[0].scrollTo(0, 0); arguments[0].scrollIntoView()",
        browser.findElement("#rows .scroll"));
    Rectangle source = browser.findElement("#rows .source.changed").getRect();
    Rectangle target = browser.findElement("#rows .target.changed").getRect();
    assertThat(target.x).isEqualTo(source.x);
    assertThat(target.y).isGreaterThan(source.y);
    assertThat(browser.isInView("#rows .target.changed")).isTrue();
  }

  @Test
  void omitsSqlFixThatWouldBeRefused() {
    deployment.pg.execute(
        "create table unfixable as select 1 id, 1.25 v",
        "create table unfixable_copy as select 1 id, 2 v");
    storeJob("unfixable", buildComparison("unfixable"));
    browser.openPage(runJob("unfixable"));

    browser.clickControl("Download all");

    browser.awaitText("Cannot write SQL statements");
    assertThat(browser.getTexts(".menu a")).contains("CSV").doesNotContain("SQL fix");
  }
}
