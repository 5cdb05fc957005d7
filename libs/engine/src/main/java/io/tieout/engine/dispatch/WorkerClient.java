package io.tieout.engine.dispatch;

import static java.util.stream.Collectors.toList;

import io.tieout.core.error.RestartRequiredException;
import io.tieout.core.error.TieoutException;
import io.tieout.core.job.Dataset;
import io.tieout.core.job.JobLimits;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Variable;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.task.ComparisonResult;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.ScanSpec;
import io.tieout.protocol.Address;
import io.tieout.protocol.ChunkReassembler;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.Reply;
import io.tieout.protocol.ScanResultChunk;
import io.tieout.protocol.Task;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Sends one run's requests to the workers. Its methods block and are thread-safe. */
public final class WorkerClient implements AutoCloseable {
  private static final int MAX_RETRIES = 6;
  private static final int MAX_WINDOW = 128;
  private static final int MAX_SNAPSHOT_ATTEMPTS = 5;

  private final String runId;
  private final Dispatcher dispatcher;

  private final SessionLimiter limiter;
  private final SnapshotPolicy snapshots;

  WorkerClient(
      String runId, Dispatcher dispatcher, SessionLimiter limiter, SnapshotPolicy snapshots) {
    this.runId = runId;
    this.dispatcher = dispatcher;
    this.limiter = limiter;
    this.snapshots = snapshots;
  }

  /** A client of the same run, which reads both {@code sides} in one snapshot where it can. */
  public WorkerClient withSharedSnapshots(
      List<SourceText> connections, List<DatasetMetadata> sides) {
    return new WorkerClient(
        runId, dispatcher, limiter, SnapshotPolicy.of(connections, sides, limiter.limits));
  }

  /** Starts a run that is cancelled on its own, and shares the limits of this one. */
  public WorkerClient startChildRun() {
    return dispatcher.startRun(limiter);
  }

  public boolean sharesSnapshots() {
    return snapshots.isEnabled();
  }

  public JobLimits getLimits() {
    return limiter.limits;
  }

  public DatasetQuery createQuery(Dataset dataset, List<Variable> variables) {
    return new DatasetQuery(dispatcher.nextId(), dataset, variables, "");
  }

  /** Sends {@code task} and waits for a reply of type {@code replyType}. */
  public <R extends Reply> R request(Function<CorrelationId, Task> task, Class<R> replyType) {
    return request(task, replyType, dispatcher.timeouts.getPlanningRetries());
  }

  private <R extends Reply> R request(
      Function<CorrelationId, Task> task, Class<R> replyType, int retries) {
    RetryingRequest request = new RetryingRequest(runId, dispatcher, retries, rows -> {});
    return replyType.cast(execute(request, false, (id, comparator) -> List.of(task.apply(id))));
  }

  /** Each attempt waits for its sessions, and keeps them until the next one starts. */
  private Reply execute(
      RetryingRequest request,
      boolean needsComparator,
      BiFunction<CorrelationId, String, List<Task>> taskFactory) {
    try (SessionLimiter.Lease lease = limiter.createLease()) {
      return request.execute(
          needsComparator, (id, comparator) -> lease.renew(taskFactory.apply(id, comparator)));
    }
  }

  /** Sends {@code task}, retrying transient failures up to {@link #MAX_RETRIES} times. */
  public <R extends Reply> R requestWithRetries(
      Function<CorrelationId, Task> task, Class<R> replyType) {
    return request(task, replyType, MAX_RETRIES);
  }

  /** The same as {@link #requestWithRetries} for a run whose thread has been interrupted. */
  public Reply requestAfterCancellation(Function<CorrelationId, Task> task) {
    Thread.interrupted();
    try {
      return requestWithRetries(task, Reply.class);
    } finally {
      Thread.currentThread().interrupt();
    }
  }

  /** Sends {@code task} once and ignores a failure, even if the run was cancelled. */
  public void requestCleanup(Function<CorrelationId, Task> task) {
    Interrupts.runUninterruptibly(
        () -> {
          try {
            request(task, Reply.class, 0);
          } catch (TieoutException e) {
            // The run's own outcome takes precedence, and a later run cleans up.
          }
        });
  }

