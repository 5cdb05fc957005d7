package io.tieout.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Behaviour that requires a separate JVM. */
@Tag("server")
class MainTest {
  private static final TestDatabase DATABASE = PostgresServer.getShared().createDatabase();

  @TempDir Path directory;

  /** Runs Main, and a thread that throws once the uncaught exception handler is set. */
  static final class MainWithFailingThread {
    public static void main(String[] arguments) {
      new Thread(
              () -> {
                while (Thread.getDefaultUncaughtExceptionHandler() == null) {
                  Thread.onSpinWait();
                }
                throw new IllegalStateException("lost " + arguments[1]);
              })
          .start();
      Main.main(arguments);
    }
  }

  @BeforeAll
  static void createTables() {
    DATABASE.execute(
        "create table empty (id int primary key, v text)",
        "create table city (like empty including all); insert into city values (1, 'Tromsø')",
        "create view huge as select 1 as id, repeat('x', 60000000) as v",
        "create view wide as select id, repeat('x', 200000) as v from generate_series(1, 400) id",
        "create view slow as select 1 as id, pg_sleep(60)::text as v");
  }

  @Test
  void writesUtf8InAnyLocale() throws Exception {
    assertThat(runDiff(Main.class, "city")).isEqualTo(1);
    assertThat(read("out")).contains("Tromsø");
    assertThat(read("err")).isEmpty();
  }

  @Test
  void exitsWithFailureOnOutOfMemory() throws Exception {
    assertThat(runDiff(Main.class, "huge")).isEqualTo(2);
    assertThat(read("err")).containsIgnoringCase("out of memory").doesNotContain("\tat ");
    assertThat(read("out")).isEmpty();
  }

  @Test
  void exitsOnUncaughtExceptionInAnyThread() throws Exception {
    assertThat(runDiff(MainWithFailingThread.class, "slow")).isEqualTo(2);
    assertThat(read("err"))
        .contains("Internal error", "lost")
        .doesNotContain("\tat ", TestDatabase.PASSWORD);
  }

  @Test
  void printsWorkerStackTraceWhenEnabled() throws Exception {
    assertThat(runDiff(Main.class, "huge", Map.of("TIEOUT_STACK_TRACE", "1"))).isEqualTo(2);
    assertThat(read("err"))
        .contains("\tat io.tieout.extractor.")
        .doesNotContain(TestDatabase.PASSWORD);
  }

  @Test
  void writesHtmlReportLargerThanHeap() throws Exception {
    assertThat(runDiff(Main.class, "wide", Map.of(), "--format", "html"))
        .as(read("err"))
        .isEqualTo(1);
    assertThat(read("out").lines().filter(line -> line.startsWith("<tr><th scope="))).hasSize(400);
  }

  private int runDiff(Class<?> main, String table) throws IOException, InterruptedException {
    return runDiff(main, table, Map.of());
  }

  private int runDiff(
      Class<?> main, String table, Map<String, String> environment, String... options)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx48m",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(
        List.of("diff", DATABASE.getUrl(), table, DATABASE.getUrl(), "empty", "-k", "id"));
    command.addAll(List.of(options));
    ProcessBuilder process =
        new ProcessBuilder(command)
            .redirectOutput(directory.resolve("out").toFile())
            .redirectError(directory.resolve("err").toFile());
    process.environment().clear();
    process.environment().putAll(environment);
    return process.start().waitFor();
  }

  private String read(String stream) throws IOException {
    return Files.readString(directory.resolve(stream), UTF_8);
  }
}
