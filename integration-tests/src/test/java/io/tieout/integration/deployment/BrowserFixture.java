package io.tieout.integration.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.lessThan;

import io.restassured.response.ValidatableResponse;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/**
 * One browser on the shared deployment. Each test starts signed in as an operator, and must cause
 * no script error.
 */
abstract class BrowserFixture {
  static final String MARKUP = "<img src=x onerror=alert(1)>";
  private static final Chromium SHARED_BROWSER = new Chromium(Deployment.SHARED.coordinator.url);
  private static String currentToken = "";

  final Deployment deployment = Deployment.SHARED;
  final Chromium browser = SHARED_BROWSER;
  private final Set<String> jobNames = new HashSet<>();

  @BeforeEach
  void signInAsOperator() {
    signIn(Deployment.TOKEN);
  }

  @AfterEach
  void deleteJobsAndCheckErrors() {
    // The editor stores its draft as it is left.
    browser.openPage("/console/sign-in");
    browser.executeScript("localStorage.clear()");
    browser.resizeWindow(Chromium.DESKTOP_WIDTH);
    jobNames.forEach(name -> deployment.createJobsRequest().delete(name));
    assertThat(browser.drainErrors()).isEmpty();
  }

  static void signIn(String token) {
    if (!token.equals(currentToken)) {
      SHARED_BROWSER.openPage("/console/sign-in");
      SHARED_BROWSER.typeText("token", token, Keys.ENTER);
      SHARED_BROWSER.findControl("Sign out");
      currentToken = token;
    }
  }

  static void signOut() {
    currentToken = "";
    SHARED_BROWSER.openPage("/console");
    SHARED_BROWSER.clickControl("Sign out");
    SHARED_BROWSER.awaitText("Sign in");
  }

  /** Stores the job {@code name} until the test ends. {@code section} is the rest of its file. */
  void storeJob(String name, String section) {
    storeJob(name, section, Map.of());
  }

  /** {@code fields} are further fields of the request, such as {@code schedule}. */
  void storeJob(String name, String section, Map<String, Object> fields) {
    Map<String, Object> body = new HashMap<>(fields);
    body.put("job", "name: " + name + "\n" + section);
    deployment.createJobsRequest().body(body).post().then().statusCode(lessThan(300));
    deleteAfterTest(name);
  }

  void deleteAfterTest(String name) {
    jobNames.add(name);
  }

  /** Runs a stored job to its end, and returns the path of the run's page. */
  String runJob(String name) {
    return runJob(name, Map.of());
  }

  String runJob(String name, Map<String, Object> options) {
    String id =
        deployment
            .createJobsRequest()
            .body(options)
            .post(name + "/runs")
            .then()
            .statusCode(201)
            .extract()
            .path("id");
    deployment.awaitRunEnd(id);
    return "/console/runs/" + id;
  }

  ValidatableResponse getJob(String name) {
    return deployment.createJobsRequest().get(name).then();
  }

  /** Fetches the target of a link with the browser's session. */
  String downloadLink(WebElement link) {
    return (String)
        browser.executeScript(
            "return fetch(arguments[0].href).then(response => response.text())", link);
  }

  String getEditorText() {
    browser.findElement(".CodeMirror");
    return browser.getValue("job");
  }

  /** Replaces the editor's text, and leaves the focus at its end. */
  void setEditorText(String text) {
    browser.executeScript(
        "const editor = arguments[0].CodeMirror; editor.setValue(arguments[1]); editor.focus(); editor.execCommand('goDocEnd')",
        browser.findElement(".CodeMirror"),
        text);
  }

  static String buildComparison(String table) {
    return String.format(
        "compare:\n  source: {connection: pg, table: %1$s}\n  target: {connection: pg, table: %1$s_copy}\n  keys: [id]\n",
        table);
  }
}
