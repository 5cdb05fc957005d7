package io.tieout.cli.command;

import io.tieout.cli.console.Console;
import io.tieout.cli.local.FileIncrementalStore;
import io.tieout.cli.local.LocalEngine;
import io.tieout.cli.serve.ServerDataDirectory;
import io.tieout.connectors.ConnectionRegistry;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.JobFile;
import io.tieout.engine.IncrementalEngine;
import io.tieout.engine.JobEngine;
import java.util.Map;
import java.util.function.Function;

/** Creates an in-process engine for a command, and closes it afterwards. */
final class LocalEngineRunner {
  private LocalEngineRunner() {}

  static <T> T withEngine(JobFile job, Console console, Function<JobEngine, T> task) {
    return withEngine(resolveConnections(job, console), task);
  }

  /**
   * The engine outlives Ctrl-C, for a {@code task} that an {@link InterruptSignalHandler} cancels.
   */
  static <T> T withEngineUntilReturn(JobFile job, Console console, Function<JobEngine, T> task) {
    try (LocalEngine engine = new LocalEngine(resolveConnections(job, console))) {
      return task.apply(engine.getEngine());
    }
  }

  /** Keeps the state of incremental jobs in the data directory. */
  static IncrementalEngine openIncremental(JobEngine engine, Console console) {
    return engine.openIncremental(
        FileIncrementalStore.open(new ServerDataDirectory(console).getIncrementalDirectory()));
  }

  /** The job's connections override those of the environment. */
  private static ConnectionRegistry resolveConnections(JobFile job, Console console) {
    Map<String, String> environment = console.environment;
    ConnectionRegistry connections = ConnectionRegistry.fromEnvironment(environment);
    for (Map.Entry<String, String> entry : job.resolveConnections(environment).entrySet()) {
      connections = connections.withConnection(entry.getKey(), entry.getValue());
    }
    return connections;
  }

  static <T> T withEngine(ConnectionRegistry connections, Function<JobEngine, T> task) {
    try (LocalEngine engine = new LocalEngine(connections)) {
      // Without this hook, database queries would keep running after Ctrl-C.
      Thread shutdownHook = new Thread(engine::close);
      Runtime.getRuntime().addShutdownHook(shutdownHook);
      try {
        return task.apply(engine.getEngine());
      } finally {
        removeHook(shutdownHook);
      }
    }
  }

  private static void removeHook(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      throw new UserErrorException("Interrupted.");
    }
  }
}
