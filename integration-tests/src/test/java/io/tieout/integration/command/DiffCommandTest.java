package io.tieout.integration.command;

import static io.tieout.integration.command.Invocation.runTieout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.cli.command.TieoutCommand;
import io.tieout.cli.console.Console;
import io.tieout.testbed.MariaDbServer;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import io.tieout.testbed.TestHost;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DiffCommandTest {
  private static final TestDatabase POSTGRES = PostgresServer.getShared().createDatabase();
  private static final TestDatabase MARIADB = MariaDbServer.getShared().createDatabase();

  @BeforeAll
  static void createTables() {
    String table = "create table t (id int primary key, amount decimal(9, 2), note varchar(9))";
    POSTGRES.execute(
        table, "insert into t values (1, 5, 'a'), (2, 10.5, 'b'), (3, 1, 'Å'), (5, 7, 'e')");
    MARIADB.execute(
        table, "insert into t values (1, 5, 'a'), (2, 9, 'b'), (4, 2, 'd'), (5, 7, 'E')");
  }

  @Test
  void printsATableByDefault() {
    assertThat(runDiff().assertExitStatus(1).out)
        .contains("*  10.50", "*   9.00", "source only", "Å", "DIFFERENT: 4 differences.");
    assertThat(runDiff("-w", "id = 1").assertExitStatus(0).out)
        .endsWith("IDENTICAL: 1 row compared, no differences.\n");
  }

  @Test
  void printsJsonLines() {
    Invocation diff = runDiff("--format", "jsonl", "--limit", "1").assertExitStatus(1);
    assertThat(diff.getDifferences()).containsExactlyInAnyOrder("U 2", "I 3", "D 4", "U 5");
    assertThat(diff.parseSummary().counts.identical).isEqualTo(1);
    assertThat(diff.err).isEmpty();
  }

  @Test
  void choosesKeysAndColumns() {
    assertThat(runDiff("--format", "jsonl", "-x", "note").getDifferences())
        .containsExactlyInAnyOrder("U 2", "I 3", "D 4");
    assertThat(runDiff("--format", "jsonl", "-c", "note").getDifferences())
        .containsExactlyInAnyOrder("U 5", "I 3", "D 4");
    assertThat(
            runDiff("--format", "jsonl", "-k", "note", "-k", "id", "-w", "id = 5").getDifferences())
        .containsExactlyInAnyOrder("I e 5", "D E 5");
  }

  @Test
  void reportsAMissingTableOrColumn() {
    runTieout("diff", POSTGRES.getUrl(), "t", MARIADB.getUrl(), "nowhere")
        .assertRejected("nowhere");
    runDiff("-k", "amont").assertRejected("`amont`", "`amount`");
    runDiff("-w", "colour = 1").assertRejected("colour");
  }

  @Test
  void reportsTheUserOfAWrongPassword() {
    for (TestDatabase database : new TestDatabase[] {POSTGRES, MARIADB}) {
      String wrong = database.getUrl().replace(TestDatabase.PASSWORD, TestDatabase.PASSWORD + "x");
      String user = database.getUrl().replaceFirst(".*://(.*?):.*", "$1");
      runTieout("diff", POSTGRES.getUrl(), "t", wrong, "t").assertRejected("target", user);
    }
  }

  @Test
  void reportsUnreachableDatabase() {
    String address = TestHost.LOOPBACK + ":" + TestHost.findFreePort();
    runTieout(
            "diff",
            "postgresql://app:" + TestDatabase.PASSWORD + "@" + address + "/db",
            "t",
            MARIADB.getUrl(),
            "t")
        .assertRejected(address);
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "jsonl"})
  void failsOnOutputWriteError(String format) {
    OutputStream fullDisk =
        new OutputStream() {
          @Override
          public void write(int oneByte) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console = new Console(fullDisk, err, Map.of(), OptionalInt::empty, OptionalInt::empty);

    assertThat(TieoutCommand.execute(console, buildArguments("--format", format))).isEqualTo(2);
    assertThat(err.toString(UTF_8))
        .isEqualTo("tieout: Cannot write to standard output: No space left on device.\n");
  }

  private static Invocation runDiff(String... options) {
    return runTieout(buildArguments(options));
  }

  private static String[] buildArguments(String... options) {
    return Stream.concat(
            Stream.of("diff", POSTGRES.getUrl(), "t", MARIADB.getUrl(), "t"), Stream.of(options))
        .toArray(String[]::new);
  }
}
