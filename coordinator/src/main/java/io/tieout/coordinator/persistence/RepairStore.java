package io.tieout.coordinator.persistence;

import io.tieout.core.bytes.Chunker;
import io.tieout.core.error.TransientException;
import io.tieout.core.repair.RepairJournal;
import io.tieout.core.repair.RepairResult;
import io.vertx.mutiny.core.buffer.Buffer;
import io.vertx.mutiny.pgclient.PgPool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.RowSet;
import io.vertx.mutiny.sqlclient.Tuple;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import javax.inject.Singleton;

/** The results and the reverse scripts of repairs. */
@Singleton
public class RepairStore {
  /** A cancelled run's attempt must still record that it rolled back. */
  private static final String WHERE_ATTEMPT = " where id = $1 and attempt = $2";

  private final PgPool pool;
  private final BlockingAdapter blocking;

  /** Splits a script into segments that end with a line. */
  private static final class SegmentStream extends OutputStream {
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private final ObjIntConsumer<byte[]> consumer;
    private int segmentCount;

    SegmentStream(ObjIntConsumer<byte[]> consumer) {
      this.consumer = consumer;
    }

    @Override
    public void write(int oneByte) {
      write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      pending.write(bytes, offset, length);
      if (length > 0
          && bytes[offset + length - 1] == '\n'
          && pending.size() >= Chunker.CHUNK_BYTES) {
        endSegment();
      }
    }

    void endSegment() {
      if (pending.size() > 0) {
        consumer.accept(pending.toByteArray(), segmentCount++);
        pending.reset();
      }
    }
  }

  RepairStore(PgPool pool, BlockingAdapter blocking) {
    this.pool = pool;
    this.blocking = blocking;
  }

  /** The journal of one attempt. {@code storeGuard} runs each of its writes. */
  public RepairJournal openJournal(StoredRun claimed, Consumer<Runnable> storeGuard) {
    return new RepairJournal() {
      @Override
      public Optional<RepairResult> findResult() {
        return Optional.ofNullable(claimed.parseRepairResult());
      }

      @Override
      public void saveResult(RepairResult result) {
        storeGuard.accept(
            () ->
                requireOwned(
                    execute(
                        "update run set repair = $3" + WHERE_ATTEMPT,
                        DifferenceStore.toParameters(claimed)
                            .addString(StoredJson.writeFields(result)))));
      }

      @Override
      public void saveReverseScript(Consumer<OutputStream> writer) {
        storeGuard.accept(() -> replaceScript(claimed, writer));
      }
    };
  }

  /** Empty after the last segment. */
  public byte[] readScriptSegment(StoredRun run, int number) {
    RowSet<Row> rows =
        execute(
            "select script from reverse_script_segment where run_id = $1 and number = $2",
            Tuple.of(run.getId(), number));
    return rows.size() == 0
        ? new byte[0]
        : DifferenceBatch.decompress(rows.iterator().next().getDelegate().getBuffer(0).getBytes());
  }

  private void replaceScript(StoredRun claimed, Consumer<OutputStream> writer) {
    execute(
        "delete from reverse_script_segment where run_id = (select id from run"
            + WHERE_ATTEMPT
            + ")",
        DifferenceStore.toParameters(claimed));
    SegmentStream segments =
        new SegmentStream(
            (script, number) ->
                requireOwned(
                    execute(
                        "insert into reverse_script_segment select id, $3, $4 from run"
                            + WHERE_ATTEMPT
                            + " for share",
                        DifferenceStore.toParameters(claimed)
                            .addInteger(number)
                            .addValue(
                                Buffer.buffer(DifferenceBatch.compress(script)).getDelegate()))));
    writer.accept(segments);
    segments.endSegment();
  }

  private static void requireOwned(RowSet<Row> result) {
    if (result.rowCount() != 1) {
      throw new TransientException("The run was taken over.");
    }
  }

  private RowSet<Row> execute(String sql, Tuple values) {
    return blocking.await(() -> pool.preparedQuery(sql).execute(values));
  }
}
