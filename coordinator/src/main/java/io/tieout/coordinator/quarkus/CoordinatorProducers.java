package io.tieout.coordinator.quarkus;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.tieout.coordinator.access.AccessControl;
import io.tieout.coordinator.access.OidcAuthenticator;
import io.tieout.coordinator.execution.CoordinatorConfig;
import io.tieout.engine.EngineConfig;
import io.tieout.engine.InProcessEngine;
import io.tieout.engine.JobEngine;
import io.tieout.engine.plan.PartitionSizeConfig;
import io.tieout.messaging.Environment;
import io.tieout.messaging.InstanceId;
import io.tieout.messaging.WorkerMetrics;
import io.tieout.protocol.MessageSender;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ServiceLoader;
import javax.annotation.Priority;
import javax.enterprise.event.Observes;
import javax.enterprise.inject.Produces;
import javax.inject.Singleton;
import javax.interceptor.Interceptor;
import org.checkerframework.checker.nullness.qual.Nullable;

/** CDI producers of the coordinator, standalone or in {@code tieout serve}. */
@Singleton
class CoordinatorProducers {
  private final @Nullable InProcessEngine inProcess =
      Environment.getWorkersJar().map(CoordinatorProducers::loadEngine).orElse(null);
  private final CoordinatorConfig config;

  CoordinatorProducers(CoordinatorConfig config) {
    this.config = config;
  }

  @Produces
  @Singleton
  JobEngine createEngine(InstanceId instance, MessageSender sender) {
    if (inProcess != null) {
      return inProcess.getEngine();
    }
    EngineConfig defaults = EngineConfig.forBroker();
    long partitionRows = config.getPartitionRows().orElse(defaults.sizes.partitionRows);
    var sizes = new PartitionSizeConfig(partitionRows, defaults.sizes.bucketRows);
    return new JobEngine(instance.id, sender, new EngineConfig(sizes, defaults.timeouts));
  }

  @Produces
  @Singleton
  AccessControl createAccessControl(OidcAuthenticator oidc) {
    return new AccessControl(System.getenv(), oidc, config.getRequestsPerSecond());
  }

  /** Runs before SmallRye creates the engine, where a failure would log a stack trace. */
  void validateConfig(
      @Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) StartupEvent event) {
    config.validate();
  }

  void registerWorkerMetrics(@Observes StartupEvent event, MeterRegistry registry) {
    if (inProcess != null) {
      WorkerMetrics.registerReadCounters(registry, inProcess.getReadStatistics());
      inProcess.setTaskListener(
          (task, duration) -> WorkerMetrics.getTaskTimer(registry, task).record(duration));
    }
  }

  void stop(@Observes ShutdownEvent event) {
    if (inProcess != null) {
      inProcess.close();
    }
  }

  /** The application's class loader is the parent, so shared classes are loaded only once. */
  private static InProcessEngine loadEngine(Path jar) {
    try {
      ClassLoader workers =
          new URLClassLoader(
              new URL[] {jar.toUri().toURL()}, InProcessEngine.class.getClassLoader());
      return ServiceLoader.load(InProcessEngine.class, workers).findFirst().orElseThrow();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
