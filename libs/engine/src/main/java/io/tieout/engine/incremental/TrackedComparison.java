package io.tieout.engine.incremental;

import static java.util.Objects.requireNonNull;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.error.TieoutException;
import io.tieout.core.fingerprint.RowHasher;
import io.tieout.core.incremental.KeyTrace;
import io.tieout.core.job.Compare;
import io.tieout.core.plan.Side;
import io.tieout.core.result.ComparisonSummary;
import io.tieout.core.result.Counts;
import io.tieout.core.result.IncrementalResult;
import io.tieout.core.task.EncodedDifference;
import io.tieout.engine.compare.DifferenceReporter;
import io.tieout.engine.compare.EncodedDifferenceSink;
import io.tieout.engine.compare.RowComparison;
import io.tieout.engine.dispatch.Parallel;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.ComparisonBinding;
import io.tieout.engine.plan.DatasetPair;
import io.tieout.engine.plan.Plan;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * One comparison of an incremental job. It reads the keys that changed on either side, and those
 * that were open.
 */
public final class TrackedComparison {
  private static final int KEYS_PER_REQUEST = 5_000;

  private final IncrementalSession session;
  private final TrackedTable table;
  private final OpenKeyCollector openKeys;
  private final LongAdder resultHash = new LongAdder();
  private @Nullable DatasetPair trackedSides;
  private @Nullable TrackedKey key;
  private @Nullable String fullReason;
  private RowCountIndex sourceRows = RowCountIndex.EMPTY;
  private long keysRead;

  /**
   * Registers the table {@code name}, which has no state unless it is {@link #track tracked} and
   * finishes.
   */
  public TrackedComparison(IncrementalSession session, String name) {
    this.session = session;
    this.table = session.addTable(name);
    this.openKeys = new OpenKeyCollector(table);
  }

  /** Finds the tables behind both sides, and adds them to the session's feeds. */
  public void track(WorkerClient client, Compare compare, DatasetPair sides) {
    trackedSides = sides;
    if (Stream.of(Side.values()).anyMatch(side -> sides.getMetadata(side).isFiles())) {
      table.setObstacle("Files have no log of their changes.");
      return;
    }
    if (!compare.drillDown.isEmpty()) {
      table.setObstacle(
          "The totals of `drill_down` need every row. Without it, the job reports the same differences.");
      return;
    }
    TrackedKey candidates =
        TrackedKey.findCandidates(new ComparisonBinding(compare, sides).mapping);
    if (candidates.isEmpty()) {
      table.setObstacle(TrackedKey.NO_KEY_CAN_BE_LOOKED_UP);
      return;
    }
    boolean isOneDatabase =
        sides
            .getMetadata(Side.SOURCE)
            .database
            .canShareSession(sides.getMetadata(Side.TARGET).database);
    UnaryOperator<Side> toFeedSide = side -> isOneDatabase ? Side.SOURCE : side;
    List<KeyTrace> traces =
        Parallel.map(
            List.of(Side.values()),
            2,
            side ->
                session.traceKeys(
                    client,
                    session.getReader(
                        toFeedSide.apply(side), sides.getConnection(toFeedSide.apply(side))),
                    sides.getQuery(side),
                    candidates.getPositions(side)));
    traces.stream()
        .map(trace -> trace.obstacle)
        .filter(Objects::nonNull)
        .forEach(table::setObstacle);
    TrackedKey traced =
        candidates
            .retainTraced(Side.SOURCE, traces.get(0))
            .retainTraced(Side.TARGET, traces.get(1));
    if (traced.isEmpty()) {
      table.setObstacle(
          "No key is in the logs of both sides. On PostgreSQL, each table's replica identity must hold one.");
      return;
    }
    key = traced;
    for (Side side : Side.values()) {
      KeyTrace trace = traces.get(side.ordinal());
      FeedReader reader =
          session.getReader(toFeedSide.apply(side), sides.getConnection(toFeedSide.apply(side)));
      table.addWatch(
          reader.addTables(traced.selectTables(side, trace)),
          traced.describeDataset(sides.getMetadata(side)),
          trace.canMissChanges);
    }
  }

  /**
   * The datasets that were tracked, which the run must use. Empty if they could not be described.
   */
  public Optional<DatasetPair> findSides() {
    return Optional.ofNullable(trackedSides);
  }

  /** Makes the run of a table that could not be {@link #track tracked} a full one. */
  public void setFailure(TieoutException failure) {
    table.setObstacle(failure.toFailure().message);
  }

