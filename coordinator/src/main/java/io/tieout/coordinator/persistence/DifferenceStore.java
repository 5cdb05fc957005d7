package io.tieout.coordinator.persistence;

import io.vertx.core.buffer.Buffer;
import io.vertx.mutiny.pgclient.PgPool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.RowSet;
import io.vertx.mutiny.sqlclient.Tuple;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.inject.Singleton;

/** The differences of runs, in {@link DifferenceBatch}es. */
@Singleton
public class DifferenceStore {
  /** The maximum number of batches per query. */
  private static final int FETCH_BATCHES = 64;

  /**
   * The maximum number of differences that one query scans. Without statistics for a new run, the
   * planner might otherwise scan all of its batches for each page.
   */
  private static final int SCAN_RANGE = 65_536;

  private static final int MAX_FETCH_BYTES = 4_000_000;

  private static final String WHERE_ATTEMPT = " where run_id = $1 and attempt = $2";

  /** The indexes of the matching differences in one batch. */
  public static final class MatchingBatch {
    /** The number of the difference before the batch's first. */
    public final long before;

    public final long last;
    public final BitSet matches;
    public final BitSet newIndexes;

    private MatchingBatch(Row row, DifferenceFilter filter) {
      int count = row.getInteger("line_count");
      last = row.getLong("last_number");
      before = last - count;
      newIndexes = BitSet.valueOf(getBytes(row, "fresh"));
      matches = filter.findMatches(getBytes(row, "terms"), count, newIndexes);
    }
  }

  private final PgPool pool;
  private final BlockingAdapter blocking;

  DifferenceStore(PgPool pool, BlockingAdapter blocking) {
    this.pool = pool;
    this.blocking = blocking;
  }

  /** Returns false, and stores nothing, if the run was cancelled or taken over. */
  public boolean add(StoredRun claimed, List<DifferenceBatch> batches) {
    // The lock prevents an insert after the run's batches have been deleted. A stronger
    // lock would block lease renewal.
    String sql =
        "insert into difference_batch select id, attempt, batch.* from run,"
            + " unnest($3::bigint[], $4::int[], $5::bytea[], $6::bytea[], $7::bytea[]) batch"
            + " where id = $1 and attempt = $2 and status = 'RUNNING' for key share of run";
    Tuple values =
        toParameters(claimed)
            .addValue(batches.stream().map(batch -> batch.lastNumber).toArray(Long[]::new))
            .addValue(batches.stream().map(batch -> batch.count).toArray(Integer[]::new))
            .addValue(toBuffers(batches.stream().map(batch -> batch.compressedLines)))
            .addValue(toBuffers(batches.stream().map(batch -> batch.terms)))
            .addValue(toBuffers(batches.stream().map(batch -> batch.identities)));
    return execute(sql, values).rowCount() == batches.size();
  }

  /**
   * Returns the batches, in order, with the first {@code limit} matches whose numbers are in the
   * range ({@code after}, {@code last}].
   */
  public List<MatchingBatch> search(
      StoredRun run, DifferenceFilter filter, long after, long last, int limit) {
    List<MatchingBatch> batches = new ArrayList<>();
    AtomicInteger remaining = new AtomicInteger(limit);
    StringBuilder condition = new StringBuilder(filter.onlyNew ? " and fresh is not null" : "");
    List<byte[]> terms = new ArrayList<>();
    for (List<byte[]> alternatives : filter.conditions) {
      condition.append(" and (false");
      for (byte[] term : alternatives) {
        condition.append(" or position($").append(5 + terms.size()).append("::bytea in terms) > 0");
        terms.add(term);
      }
      condition.append(')');
    }
    String columns = "line_count, fresh, " + (terms.isEmpty() ? "null::bytea " : "") + "terms";
    scanBatches(
        run,
        columns,
        condition.toString(),
        terms,
        after,
        last,
        row -> {
          MatchingBatch batch = new MatchingBatch(row, filter);
          batch.matches.clear(0, (int) Math.max(0, after - batch.before));
          if (!batch.matches.isEmpty()) {
            batches.add(batch);
          }
          return remaining.addAndGet(-batch.matches.cardinality()) > 0;
        });
    return batches;
  }

