package io.tieout.cli.local;

import io.tieout.comparator.ComparatorService;
import io.tieout.connectors.ConnectionRegistry;
import io.tieout.engine.EngineConfig;
import io.tieout.engine.InProcessEngine;
import io.tieout.engine.JobEngine;
import io.tieout.extractor.Extractor;
import io.tieout.historywriter.HistoryWriter;
import io.tieout.protocol.DaemonThreads;
import io.tieout.protocol.MessageSender;
import io.tieout.protocol.ReadStatistics;
import io.tieout.protocol.Service;
import io.tieout.protocol.Task;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** The services wired together in one process, with no broker and no state database. */
public final class LocalEngine implements InProcessEngine {
  /** The maximum number of sessions per connection. */
  private static final int TASKS_PER_CONNECTION =
      Math.max(2, Math.min(4, Runtime.getRuntime().availableProcessors()));

  private final LocalBus bus = new LocalBus();
  private final ScheduledExecutorService tickExecutor =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.newFactory("tick"));
  private final JobEngine coordinator;
  private final Extractor extractor;
  private final List<Service> services;
  private final Future<?> tickFuture;

  /** For {@code tieout serve}: with the connections of this process's environment. */
  public LocalEngine() {
    this(
        ConnectionRegistry.fromEnvironment(System.getenv()),
        EngineConfig.forLocalServer(),
        Service.TICK,
        UnaryOperator.identity());
  }

  public LocalEngine(ConnectionRegistry connections) {
    this(connections, EngineConfig.forSingleProcess(), Service.TICK, UnaryOperator.identity());
  }

  /** {@code senderDecorator} can wrap the bus, to intercept the services' messages. */
  public LocalEngine(
      ConnectionRegistry connections,
      EngineConfig config,
      Duration tickInterval,
      UnaryOperator<MessageSender> senderDecorator) {
    MessageSender sender = senderDecorator.apply(bus);
    coordinator = new JobEngine("coordinator", sender, config);
    extractor = new Extractor("extractor", connections, TASKS_PER_CONNECTION, sender);
    services =
        List.of(
            coordinator,
            extractor,
            new ComparatorService("comparator", sender),
            new HistoryWriter("history-writer", connections, TASKS_PER_CONNECTION, sender));
    services.forEach(bus::attach);
    Runnable tickAll = () -> services.forEach(Service::tick);
    tickAll.run();
    tickFuture =
        tickExecutor.scheduleWithFixedDelay(
            tickAll, tickInterval.toMillis(), tickInterval.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  public JobEngine getEngine() {
    return coordinator;
  }

  @Override
  public ReadStatistics getReadStatistics() {
    return extractor;
  }

  @Override
  public void setTaskListener(BiConsumer<Task, Duration> listener) {
    bus.setTaskListener(listener);
  }

  @Override
  public void close() {
    tickFuture.cancel(false);
    tickExecutor.shutdown();
    services.forEach(Service::close);
    bus.close();
  }
}
