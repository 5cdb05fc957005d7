package io.tieout.messaging;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.tieout.protocol.MessageCodec;
import io.tieout.protocol.ReadStatistics;
import io.tieout.protocol.Task;
import java.time.Duration;
import java.util.stream.LongStream;

/** The metrics of extractors and history-writers, standalone or in {@code tieout serve}. */
public final class WorkerMetrics {
  private static final Duration[] TASK_BUCKETS =
      LongStream.of(50, 250, 1_000, 5_000, 15_000, 60_000, 300_000, 1_800_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private WorkerMetrics() {}

  public static void registerReadCounters(MeterRegistry registry, ReadStatistics statistics) {
    for (String name : statistics.getConnectionNames()) {
      FunctionCounter.builder("tieout.rows.read", statistics, source -> source.getRowsRead(name))
          .tag("connection", name)
          .register(registry);
      FunctionCounter.builder("tieout.bytes.read", statistics, source -> source.getBytesRead(name))
          .tag("connection", name)
          .register(registry);
    }
  }

  public static Timer getTaskTimer(MeterRegistry registry, Task task) {
    return Timer.builder("tieout.task")
        .tag("connection", task.getAddress().name)
        .tag("type", MessageCodec.getTypeName(task))
        .serviceLevelObjectives(TASK_BUCKETS)
        .register(registry);
  }
}
