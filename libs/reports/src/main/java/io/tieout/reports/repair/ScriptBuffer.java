package io.tieout.reports.repair;

import static java.util.Objects.requireNonNull;

import io.tieout.core.bytes.Chunker;
import io.tieout.core.bytes.Spool;
import io.tieout.core.repair.RepairStep;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;

/** Buffers steps in any order, spilling to disk, and returns them in phase order. */
final class ScriptBuffer implements AutoCloseable {

  /** In the order that they run. */
  enum Phase {
    PRECONDITIONS,
    DETACH,
    DELETE,
    /** With the placeholders, this frees the unique values that later phases take. */
    UPDATE,
    LATE_UPDATE,
    INSERT,
    ATTACH,
    /** In a suite, deletes the rows that other tables referenced until they were updated. */
    LATE_DELETE,
    DEFERRED_TRIGGERS,
    VERIFY,
    /** Last, because a sequence is not rolled back. */
    SEQUENCES
  }

  private final Map<Phase, Spool> spools = new EnumMap<>(Phase.class);
  private final Map<Phase, Chunker> chunkers = new EnumMap<>(Phase.class);

  void addStep(Phase phase, RepairStep step) {
    step.writeTo(
        chunkers
            .computeIfAbsent(
                phase,
                unused -> new Chunker(spools.computeIfAbsent(phase, key -> new Spool())::add))
            .next());
  }

  /** May be called only once. */
  void forEachStep(Consumer<RepairStep> action) {
    chunkers.forEach(
        (phase, chunker) -> {
          requireNonNull(spools.get(phase))
              .forEach(chunk -> RepairStep.readAll(chunk).forEach(action));
          RepairStep.readAll(chunker.drain()).forEach(action);
        });
  }

  @Override
  public void close() {
    spools.values().forEach(Spool::close);
  }
}
