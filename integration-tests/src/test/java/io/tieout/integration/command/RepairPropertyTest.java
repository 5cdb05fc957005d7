package io.tieout.integration.command;

import static io.tieout.integration.command.SuiteFixture.buildSuite;
import static io.tieout.integration.command.SuiteFixture.createDatabase;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RepairPropertyTest {
  private static final int SEED_COUNT = Integer.getInteger("tieout.repair.seeds", 6);

  static Stream<Arguments> listCases() {
    return Stream.of("postgresql", "mariadb")
        .flatMap(
            engine ->
                IntStream.range(0, SEED_COUNT)
                    .mapToObj(
                        index ->
                            Arguments.of(engine, (31L * index + engine.length()) * 0x9E3779B9L)));
  }

  /** An odd seed excludes a column, whose values the reverse script must restore too. */
  @ParameterizedTest
  @MethodSource("listCases")
  void repairedSchemaIsIdenticalAndReverseScriptRestoresIt(
      String engine, long seed, @TempDir Path directory) throws Exception {
    SuiteFixture fixture =
        new SuiteFixture(directory, createDatabase("postgresql"), createDatabase(engine));
    RandomSchema schema = new RandomSchema(seed);
    schema.createTables(fixture.source, "postgresql");
    schema.createTables(fixture.target, engine);
    List<String> original = fixture.dumpTarget(schema.getTableNames());
    String job = buildSuite(seed % 2 == 0 ? "" : "defaults: {exclude: [note]}");

    fixture.applyRepair(job, "--max-deletes", "100%").assertExitStatus(0);
    fixture.runCommand("run", job).assertExitStatus(0);

    assertThat(fixture.applyReverseScript()).isEmpty();
    assertThat(fixture.dumpTarget(schema.getTableNames())).isEqualTo(original);
  }
}
