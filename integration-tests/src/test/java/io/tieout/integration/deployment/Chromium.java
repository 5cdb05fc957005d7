package io.tieout.integration.deployment;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.restassured.RestAssured;
import io.restassured.response.Response;
import io.tieout.testbed.TestHost;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.RemoteWebDriver;

/** A headless browser on one site. Element lookups retry until a timeout. */
final class Chromium {
  static final int DESKTOP_WIDTH = 1200;
  static final int PHONE_WIDTH = 390;
  private static final int HEIGHT = 800;

  /**
   * With {@code -Dconsole.screenshots}, each page whose layout is checked is saved in {@code
   * target/console}.
   */
  private static final boolean SAVES_SCREENSHOTS = Boolean.getBoolean("console.screenshots");

  private final ChromeDriverService service;
  private final RemoteWebDriver driver;
  private final String site;

  /** The browser runs until the JVM exits. */
  Chromium(String site) {
    this.site = site;
    ChromeOptions options =
        new ChromeOptions().setBinary(TestHost.findProgram("chromium", "/usr/bin", "chromium"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-dev-shm-usage",
        "--user-data-dir=" + TestHost.createDirectory("chromium"));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    File program = new File(TestHost.findProgram("chromedriver", "/usr/bin", "chromium-driver"));
    service = new ChromeDriverService.Builder().usingDriverExecutable(program).build();
    try {
      service.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    options.setCapability("goog:loggingPrefs", Map.of("browser", "SEVERE"));
    // ChromeDriver would also open a DevTools connection, which later browsers refuse.
    driver = new RemoteWebDriver(service.getUrl(), options);
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    resizeWindow(DESKTOP_WIDTH);
  }

  void openPage(String path) {
    driver.get(site + path);
  }

  void navigateBack() {
    driver.navigate().back();
  }

  void reloadPage() {
    driver.navigate().refresh();
  }

  /** Replaces the tab with a new one. */
  void reopenTab() {
    String oldTab = driver.getWindowHandle();
    String newTab = driver.switchTo().newWindow(WindowType.TAB).getWindowHandle();
    driver.switchTo().window(oldTab).close();
    driver.switchTo().window(newTab);
    resizeWindow(DESKTOP_WIDTH);
  }

  /** Clicks a button or link, once the page has stopped replacing it. */
  void clickControl(String text) {
    awaitAssertion(() -> findControl(text).click());
  }

  /** Sends {@code keys} to the element that has the focus. */
  void pressKeys(CharSequence... keys) {
    driver.switchTo().activeElement().sendKeys(keys);
  }

  String getValue(String name) {
    return findElement("[name='" + name + "']").getDomProperty("value");
  }

  void selectOption(String name, String value) {
    findElement("[name='" + name + "'] [value='" + value + "']").click();
  }

  Object executeScript(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  /**
   * Whether the centre of the first element that matches {@code selector} is in the viewport, and
   * not covered.
   */
  boolean isInView(String selector) {
    return (Boolean)
        executeScript(
            "const box = arguments[0].getBoundingClientRect(); return arguments[0].contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))",
            findElement(selector));
  }

  /** Makes each request whose URL matches one of the wildcard {@code patterns} fail. */
  void blockRequests(String... patterns) {
    executeDevToolsCommand("Network.enable", Map.of());
    executeDevToolsCommand("Network.setBlockedURLs", Map.of("urls", List.of(patterns)));
  }

  /**
   * The script errors and policy violations since the last call. A response with an error status is
   * neither.
   */
  List<String> drainErrors() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(LogEntry::getMessage)
        .filter(
            message ->
                !message.contains("Failed to load resource")
                    && !message.matches("(?s).*htmx\\.js.*(Response Status|htmx:).*"))
        .collect(toList());
  }

  WebElement findElement(String selector) {
    return findFirst(By.cssSelector(selector));
  }

  /** The button or link with this text. */
  WebElement findControl(String text) {
    return findFirst(
        By.xpath(
            "//*[self::a or self::button or self::summary][not(ancestor::dialog[not(@open)])][normalize-space() = '"
                + text
                + "']"));
  }

  /** Replaces the value of an input field. */
  void typeText(String name, CharSequence... keys) {
    WebElement field = findElement("[name='" + name + "']");
    field.clear();
    field.sendKeys(keys);
  }

  List<String> getTexts(String selector) {
    return driver.findElements(By.cssSelector(selector)).stream()
        .map(WebElement::getText)
        .collect(toList());
  }

  void awaitText(String... texts) {
    awaitAssertion(
        () -> assertThat(driver.findElement(By.tagName("main")).getText()).contains(texts));
  }

  void awaitAssertion(Runnable assertion) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(30))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(assertion::run);
  }

  /** Checks that the page fits a phone and a desktop, and has no element that came from a cell. */
  void assertLayout(String name) {
    for (int width : List.of(PHONE_WIDTH, DESKTOP_WIDTH)) {
      resizeWindow(width);
      if (SAVES_SCREENSHOTS) {
        saveScreenshot(name + "-" + width, width);
      }
      assertThat(
              executeScript(
                  "const page = document.documentElement; return page.scrollWidth <= page.clientWidth"))
          .as("%s fits a width of %s", name, width)
          .isEqualTo(true);
    }
    assertThat(driver.findElements(By.cssSelector("main img, main script")))
        .as("markup from cells")
        .isEmpty();
  }

  /** Accepts the confirmation dialog. */
  void acceptDialog() {
    awaitAssertion(() -> driver.switchTo().alert().accept());
  }

  /** A headless window cannot be as narrow as a phone, so the viewport is emulated. */
  void resizeWindow(int width) {
    executeDevToolsCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", HEIGHT, "deviceScaleFactor", 1, "mobile", false));
  }

  private void saveScreenshot(String name, int width) {
    Map<String, Object> clip =
        Map.of(
            "x",
            0,
            "y",
            0,
            "scale",
            1,
            "width",
            width,
            "height",
            executeScript("return document.documentElement.scrollHeight"));
    String image =
        executeDevToolsCommand(
                "Page.captureScreenshot", Map.of("captureBeyondViewport", true, "clip", clip))
            .path("value.data");
    try {
      Files.write(
          Files.createDirectories(Path.of("target", "console")).resolve(name + ".png"),
          Base64.getDecoder().decode(image));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Response executeDevToolsCommand(String command, Map<String, Object> parameters) {
    return RestAssured.given()
        .contentType("application/json")
        .body(Map.of("cmd", command, "params", parameters))
        .post(service.getUrl() + "/session/" + driver.getSessionId() + "/goog/cdp/execute")
        .then()
        .statusCode(200)
        .extract()
        .response();
  }

  private void stop() {
    try {
      driver.quit();
    } finally {
      service.stop();
    }
  }

  private WebElement findFirst(By by) {
    awaitAssertion(() -> assertThat(driver.findElements(by)).as("%s", by).isNotEmpty());
    return driver.findElement(by);
  }
}
