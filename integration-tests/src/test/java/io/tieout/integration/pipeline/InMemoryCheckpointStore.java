package io.tieout.integration.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.engine.EngineConfig;
import io.tieout.engine.checkpoint.CheckpointStore;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.protocol.MessageSender;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** A checkpoint store whose failures stand for a coordinator's crash. */
final class InMemoryCheckpointStore implements CheckpointStore {
  /** Ends an attempt. */
  static final class SimulatedCrash extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Map<String, List<byte[]>> checkpoints = new HashMap<>();
  private int remainingSaves = Integer.MAX_VALUE;

  /** Runs one attempt of a comparison; empty if it crashed after {@code maxSaves} checkpoints. */
  Optional<PipelineFixture.Result> runAttempt(
      String fields,
      EngineConfig config,
      int maxSaves,
      UnaryOperator<MessageSender> senderDecorator) {
    synchronized (this) {
      remainingSaves = maxSaves;
    }
    try {
      return Optional.of(
          PipelineFixture.runComparison(fields, config, senderDecorator, Checkpoints.of(this)));
    } catch (SimulatedCrash e) {
      return Optional.empty();
    }
  }

  synchronized void removeCheckpoints(String prefix) {
    checkpoints.keySet().removeIf(name -> name.startsWith(prefix));
  }

  synchronized int getCheckpointCount() {
    return checkpoints.size();
  }

  @Override
  public synchronized void save(String name, Iterable<byte[]> chunks) {
    if (remainingSaves-- <= 0) {
      throw new SimulatedCrash();
    }
    List<byte[]> copy = new ArrayList<>();
    chunks.forEach(copy::add);
    assertThat(checkpoints.put(name, copy)).as("an earlier checkpoint %s", name).isNull();
  }

  @Override
  public synchronized void read(String name, Consumer<byte[]> chunks) {
    checkpoints.getOrDefault(name, List.of()).forEach(chunks);
  }
}
