package io.tieout.coordinator.persistence;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.result.Difference;
import io.tieout.core.result.JsonLinesWriter;
import io.tieout.core.result.ResultHeader;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Groups a run's differences into batches, preserving their order. */
public final class BatchWriter {
  /** Small, because a filtered page may decompress one batch per row. */
  private static final int BATCH_BYTES = 96 * 1024;

  private static final int CHUNK_LINES = 64;

  private final ResultHeader header;
  private final DifferenceIndexEncoder indexEncoder;
  private final @Nullable DifferenceIdentity identity;
  private final ByteArrayOutputStream lines = new ByteArrayOutputStream();
  private final JsonLinesWriter json = new JsonLinesWriter(lines);
  private final ByteSink terms = new ByteSink();
  private final ByteSink identities = new ByteSink();
  private final List<DifferenceBatch> completed = new ArrayList<>();
  private long writtenCount;
  private int bufferedCount;

  /**
   * The first difference will follow number {@code after}. Only a stored job's run needs
   * identities.
   */
  public BatchWriter(ResultHeader header, long after, boolean withIdentities) {
    this.identity = withIdentities ? new DifferenceIdentity(header) : null;
    this.header = header;
    this.indexEncoder = new DifferenceIndexEncoder(header);
    this.writtenCount = after;
  }

  public void add(List<Difference> rows) {
    for (int from = 0; from < rows.size(); from += CHUNK_LINES) {
      List<Difference> chunk = rows.subList(from, Math.min(rows.size(), from + CHUNK_LINES));
      json.writeDifferences(header, chunk);
      for (Difference row : chunk) {
        indexEncoder.write(row, terms);
        if (identity != null) {
          identities.putLong(identity.computeHash(row));
        }
      }
      bufferedCount += chunk.size();
      if (lines.size() >= BATCH_BYTES) {
        endBatch();
      }
    }
  }

  /** The size of the completed batches that have not been drained. */
  public long getPendingBytes() {
    return completed.stream()
        .mapToLong(batch -> batch.compressedLines.length + batch.terms.length)
        .sum();
  }

  /** Everything that was added since the last call. */
  public List<DifferenceBatch> drainBatches() {
    if (bufferedCount > 0) {
      endBatch();
    }
    List<DifferenceBatch> drained = List.copyOf(completed);
    completed.clear();
    return drained;
  }

  private void endBatch() {
    writtenCount += bufferedCount;
    completed.add(
        new DifferenceBatch(
            writtenCount,
            bufferedCount,
            lines.toByteArray(),
            terms.toArray(),
            identities.toArray()));
    bufferedCount = 0;
    lines.reset();
    terms.truncate(0);
    identities.truncate(0);
  }
}
