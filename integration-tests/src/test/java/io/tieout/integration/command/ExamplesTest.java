package io.tieout.integration.command;

import static io.tieout.integration.command.Invocation.runTieout;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.result.Counts;
import io.tieout.testbed.PostgresServer;
import io.tieout.testbed.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExamplesTest {
  private static final Path EXAMPLES = Path.of("..", "examples");
  private static final TestDatabase DATABASE = PostgresServer.getShared().createDatabase();
  private static final Map<String, Counts> EXPECTED =
      Map.of(
          "orders/compare.yaml", new Counts(9_994, 5, 1, 1),
          "order-totals/by-organisation.yaml", new Counts(10, 2, 0, 0),
          "order-totals/totals-only.yaml", new Counts(1_391 - 6, 6, 0, 0),
          "order-totals/every-order.yaml", new Counts(222_698 - 6 - 271, 6, 271, 0),
          "order-totals/drill-down.yaml", new Counts(222_698 - 6 - 271, 6, 271, 0));

  @BeforeAll
  static void createTables() throws IOException {
    for (Path script : listJobFiles(".sql", true)) {
      DATABASE.execute(Files.readString(script));
    }
  }

  static List<Path> listJobs() throws IOException {
    return listJobFiles(".yaml", true);
  }

  @ParameterizedTest
  @MethodSource("listJobs")
  void findsSeededDifferences(Path job) {
    Invocation run =
        runTieout(
                Map.of("TIEOUT_CONNECTION_DEMO", DATABASE.getUrl()),
                "run",
                job.toString(),
                "--format",
                "jsonl")
            .assertExitStatus(1);
    Counts expected = EXPECTED.get(EXAMPLES.relativize(job).toString());

    assertThat(run.parseSummary().counts).usingRecursiveComparison().isEqualTo(expected);
    assertThat(run.getDifferences()).hasSize((int) expected.getDifferences());
  }

  @Test
  void theDemoRunsEveryScenarioOnItsOwnServer() throws IOException {
    assertThat(runTieout("demo").assertExitStatus(0).out)
        .contains(
            listJobFiles(".yaml", false).stream()
                .map(job -> "examples/" + EXAMPLES.relativize(job))
                .collect(toList()))
        .containsSubsequence(
            "examples/orders/compare.yaml",
            "DIFFERENT: 7 differences.",
            "examples/order-totals/by-organisation.yaml",
            "DIFFERENT: 2 differences.",
            "By vkorg: 12 groups, 10 with equal totals, 2 differing.",
            "1,391",
            "DIFFERENT: 6 differences",
            "examples/statement/compare.yaml",
            "formats.Amount decimal_comma",
            "DIFFERENT: 2 differences.",
            "PREVIEW: nothing was written.",
            "REPAIRED: 4 rows changed",
            "IDENTICAL",
            "Incremental run: 50 keys read.",
            "DIFFERENT: 1 difference.",
            "LOADED: 4 changes as of 2022-06-01T00:00:00Z.",
            "DRY RUN: 3 changes",
            "LOADED: 3 changes",
            "LOADED: 2 changes",
            "Nordic Tools",
            "7 rows.",
            "old pump",
            "LOADED: 2 changes");
  }

  /** Lists the comparison jobs or the jobs that write; the demo runs the latter in order. */
  private static List<Path> listJobFiles(String ending, boolean comparisons) throws IOException {
    try (Stream<Path> files = Files.walk(EXAMPLES)) {
      return files
          .filter(
              file ->
                  file.toString().endsWith(ending)
                      && EXAMPLES.relativize(file).toString().startsWith("order") == comparisons)
          .sorted()
          .collect(toList());
    }
  }
}
