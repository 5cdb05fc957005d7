package io.tieout.core.result;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.bytes.Spool;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Buffers batches of differences, and spills them to disk when memory is exhausted. */
public final class DifferenceSpool implements AutoCloseable {
  private final Spool batches = new Spool();

  public void add(List<Difference> batch) {
    ByteSink sink = new ByteSink();
    for (Difference row : batch) {
      sink.putByte(row.op.ordinal())
          .putStrings(row.key)
          .putStrings(row.comparedKey)
          .putVarint(row.changed.size());
      row.changed.forEach(sink::putVarint);
      if (row.source != null) {
        sink.putStrings(row.source);
      }
      if (row.target != null) {
        sink.putStrings(row.target);
      }
    }
    batches.add(sink.toArray());
  }

  /** Passes the batches in the order in which they were added. */
  public void forEachBatch(Consumer<List<Difference>> action) {
    for (byte[] chunk : batches) {
      List<Difference> batch = new ArrayList<>();
      for (ByteSource source = new ByteSource(chunk); source.hasMore(); ) {
        batch.add(readDifference(source));
      }
      action.accept(batch);
    }
  }

  private static Difference readDifference(ByteSource source) {
    Difference.Op op = Difference.Op.values()[source.getByte()];
    List<String> key = source.getStrings();
    List<String> comparedKey = source.getStrings();
    List<Integer> changed = new ArrayList<>();
    for (long remaining = source.getVarint(); remaining > 0; remaining--) {
      changed.add((int) source.getVarint());
    }
    return new Difference(
        op,
        key,
        comparedKey,
        changed,
        op == Difference.Op.D ? null : source.getStrings(),
        op == Difference.Op.I ? null : source.getStrings());
  }

  @Override
  public void close() {
    batches.close();
  }
}