  /**
   * Decides the mode, once the session has read the logs. Returns whether only some keys are read.
   */
  public boolean selectMode() {
    fullReason = table.findFullReason().orElse(null);
    return fullReason == null;
  }

  /**
   * Returns whether the table has its previous result. It runs {@code comparison} only if some keys
   * have changed.
   */
  public boolean poll(Runnable comparison) {
    if (!selectMode()) {
      return table.tryPostponeFullPass();
    }
    TableOutcome previous = requireNonNull(table.previous).outcome;
    // An entry of `accept` expires at the end of a day.
    boolean isSameDay =
        previous
            .verifiedTime
            .truncatedTo(ChronoUnit.DAYS)
            .equals(session.startTime.truncatedTo(ChronoUnit.DAYS));
    if (table.listChangedKeys().isEmpty() && isSameDay) {
      table.markUnchanged("");
      return true;
    }
    comparison.run();
    return previous.resultHash == resultHash.sum();
  }

  /**
   * Returns a pass over the changed and open keys, or else over every row. {@code untrackedPass} is
   * that of an ordinary run.
   */
  public Function<EncodedDifferenceSink, Counts> createPass(
      WorkerClient client,
      Plan plan,
      DifferenceReporter reporter,
      Function<EncodedDifferenceSink, Counts> untrackedPass) {
    return out -> runPass(client, plan, reporter, untrackedPass, out);
  }

  private Counts runPass(
      WorkerClient client,
      Plan plan,
      DifferenceReporter reporter,
      Function<EncodedDifferenceSink, Counts> untrackedPass,
      EncodedDifferenceSink out) {
    if (!table.isTrackable()) {
      return recordFullPass(untrackedPass.apply(out));
    }
    TrackedKey trackedKey = requireNonNull(key);
    RowComparison rows = new RowComparison(client, plan.withToleratedRows(), reporter);
    SourceRowCounter counter = new SourceRowCounter(client, plan, trackedKey, session.pages);
    EncodedDifferenceSink sink = chunk -> out.accept(openKeys.collectKeys(chunk, trackedKey));
    if (fullReason != null) {
      Counts counts = rows.run(plan.partitions, null, sink);
      sourceRows = table.isTrackable() ? counter.countAllKeys() : sourceRows;
      return recordFullPass(counts);
    }
    List<byte[]> keys = table.listKeysToRead();
    keysRead = keys.size();
    NavigableMap<Long, Long> rowCounts = new TreeMap<>();
    Counts counts = Counts.NONE;
    for (int from = 0; from < keys.size(); from += KEYS_PER_REQUEST) {
      List<byte[]> batch = keys.subList(from, Math.min(keys.size(), from + KEYS_PER_REQUEST));
      counts = counts.plus(rows.run(plan.partitions, trackedKey.toFilter(batch), sink));
      counter.countKeys(batch, rowCounts);
    }
    sourceRows = requireNonNull(table.previous).sourceRows.replaceCounts(rowCounts, session.pages);
    return SourceRowCounter.addUnreadRows(counts, sourceRows, rowCounts);
  }

  private Counts recordFullPass(Counts counts) {
    keysRead = counts.identical + counts.getDifferences();
    return counts;
  }

  /**
   * Returns a sink that records the differences that the run reports, and passes them to {@code
   * out}.
   */
  public EncodedDifferenceSink hashDifferences(EncodedDifferenceSink out) {
    return chunk -> {
      addToResultHash(chunk);
      out.accept(chunk);
    };
  }

  private void addToResultHash(byte[] chunk) {
    ByteSink encoded = new ByteSink();
    for (EncodedDifference difference : EncodedDifference.read(chunk)) {
      encoded.truncate(0);
      difference.writeTo(encoded);
      resultHash.add(RowHasher.hashBytes(encoded.toArray()));
    }
  }

  /** Builds the table's next state, and returns {@code summary} with the run's mode. */
  public ComparisonSummary finish(ComparisonSummary summary) {
    List<byte[]> keys = openKeys.listKeys();
    if (keys.size() > TrackedTable.getKeyLimit(sourceRows)) {
      table.setObstacle("So many keys differ, or need a tolerance, that a full pass is cheaper.");
    }
    resultHash.add(summary.isMatch() ? 0 : 1);
    table.finish(
        fullReason != null, keys, sourceRows, "", summary.countFindings(), resultHash.sum());
    return summary.withIncremental(new IncrementalResult(fullReason, keysRead));
  }
}
