package io.tieout.integration.live;

import io.tieout.cli.local.LocalEngine;
import io.tieout.connectors.ConnectionRegistry;
import io.tieout.core.job.Job;
import io.tieout.core.job.JobFile;
import io.tieout.core.load.LoadOptions;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Difference;
import io.tieout.core.result.Progress;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunListener;
import io.tieout.core.result.RunSummary;
import io.tieout.engine.EngineConfig;
import io.tieout.engine.dispatch.Timeouts;
import io.tieout.engine.plan.PartitionSizeConfig;
import io.tieout.protocol.Message;
import io.tieout.protocol.MessageCodec;
import io.tieout.protocol.MessageSender;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** One run in this process, on the connections {@code a} and {@code b}. */
final class LiveRun implements RunListener {
  /** Small enough that a few thousand rows have several partitions. */
  private static final EngineConfig SMALL_PARTITIONS =
      new EngineConfig(new PartitionSizeConfig(1000, 64), Timeouts.IN_PROCESS);

  /** Each as its op and its key. */
  final List<String> differences = new ArrayList<>();

  ComparisonSummary summary;

  private final EngineConfig config;

  LiveRun() {
    this(SMALL_PARTITIONS);
  }

  LiveRun(EngineConfig config) {
    this.config = config;
  }

  /** {@code fields} is the inside of a job's {@code compare}, in YAML's flow style. */
  static LiveRun compare(String firstUrl, String secondUrl, String fields) {
    return compare(firstUrl, secondUrl, fields, message -> {});
  }

  static LiveRun compare(
      String firstUrl, String secondUrl, String fields, Consumer<Message> observer) {
    LiveRun run = new LiveRun();
    run.summary =
        (ComparisonSummary) run.runJob(firstUrl, secondUrl, "compare: {" + fields + "}", observer);
    return run;
  }

  /** Every message passes {@code observer}, and goes through its wire format. */
  RunSummary runJob(
      String firstUrl, String secondUrl, String sections, Consumer<Message> observer) {
    ConnectionRegistry connections =
        ConnectionRegistry.fromEnvironment(Map.of())
            .withConnection("a", firstUrl)
            .withConnection("b", secondUrl);
    UnaryOperator<MessageSender> decorator =
        bus ->
            (to, message) -> {
              observer.accept(message);
              bus.send(to, MessageCodec.decode(MessageCodec.encode(message)));
            };
    Job job = JobFile.parse("name: test\n" + sections, Map.of()).getJob();
    LoadOptions options =
        new LoadOptions(UUID.randomUUID().toString(), Instant.now(), false, false);
    try (LocalEngine engine =
        new LocalEngine(connections, config, Duration.ofMillis(20), decorator)) {
      return engine.getEngine().run(job, options, this);
    }
  }

  @Override
  public void onStart(ResultHeader header) {}

  @Override
  public void onProgress(Progress progress) {}

  @Override
  public void onDifferences(List<Difference> batch) {
    batch.forEach(
        difference -> differences.add(difference.op + " " + String.join(" ", difference.key)));
  }
}
