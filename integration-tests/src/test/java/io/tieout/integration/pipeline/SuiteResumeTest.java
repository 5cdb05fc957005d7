package io.tieout.integration.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.load.LoadOptions;
import io.tieout.engine.EngineConfig;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.protocol.Task;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class SuiteResumeTest {
  private static final Job SUITE =
      JobFile.parse(
              "name: test\nsuite: {source: {connection: pg}, target: {connection: maria}, include: [resumed_*]}",
              Map.of())
          .getJob();

  private final InMemoryCheckpointStore store = new InMemoryCheckpointStore();
  private final Set<String> scannedTables = ConcurrentHashMap.newKeySet();

  @Test
  void readsOnlyTheTablesThatHadNotFinished() {
    for (String table : List.of("resumed_a", "resumed_b", "resumed_c")) {
      PipelineFixture.createTable(
          "pg", table, "id int primary key, v int", "values (1, 1), (2, 2)");
      PipelineFixture.createTable(
          "maria", table, "id int primary key, v int", "values (1, 1), (2, 0)");
    }
    List<String> expected = runAttempt();
    store.removeCheckpoints("resumed_b/partition");
    scannedTables.clear();

    assertThat(runAttempt()).hasSize(3).isEqualTo(expected);
    assertThat(scannedTables).singleElement().asString().contains("resumed_b");
  }

  private List<String> runAttempt() {
    PipelineFixture.Result result = new PipelineFixture.Result();
    PipelineFixture.runWithEngine(
        EngineConfig.forSingleProcess(),
        PipelineFixture.observeMessages(
            message -> {
              if (message instanceof Task.Extract) {
                scannedTables.add(
                    ((Task.Extract) message)
                        .scan.query.dataset.table.text.replaceAll(".*(resumed_.).*", "$1"));
              }
            }),
        engine ->
            engine.run(
                SUITE,
                new LoadOptions("run", Instant.EPOCH, false, false),
                result,
                Checkpoints.of(store)));
    return result.differences;
  }
}
