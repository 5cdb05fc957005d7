package io.tieout.engine.compare;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.bytes.Spool;
import io.tieout.core.result.Counts;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.engine.plan.Partition;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;

/**
 * Records each finished partition of one pass with its differences, so that a later attempt can
 * replay them. The replay goes through the same sink, which rebuilds all that the sink derives.
 */
final class PartitionLog {
  /** The checkpoint of partitions that were compared together, named after the first. */
  private static final class Entry {
    final List<Integer> indexes;
    final Counts counts;

    Entry(@JsonProperty("indexes") List<Integer> indexes, @JsonProperty("counts") Counts counts) {
      this.indexes = indexes;
      this.counts = counts;
    }
  }

  private final Checkpoints checkpoints;
  private final List<Partition> partitions;
  private final EncodedDifferenceSink sink;
  private final IdentityHashMap<Partition, Integer> indexes = new IdentityHashMap<>();
  private final BitSet replayed = new BitSet();

  /** Every attempt must pass the same {@code partitions} for the same {@code checkpoints}. */
  PartitionLog(Checkpoints checkpoints, List<Partition> partitions, EncodedDifferenceSink sink) {
    this.checkpoints = checkpoints;
    this.partitions = partitions;
    this.sink = sink;
    for (int index = 0; index < partitions.size(); index++) {
      indexes.put(partitions.get(index), index);
    }
  }

  /** Sends the differences that earlier attempts found to the sink, and returns their counts. */
  Counts replayFinished(ProgressTracker tracker) {
    Counts total = Counts.NONE;
    for (int index = 0; index < partitions.size(); index = replayed.nextClearBit(index + 1)) {
      Entry entry = checkpoints.find(getName(index), Entry.class, sink::accept).orElse(null);
      if (entry != null) {
        entry.indexes.forEach(replayed::set);
        tracker.startPart(entry.indexes.size()).finish(entry.counts);
        total = total.plus(entry.counts);
      }
    }
    return total;
  }

  /** The partitions that {@link #replayFinished} did not replay. */
  List<Partition> getUnfinished() {
    return partitions.stream()
        .filter(partition -> !replayed.get(indexes.get(partition)))
        .collect(toList());
  }

  /**
   * Runs {@code comparison} of {@code parts}, whose differences must be final. They reach the sink
   * only once they are stored, so that no attempt reports a difference that the next one lacks.
   */
  Counts record(List<Partition> parts, Function<EncodedDifferenceSink, Counts> comparison) {
    if (!checkpoints.isDurable()) {
      return comparison.apply(sink);
    }
    try (Spool differences = new Spool()) {
      Counts counts =
          comparison.apply(
              chunk -> {
                synchronized (differences) {
                  differences.add(chunk);
                }
              });
      List<Integer> finished = parts.stream().map(indexes::get).collect(toList());
      checkpoints.save(getName(finished.get(0)), new Entry(finished, counts), differences);
      differences.forEach(sink::accept);
      return counts;
    }
  }

  private static String getName(int index) {
    return "partition " + index;
  }
}
