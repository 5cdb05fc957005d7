package io.tieout.integration.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.nullValue;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class ConsoleEditorIT extends BrowserFixture {
  private static final String COMPARISON = buildComparison("edited");
  private static final Map<String, Object> SCHEDULE =
      Map.of("schedule", "30 2 29 2 *", "time_zone", "Europe/Berlin");
  private static final String LOAD =
      String.join(
          "\n",
          "name: edited_history",
          "variables: {least: 98}",
          "load:",
          "  source: {connection: pg, table: edited, where: id > :least}",
          "  target: {connection: pg, table: edited_history}",
          "  keys: [id]",
          "");

  @BeforeAll
  static void createTables() {
    Deployment.SHARED.createSmallJob("edited");
  }

  @Test
  void keepsDraftUntilItIsSaved() {
    storeJob("drafted", COMPARISON);
    browser.openPage("/console/editor?job=drafted");
    setEditorText(getEditorText() + "  exclude: [v]\n");
    browser.typeText("schedule", "0 0 29 2 *");

    browser.reloadPage();
    browser.awaitText("This is your unsaved draft", "exclude: [v]");
    browser.clickControl("Runs");
    browser.reopenTab();
    browser.openPage("/console");
    browser.findElement("#drafts a").click();
    browser.awaitText("exclude: [v]");
    assertThat(browser.getValue("schedule")).isEqualTo("0 0 29 2 *");
    browser.assertLayout("editor-draft");

    browser.clickControl("Save");
    browser.awaitText("0 0 29 2 * (UTC)");
    getJob("drafted").body("job", containsString("exclude: [v]"));
    assertThat(browser.executeScript("return localStorage.length")).isEqualTo(0L);
  }

  @Test
  void promptsInsteadOfStoringDraftWithPassword() {
    browser.openPage("/console/editor");
    setEditorText("connections: {pg: 'postgresql://me:secret@db/shop'}");

    assertThat(
            browser.executeScript(
                "return window.dispatchEvent(new Event('beforeunload', {cancelable: true}))"))
        .as("leaves without a prompt")
        .isEqualTo(false);
    assertThat(browser.executeScript("return localStorage.length")).isEqualTo(0L);
    setEditorText("");
  }

  @Test
  void renamesJobWithItsRunsAndCopiesOnlyOnRequest() {
    storeJob("old_name", COMPARISON, SCHEDULE);
    List.of("new_name", "copied").forEach(this::deleteAfterTest);
    runJob("old_name");

    browser.openPage("/console/editor?job=old_name");
    setEditorText("name: new_name\n" + COMPARISON);
    browser.clickControl("Save");
    browser.awaitText("new_name", "1 difference", "-02-29 02:30 Europe/Berlin");
    getJob("old_name").statusCode(404);

    browser.clickControl("Edit");
    setEditorText("name: copied\n" + COMPARISON);
    browser.clickControl("Save as a copy");
    browser.awaitText("copied", "Never run");
    getJob("new_name").body("last_outcome", equalTo("different"));
  }

  @Test
  void showsDifferenceOnConflict() {
    storeJob("contested", COMPARISON);
    browser.openPage("/console/editor?job=contested");
    setEditorText(getEditorText() + "  exclude: [v]\n");
    storeJob("contested", COMPARISON + "  display: [v]\n", SCHEDULE);

    browser.clickControl("Save");
    browser.awaitText(
        "contested was saved by token",
        "-  display: [v]",
        "+  exclude: [v]",
        "-# Schedule: 30 2 29 2 *");
    getJob("contested").body("job", containsString("display"));
    browser.assertLayout("editor-conflict");

    browser.clickControl("Replace the stored job with mine");
    browser.awaitText("On request");
    getJob("contested").body("job", containsString("exclude"));
  }

  @Test
  void pausesAndUnschedulesJobWhoseTableIsMissing() {
    storeJob("tableless", buildComparison("no_such_table"), SCHEDULE);
    browser.openPage("/console/jobs/tableless");

    browser.clickControl("Pause");
    browser.awaitText("Paused");
    getJob("tableless").body("paused", equalTo(true));

    browser.clickControl("Edit");
    browser.typeText("schedule", "");
    browser.clickControl("Save");
    browser.awaitText("On request");
    getJob("tableless").body("schedule", nullValue());
  }

  @Test
  void checkRefusesWhatSaveRefuses() {
    storeJob("taken", COMPARISON);
    browser.openPage("/console/editor");

    setEditorText("name: taken\n" + COMPARISON);
    browser.clickControl("Check and preview");
    browser.awaitText("Another job is called taken");

    setEditorText("name: available\n" + COMPARISON);
    browser.typeText("schedule", "0 0 31 2 *", Keys.ENTER);
    browser.awaitText("matches no future time");
    browser.typeText("schedule", "0 25 * * *", Keys.ENTER);
    browser.awaitText("hour must be from 0 to 23");
    assertThat(browser.getTexts("#answer code")).containsExactly("25");
  }

  @Test
  void keepsFocusInTimelineFieldAfterError() {
    browser.openPage("/console/editor");
    setEditorText(LOAD);
    browser.clickControl("Check and preview");

    browser.typeText("key.0", "12", Keys.ENTER);
    browser.awaitText("Line 5", "has no history");
    browser.pressKeys(Keys.BACK_SPACE);

    assertThat(browser.getValue("key.0")).isEqualTo("1");
    assertThat(getEditorText()).isEqualTo(LOAD);
    browser.assertLayout("editor-checked");
  }

  @Test
  void previewsCurrentTextAndVariables() {
    browser.openPage("/console/editor");
    setEditorText(LOAD);
    browser.clickControl("Check and preview");
    browser.awaitText("The job is valid");

    setEditorText(
        LOAD.replace(
            "id > :least", "id = :least, steps: [{name: doubled, columns: {id: id, w: v * 2}}]"));
    browser.findElement("#editor summary").click();
    browser.typeText("more", "least=21");
    browser.awaitText("edited since it was checked");
    browser.findElement(".node.source").click();

    browser.awaitAssertion(
        () -> assertThat(browser.getTexts("#preview td")).containsExactly("21", "42"));
    browser.findElement(".node.step").click();
    browser.awaitAssertion(
        () -> assertThat(browser.getTexts("#preview td")).containsExactly("21", "84"));
  }

  @Test
  void scrollsToLineOfError() {
    browser.openPage("/console/editor");
    setEditorText(
        "name: long_job\n" + COMPARISON + "\n".repeat(54) + "  exclud: [v]" + "\n".repeat(60));

    browser.clickControl("Check and preview");

    browser.awaitText("Line 60");
    assertThat(browser.getTexts(".error-line .CodeMirror-linenumber")).containsExactly("60");
    assertThat(browser.isInView(".error-line")).isTrue();
    browser.assertLayout("editor-error");
  }

  @Test
  void completesFieldsAndValuesFromSchema() {
    browser.openPage("/console/editor");

    assertCompletion("name: a\ncompare:\n  source:\n    table: t\n  ", "dri", "drill_down: ");
    assertCompletion(
        "suite:\n  tables:\n    orders: {keys: [a, b], rules: {name: {trim: true, ",
        "ig",
        "ignore_case: ");
    assertCompletion("load:\n  source:\n    join:\n      - table: b\n        type: ", "l", "left");
    assertCompletion("load:\n  target: {table: t, connection: ", "ma", "maria");

    browser.pressKeys(Keys.ESCAPE, Keys.TAB);
    assertThat(browser.executeScript("return document.activeElement.name")).isEqualTo("schedule");
  }

  private void assertCompletion(String text, String typed, String expected) {
    setEditorText(text);
    browser.pressKeys(typed);
    browser.awaitAssertion(
        () ->
            assertThat(browser.getTexts(".CodeMirror-hint"))
                .singleElement()
                .asString()
                .startsWith(expected.replace(": ", "")));
    browser.pressKeys(Keys.ENTER);
    assertThat(getEditorText()).isEqualTo(text + expected);
  }
}
