package io.tieout.engine.dispatch;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.job.Dataset;
import io.tieout.core.job.JobLimits;
import io.tieout.core.job.SourceLimits;
import io.tieout.core.job.SourceText;
import io.tieout.core.partition.ScanFilter;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.plan.Side;
import io.tieout.core.task.ScanSpec;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.Task;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScanBatcherTest {
  private static final SourceText LIMITED = SourceText.of("limited");

  private final SessionLimiter limiter =
      new SessionLimiter(new JobLimits(Map.of("limited", new SourceLimits(2, 0, null))));

  private static List<Task.Extract> createScans(String connection, int count) {
    DatasetQuery query =
        new DatasetQuery("q", Dataset.ofTable(connection, "t", null), List.of(), "");
    ScanSpec scan = new ScanSpec(Side.SOURCE, query, -1, ScanFilter.ALL, false);
    return IntStream.range(0, count)
        .mapToObj(
            index ->
                new Task.Extract(
                    new CorrelationId("r", "a", "c"), null, scan, "comparator", index, count))
        .collect(toList());
  }

  private List<String> describeBatches(int scanCount) {
    return new ScanBatcher(limiter)
        .batchSeparately(createScans(LIMITED.text, scanCount)).stream()
            .map(
                task ->
                    ((Task.ExtractBatch) task)
                        .transactions.stream()
                            .map(scans -> String.valueOf(scans.get(0).scanIndex))
                            .collect(joining(" ")))
            .collect(toList());
  }

  @Test
  void distributesTheScansOverTheAllowedSessions() {
    assertThat(describeBatches(5)).containsExactly("0 2 4", "1 3");
  }

  @Test
  void aSnapshotTakesASessionUnlessItIsTheLast() {
    assertThat(limiter.tryReserve(LIMITED)).isTrue();
    assertThat(limiter.tryReserve(LIMITED)).isFalse();
    assertThat(describeBatches(3)).containsExactly("0 1 2");
  }

  @Test
  void leavesTheScansOfAnUnlimitedConnectionSeparate() {
    List<Task.Extract> scans = createScans("other", 3);

    assertThat(new ScanBatcher(limiter).batchSeparately(scans)).isEqualTo(scans);
  }
}
