package io.tieout.cli.remote;

import io.tieout.cli.report.ReportListener;
import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.Spool;
import io.tieout.core.error.TransientException;
import io.tieout.core.result.DifferenceLines;
import io.tieout.core.result.ResultHeader;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;
import net.openhft.hashing.LongHashFunction;

/**
 * Passes each difference of a remote run to a listener once, while the run is in progress. A new
 * attempt stores the earlier differences again, in any order, so they are skipped by their hashes.
 */
final class DifferenceFeed implements AutoCloseable {
  private final String runId;
  private final ReportListener listener;
  private final Spool deliveredHashes = new Spool();
  private long deliveredCount;
  private boolean started;

  private int attempt;
  private long cursor;
  /** The sorted hashes of what earlier attempts delivered, and which of them this one has had. */
  private long[] earlierHashes = {};

  private final BitSet repeated = new BitSet();

  DifferenceFeed(String runId, ReportListener listener) {
    this.runId = runId;
    this.listener = listener;
  }

  /** Returns how many differences of the attempt numbered {@code newAttempt} were added. */
  long selectAttempt(int newAttempt) {
    if (newAttempt != attempt) {
      attempt = newAttempt;
      cursor = 0;
      LongBuffer hashes = LongBuffer.allocate(Math.toIntExact(deliveredCount));
      deliveredHashes.forEach(chunk -> hashes.put(ByteBuffer.wrap(chunk).asLongBuffer()));
      earlierHashes = hashes.array();
      Arrays.sort(earlierHashes);
      repeated.clear();
    }
    return cursor;
  }

  /** Starts the listener, unless that has been done. */
  void start(ResultHeader header) {
    if (!started) {
      started = true;
      listener.onStart(header);
    }
  }

  /** Takes the selected attempt's next JSON Lines. */
  void add(byte[] lines) {
    ByteSink hashes = new ByteSink();
    ByteSink newLines = new ByteSink();
    for (int start = 0, end; start < lines.length; start = end, cursor++) {
      end = DifferenceLines.findLineEnd(lines, start);
      long hash = LongHashFunction.xx3().hashBytes(lines, start, end - start);
      if (!markRepeated(hash)) {
        hashes.putLong(hash);
        newLines.putRaw(lines, start, end - start);
        deliveredCount++;
      }
    }
    if (hashes.size() > 0) {
      deliveredHashes.add(hashes.toArray());
      listener.onJsonLines(newLines.toArray());
    }
  }

  /** Throws if the finished run lacks a difference that was delivered. */
  void requireNoneWithdrawn() {
    int withdrawnCount = earlierHashes.length - repeated.cardinality();
    if (withdrawnCount > 0) {
      throw new TransientException(
          String.format(
              "Run %1$s started again after an upgrade, and no longer has %2$s of the differences printed above."
                  + " `tieout runs show %1$s` prints its result.",
              runId, withdrawnCount));
    }
  }

  @Override
  public void close() {
    deliveredHashes.close();
  }

  /** Equal rows give equal lines, so each earlier hash matches one line only. */
  private boolean markRepeated(long hash) {
    int low = 0;
    for (int high = earlierHashes.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (earlierHashes[middle] < hash) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    int index = repeated.nextClearBit(low);
    boolean found = index < earlierHashes.length && earlierHashes[index] == hash;
    if (found) {
      repeated.set(index);
    }
    return found;
  }
}
