package io.tieout.coordinator.persistence;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.error.TransientException;
import io.tieout.engine.checkpoint.CheckpointStore;
import io.vertx.core.buffer.Buffer;
import io.vertx.mutiny.pgclient.PgPool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.RowSet;
import io.vertx.mutiny.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import javax.inject.Singleton;

/** The checkpoints of runs that have not ended. */
@Singleton
public class CheckpointTable {
  private static final int SEGMENT_BYTES = 1024 * 1024;

  /** The lock makes a claim skip the run, so the next attempt sees every complete checkpoint. */
  private static final String INSERT =
      "insert into checkpoint_segment select id, $3, attempt, $4, $5, $6 from run"
          + " where id = $1 and attempt = $2 and status = 'RUNNING' for key share"
          // An interrupted save may have stored some segments.
          + " on conflict (run_id, name, attempt, number) do update set is_last = excluded.is_last, chunks = excluded.chunks";

  private final PgPool pool;
  private final BlockingAdapter blocking;

  CheckpointTable(PgPool pool, BlockingAdapter blocking) {
    this.pool = pool;
    this.blocking = blocking;
  }

  /** {@code guard} runs each of the store's statements, and so sees their failures. */
  public CheckpointStore openStore(StoredRun claimed, Consumer<Runnable> guard) {
    return new AttemptStore(claimed, guard);
  }

  public void deleteAll(StoredRun ended) {
    execute("delete from checkpoint_segment where run_id = $1", Tuple.of(ended.getId()));
  }

  private RowSet<Row> execute(String sql, Tuple values) {
    return blocking.await(() -> pool.preparedQuery(sql).execute(values));
  }

  private static final class LastSegment {
    final int attempt;
    final int number;

    LastSegment(int attempt, int number) {
      this.attempt = attempt;
      this.number = number;
    }
  }

  private final class AttemptStore implements CheckpointStore {
    private final StoredRun run;
    private final Consumer<Runnable> guard;
    private final Map<String, LastSegment> lastSegments = new ConcurrentHashMap<>();

    AttemptStore(StoredRun run, Consumer<Runnable> guard) {
      this.run = run;
      this.guard = guard;
      if (run.getAttempt() > 1) {
        String sql =
            "select name, attempt, number from checkpoint_segment where run_id = $1 and is_last order by attempt, number";
        guard.accept(
            () ->
                execute(sql, Tuple.of(run.getId()))
                    .forEach(
                        row ->
                            lastSegments.put(
                                row.getString("name"),
                                new LastSegment(
                                    row.getInteger("attempt"), row.getInteger("number")))));
      }
    }

    @Override
    public void save(String name, Iterable<byte[]> chunks) {
      ByteSink segment = new ByteSink();
      int number = 0;
      for (byte[] chunk : chunks) {
        if (segment.size() >= SEGMENT_BYTES) {
          insertSegment(name, number++, false, segment.toArray());
          segment.truncate(0);
        }
        segment.putSized(chunk);
      }
      insertSegment(name, number, true, segment.toArray());
      lastSegments.put(name, new LastSegment(run.getAttempt(), number));
    }

    @Override
    public void read(String name, Consumer<byte[]> chunks) {
      LastSegment last = lastSegments.get(name);
      for (int number = 0; last != null && number <= last.number; number++) {
        ByteSource segment = new ByteSource(readSegment(name, last.attempt, number));
        while (segment.hasMore()) {
          chunks.accept(segment.getSized());
        }
      }
    }

    private void insertSegment(String name, int number, boolean isLast, byte[] segment) {
      Buffer compressed = Buffer.buffer(DifferenceBatch.compress(segment));
      executeForOneRow(
          INSERT,
          Tuple.tuple(List.of(run.getId(), run.getAttempt(), name, number, isLast, compressed)));
    }

    private byte[] readSegment(String name, int attempt, int number) {
      RowSet<Row> rows =
          executeForOneRow(
              "select chunks from checkpoint_segment where (run_id, name, attempt, number) = ($1, $2, $3, $4)",
              Tuple.of(run.getId(), name, attempt, number));
      return DifferenceBatch.decompress(
          rows.iterator().next().getDelegate().getBuffer(0).getBytes());
    }

    private RowSet<Row> executeForOneRow(String sql, Tuple values) {
      List<RowSet<Row>> results = new ArrayList<>();
      guard.accept(
          () -> {
            results.add(execute(sql, values));
            if (results.get(0).rowCount() != 1) {
              throw new TransientException("The run was cancelled or taken over.");
            }
          });
      return results.get(0);
    }
  }
}
