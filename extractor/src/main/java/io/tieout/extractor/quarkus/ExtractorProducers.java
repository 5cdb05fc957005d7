package io.tieout.extractor.quarkus;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.StartupEvent;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.tieout.connectors.ConnectionRegistry;
import io.tieout.extractor.Extractor;
import io.tieout.messaging.Environment;
import io.tieout.messaging.InstanceId;
import io.tieout.messaging.WorkerConfig;
import io.tieout.messaging.WorkerMetrics;
import io.tieout.protocol.MessageSender;
import javax.annotation.Priority;
import javax.enterprise.event.Observes;
import javax.enterprise.inject.Produces;
import javax.inject.Singleton;
import javax.interceptor.Interceptor;

/** CDI producers of the standalone extractor service. */
@Singleton
class ExtractorProducers {
  private final ConnectionRegistry connections =
      Environment.parseVariables(ConnectionRegistry::fromEnvironment);
  private final WorkerConfig config;

  ExtractorProducers(WorkerConfig config) {
    this.config = config;
  }

  /** Runs before SmallRye creates the extractor, where a failure would log a stack trace. */
  void validateConfig(
      @Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE) StartupEvent event) {
    config.getTasksPerConnection(); // Throws if it is invalid.
    if (connections.getNames().isEmpty()) {
      throw new ConfigurationException(
          "This extractor has no connection to serve. Set TIEOUT_CONNECTION_<NAME> to a database's URL.");
    }
  }

  @Produces
  @Singleton
  Extractor createExtractor(InstanceId instance, MessageSender sender, MeterRegistry registry) {
    Extractor extractor =
        new Extractor(instance.id, connections, config.getTasksPerConnection(), sender);
    WorkerMetrics.registerReadCounters(registry, extractor);
    return extractor;
  }
}
