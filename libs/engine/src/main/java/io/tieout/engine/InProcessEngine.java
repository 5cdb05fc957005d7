package io.tieout.engine;

import io.tieout.protocol.ReadStatistics;
import io.tieout.protocol.Task;
import java.time.Duration;
import java.util.function.BiConsumer;

/**
 * A coordinator whose workers share its process. The command line provides one, which the packaged
 * coordinator finds by {@link java.util.ServiceLoader} under {@code tieout serve}.
 */
public interface InProcessEngine extends AutoCloseable {
  JobEngine getEngine();

  ReadStatistics getReadStatistics();

  /** {@code listener} receives each task that a worker has handled, and its duration. */
  void setTaskListener(BiConsumer<Task, Duration> listener);

  @Override
  void close();
}
