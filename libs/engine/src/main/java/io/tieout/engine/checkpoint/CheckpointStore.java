package io.tieout.engine.checkpoint;

import java.util.function.Consumer;

/** Durable storage for one run's named checkpoints, shared by its attempts. Thread-safe. */
public interface CheckpointStore {
  /** Stores all of {@code chunks} or none. Call it only for a name that has none. */
  void save(String name, Iterable<byte[]> chunks);

  /**
   * Passes the chunks that any attempt saved as {@code name} to {@code chunks}, in order. Does
   * nothing, and costs no round trip, if there are none.
   */
  void read(String name, Consumer<byte[]> chunks);
}
