package io.tieout.engine.recheck;

import static java.util.Objects.requireNonNull;

import io.tieout.core.bytes.Chunker;
import io.tieout.core.result.Counts;
import io.tieout.core.result.Difference;
import io.tieout.core.task.EncodedDifference;
import io.tieout.engine.compare.EncodedDifferenceSink;

/** Counts the differences that a recheck confirms, and forwards them in chunks. */
final class ConfirmedDifferences {
  private final EncodedDifferenceSink sink;
  private final Chunker chunker;
  private final long[] countsByOp = new long[Difference.Op.values().length];
  private long keyCount;

  ConfirmedDifferences(EncodedDifferenceSink sink) {
    this.sink = sink;
    this.chunker = new Chunker(sink::accept);
  }

  void add(EncodedDifference difference) {
    countsByOp[requireNonNull(difference.op).ordinal()]++;
    difference.writeTo(chunker.next());
  }

  void addChunk(byte[] chunk) {
    EncodedDifference.read(chunk).forEach(this::add);
  }

  void countKey() {
    keyCount++;
  }

  long getKeyCount() {
    return keyCount;
  }

  /** Forwards the rest, and returns the counts, with none identical. */
  Counts finish() {
    sink.accept(chunker.drain());
    return new Counts(
        0,
        countsByOp[Difference.Op.U.ordinal()],
        countsByOp[Difference.Op.I.ordinal()],
        countsByOp[Difference.Op.D.ordinal()]);
  }
}