  /**
   * Runs {@code scans} and compares their sides. {@code progress} receives the row count. The
   * caller must close the response, whose chunks hold encoded differences.
   */
  public ChunkReassembler<ComparisonResult> compare(
      ComparisonSpec spec, List<ScanSpec> scans, LongConsumer progress) {
    if (!snapshots.isEnabled() || !scans.get(0).query.snapshot.isEmpty()) {
      return runScans(spec, scans, false, progress);
    }
    for (int attempt = 1; ; attempt++) {
      try {
        return compareInSnapshot(spec, scans, attempt == 1, progress);
      } catch (RestartRequiredException e) {
        if (attempt == MAX_SNAPSHOT_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /**
   * Runs one scan without a comparator. The caller must close the response, whose chunks are those
   * that a comparator would receive, and whose counts are the rows that were read.
   */
  public ChunkReassembler<ComparisonResult> scan(
      ComparisonSpec spec, ScanSpec scan, LongConsumer progress) {
    RetryingRequest request = new RetryingRequest(runId, dispatcher, MAX_RETRIES, progress);
    ScanBatcher batcher = new ScanBatcher(limiter);
    execute(
        request,
        false,
        (id, comparator) ->
            batcher.batchSeparately(List.of(new Task.Extract(id, spec, scan, comparator, 0, 1))));
    return request.getResponse();
  }

  /** Sends a {@code task} whose reply has chunks. The caller must close the response. */
  public ChunkReassembler<ComparisonResult> requestChunks(Function<CorrelationId, Task> task) {
    RetryingRequest request = new RetryingRequest(runId, dispatcher, MAX_RETRIES, rows -> {});
    execute(request, false, (id, comparator) -> List.of(task.apply(id)));
    return request.getResponse();
  }

  /** Like {@link #compare}, for the {@code results} of scans that {@link #scan} has run. */
  public ChunkReassembler<ComparisonResult> compareResults(
      Function<CorrelationId, Iterator<ScanResultChunk>> results) {
    RetryingRequest request = new RetryingRequest(runId, dispatcher, MAX_RETRIES, rows -> {});
    request.forward(results);
    return request.getResponse();
  }

  /** A retry uses one session if it can, since the exported snapshot may be unreachable. */
  private ChunkReassembler<ComparisonResult> compareInSnapshot(
      ComparisonSpec spec, List<ScanSpec> scans, boolean isFirstAttempt, LongConsumer progress) {
    if (snapshots.prefersExport(spec, scans) && (isFirstAttempt || !snapshots.canShareSession())) {
      Reply.SnapshotExported exported = requestSnapshot(scans.get(0).query.dataset.connection);
      try {
        if (!exported.snapshot.isEmpty()) {
          return runScans(
              spec,
              scans.stream().map(scan -> scan.withSnapshot(exported.snapshot)).collect(toList()),
              false,
              progress);
        }
      } finally {
        releaseUninterruptibly(exported.correlationId);
      }
    }
    return runScans(spec, scans, snapshots.canShareSession(), progress);
  }

  private ChunkReassembler<ComparisonResult> runScans(
      ComparisonSpec spec, List<ScanSpec> scans, boolean sharesSessions, LongConsumer progress) {
    RetryingRequest request = new RetryingRequest(runId, dispatcher, MAX_RETRIES, progress);
    ScanBatcher batcher = new ScanBatcher(limiter);
    int count = scans.size();
    execute(
        request,
        true,
        (id, comparator) -> {
          List<Task.Extract> tasks =
              IntStream.range(0, count)
                  .mapToObj(i -> new Task.Extract(id, spec, scans.get(i), comparator, i, count))
                  .collect(toList());
          return sharesSessions
              ? snapshots.batchInSharedSessions(tasks, batcher)
              : batcher.batchSeparately(tasks);
        });
    return request.getResponse();
  }

  /**
   * Exports a snapshot for the rest of the run; null if the job's limits leave no session for it.
   */
  public Reply.@Nullable SnapshotExported exportSnapshot(SourceText connection) {
    return limiter.tryReserve(connection) ? requestSnapshot(connection) : null;
  }

  /** Whether {@link #exportSnapshot} can be called repeatedly for {@code connection}. */
  public boolean canExportSnapshot(SourceText connection, DatasetMetadata dataset) {
    return dataset.database.exportsSnapshots && limiter.limits.get(connection).isUnlimited();
  }

  private Reply.SnapshotExported requestSnapshot(SourceText connection) {
    return request(id -> new Task.ExportSnapshot(id, connection), Reply.SnapshotExported.class);
  }

  /** Makes the workers release what they hold for the task of {@code correlationId}. */
  public void release(CorrelationId correlationId) {
    dispatcher.cancel(correlationId.attemptId);
  }

  public void releaseUninterruptibly(CorrelationId correlationId) {
    Interrupts.runUninterruptibly(() -> release(correlationId));
  }

  /** The total concurrency of the extractors of {@code connection}. */
  public int getConcurrency(SourceText connection) {
    return dispatcher.workerRegistry.getConcurrency(Address.ofConnection(connection.text));
  }

  /**
   * The number of requests to keep in flight for extractors of that total {@code concurrency}. Over
   * a broker a third of them wait in the queue, whose depth makes an autoscaler add extractors. A
   * larger window would delay other runs, and lose more work in a crash.
   */
  public int getWindow(int concurrency) {
    int queued = dispatcher.timeouts.isInProcess() ? 1 : (concurrency + 1) / 2;
    return Math.min(MAX_WINDOW, concurrency + queued);
  }

  /** Cancels this run's remaining tasks. */
  @Override
  public void close() {
    Interrupts.runUninterruptibly(() -> dispatcher.cancel(runId));
  }
}