  /**
   * Returns the compressed lines of the leading batches that fit in {@link #MAX_FETCH_BYTES}: at
   * least one, unless the run has expired.
   */
  public List<byte[]> readLines(StoredRun run, List<MatchingBatch> batches) {
    List<byte[]> lines = new ArrayList<>();
    execute(
            "select lines from (select last_number, lines, sum(length(lines)) over (order by last_number) - length(lines) preceding_bytes"
                + " from difference_batch"
                + WHERE_ATTEMPT
                + " and last_number = any ($3::bigint[])) batch where preceding_bytes < "
                + MAX_FETCH_BYTES
                + " order by last_number",
            toParameters(run)
                .addValue(batches.stream().map(batch -> batch.last).toArray(Long[]::new)))
        .forEach(row -> lines.add(getBytes(row, "lines")));
    return lines;
  }

  /** Visits each batch's identity hashes, with the number of its last difference. */
  public void forEachIdentities(StoredRun run, long last, ObjLongConsumer<LongBuffer> visitor) {
    scanBatches(
        run,
        "identities",
        "",
        List.of(),
        0,
        last,
        row -> {
          visitor.accept(
              ByteBuffer.wrap(getBytes(row, "identities")).asLongBuffer(),
              row.getLong("last_number"));
          return true;
        });
  }

  /** {@code newIndexes} maps a batch's last number to the indexes of its new differences. */
  public void markNew(StoredRun claimed, Map<Long, BitSet> newIndexes) {
    execute(
        "update difference_batch set fresh = bits from unnest($3::bigint[], $4::bytea[]) marks (number, bits)"
            + WHERE_ATTEMPT
            + " and last_number = number",
        toParameters(claimed)
            .addValue(newIndexes.keySet().toArray(Long[]::new))
            .addValue(toBuffers(newIndexes.values().stream().map(BitSet::toByteArray))));
  }

  /** Deletes the batches of earlier attempts, and of a run that ended without a summary. */
  public void deleteObsolete(StoredRun run) {
    execute(
        "delete from difference_batch b using run r where r.id = $1 and b.run_id = r.id and (b.attempt < r.attempt or (r.status in ('FAILED', 'CANCELLED') and r.summary is null))",
        Tuple.of(run.getId()));
  }

  private void scanBatches(
      StoredRun run,
      String columns,
      String condition,
      List<byte[]> terms,
      long after,
      long last,
      Predicate<Row> visitor) {
    String sql =
        "select last_number, "
            + columns
            + " from difference_batch"
            + WHERE_ATTEMPT
            + " and last_number > $3 and last_number <= $4"
            + condition
            + " order by last_number limit "
            + FETCH_BATCHES;
    for (long from = after; from < last; ) {
      long until = Math.min(last, from + SCAN_RANGE);
      Tuple values = toParameters(run).addLong(from).addLong(until);
      terms.forEach(term -> values.addValue(Buffer.buffer(term)));
      RowSet<Row> rows = execute(sql, values);
      for (Row row : rows) {
        if (!visitor.test(row)) {
          return;
        }
        from = row.getLong("last_number");
      }
      if (rows.size() < FETCH_BATCHES) {
        from = until;
      }
    }
  }

  private RowSet<Row> execute(String sql, Tuple values) {
    return blocking.await(() -> pool.preparedQuery(sql).execute(values));
  }

  static Tuple toParameters(StoredRun run) {
    return Tuple.tuple().addString(run.getId()).addInteger(run.getAttempt());
  }

  private static Buffer[] toBuffers(Stream<byte[]> values) {
    return values.map(Buffer::buffer).toArray(Buffer[]::new);
  }

  /** Empty for NULL. */
  private static byte[] getBytes(Row row, String column) {
    Buffer value = row.getDelegate().getBuffer(column);
    return value == null ? new byte[0] : value.getBytes();
  }
}
