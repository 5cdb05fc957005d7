package io.tieout.integration.pipeline;

import static io.tieout.integration.pipeline.PipelineFixture.pickRandom;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.engine.EngineConfig;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

/** The whole pipeline against a naive comparison in memory. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class PipelinePropertyTest {
  @Property(seed = "11", tries = 120)
  void findsWhatANaiveComparisonFinds(@ForAll long seed) {
    Random random = new Random(seed);
    RandomTables tables = new RandomTables(random);

    assertMatchesNaiveComparison(
        tables, PipelineFixture.runComparison(tables.buildJob(), createRandomConfig(random)));
  }

  @Property(seed = "12", tries = 80)
  void aDrillDownFindsWhatTheFlatComparisonFinds(@ForAll long seed) {
    Random random = new Random(seed);
    RandomTables tables = new RandomTables(random);
    List<String> levels = RandomTables.getColumnNames(tables.keys);
    Collections.shuffle(levels, random);
    levels = levels.subList(0, 1 + random.nextInt(levels.size()));

    PipelineFixture.Result result =
        PipelineFixture.runComparison(
            tables.buildJob() + ", drill_down: " + levels, createRandomConfig(random));

    assertMatchesNaiveComparison(tables, result);
    assertThat(result.summary.levels)
        .hasSameSizeAs(levels)
        .allMatch(level -> (level.differing == 0) == result.differences.isEmpty());
  }

  @Property(seed = "13", tries = 20)
  void recheckOfUnchangedTablesChangesNothing(@ForAll long seed) {
    Random random = new Random(seed);
    RandomTables tables = new RandomTables(random);

    assertMatchesNaiveComparison(
        tables,
        PipelineFixture.runComparison(
            tables.buildJob() + ", recheck: {after: 0s, times: 2}", createRandomConfig(random)));
  }

  @Property(seed = "14", tries = 12)
  void messagesThatAreLostRepeatedOrLateChangeNothing(@ForAll long seed) {
    Random random = new Random(seed);
    RandomTables tables = new RandomTables(random);

    assertMatchesNaiveComparison(
        tables,
        PipelineFixture.runComparison(
            tables.buildJob(),
            PipelineFixture.withShortTimeouts(),
            PipelineFixture.injectMessageFaults(random)));
  }

  @Property(seed = "15", tries = 60)
  void aRunThatCrashesAndResumesFindsWhatANaiveComparisonFinds(@ForAll long seed) {
    Random random = new Random(seed);
    RandomTables tables = new RandomTables(random);
    String job = tables.buildJob() + (random.nextInt(3) == 0 ? ", drill_down: [c0]" : "");
    EngineConfig config = PipelineFixture.createConfig(pickRandom(random, List.of(1, 4, 15)), 1);
    InMemoryCheckpointStore store = new InMemoryCheckpointStore();
    Optional<PipelineFixture.Result> result = Optional.empty();
    for (int maxSaves = 1 + random.nextInt(8); result.isEmpty(); maxSaves *= 5) {
      result = store.runAttempt(job, config, maxSaves, UnaryOperator.identity());
    }

    assertMatchesNaiveComparison(tables, result.get());
  }

  private static EngineConfig createRandomConfig(Random random) {
    return PipelineFixture.createConfig(
        pickRandom(random, List.of(1, 2, 7, 50, 1000)),
        pickRandom(random, List.of(1, 1, 2, 4, 1024)));
  }

  private static void assertMatchesNaiveComparison(
      RandomTables tables, PipelineFixture.Result result) {
    assertThat(result.differences).isEqualTo(tables.computeNaiveDifferences());
    assertThat(result.summary.counts.getSourceRows()).isEqualTo(tables.getSourceRowCount());
    assertThat(result.summary.counts.getTargetRows()).isEqualTo(tables.getTargetRowCount());
  }
}
