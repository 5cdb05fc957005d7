package io.tieout.protocol;

import io.tieout.core.error.Failure;
import io.tieout.core.error.StackTraces;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Tracks a worker's running tasks, for heartbeats and cancellation. */
public final class RunningTaskRegistry {
  private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(10);

  private final Set<TaskContext> running = ConcurrentHashMap.newKeySet();
  private final Map<String, WorkerHeartbeat.Activity> recentlyEnded = new ConcurrentHashMap<>();
  private final CancellationRegistry cancellations = new CancellationRegistry();

  /** The handling of one message. */
  public final class TaskContext implements AutoCloseable {
    private final CorrelationId correlationId;
    private final String queueName;
    private final int scanIndex;
    private volatile long rowCount;
    private long earlierScanRows;
    private long byteCount;
    private volatile boolean cancelled;
    private @Nullable Runnable onCancel;
    private final BackgroundAction cancellation = new BackgroundAction();

    private TaskContext(CorrelationId correlationId, String queueName, int scanIndex) {
      this.correlationId = correlationId;
      this.queueName = queueName;
      this.scanIndex = scanIndex;
    }

    /** Records the current scan's row count, and throws if the task was cancelled. */
    public void reportProgress(long scanRows) {
      rowCount = earlierScanRows + scanRows;
      checkCancelled();
    }

    /** Makes the next progress report add to the rows that were read so far. */
    public void finishScan() {
      earlierScanRows = rowCount;
    }

    public void checkCancelled() {
      if (cancelled) {
        throw new CancellationException();
      }
    }

    /** Records the size of the values that the database sent. */
    public void addBytes(long size) {
      byteCount += size;
    }

    public long getByteCount() {
      return byteCount;
    }

    public long getRowCount() {
      return rowCount;
    }

    /** Sets the action with which another thread unblocks this task; null for none. */
    public synchronized void onCancel(@Nullable Runnable action) {
      onCancel = action;
    }

    /** Runs {@code action}, and reports a failure to the coordinator unless it was cancelled. */
    public void runTask(Runnable action, MessageSender sender) {
      try {
        checkCancelled();
        action.run();
      } catch (RuntimeException | Error e) {
        if (!cancelled) {
          StackTraces.logInternalError("A task of run " + correlationId.runId, e);
          sender.send(
              Address.ofInstance(correlationId.coordinator),
              new Reply.Failed(correlationId, Failure.of(e)));
        }
      }
    }

    private synchronized void cancel() {
      cancelled = true;
      if (onCancel != null) {
        // Cancelling a statement opens a connection, which can take until its timeout.
        cancellation.startIfIdle(onCancel);
      }
    }

    private WorkerHeartbeat.Activity toActivity() {
      return new WorkerHeartbeat.Activity(correlationId.attemptId, scanIndex, rowCount);
    }

    @Override
    public void close() {
      recentlyEnded.put(correlationId.attemptId + "/" + scanIndex, toActivity());
      running.remove(this);
    }
  }

  public boolean isActive(CorrelationId correlationId) {
    return cancellations.isActive(correlationId);
  }

  /** Registers a task from {@code queueName}; {@code scanIndex} is -1 unless it is a scan. */
  public TaskContext startTask(CorrelationId correlationId, String queueName, int scanIndex) {
    TaskContext task = new TaskContext(correlationId, queueName, scanIndex);
    running.add(task);
    if (!isActive(correlationId)) {
      task.cancel();
    }
    return task;
  }

  /** Handles a {@link Cancel} or a {@link CoordinatorHeartbeat}. */
  public void onMessage(Message message) {
    cancellations.onMessage(message);
    cancelInactive();
  }

  /** Waits for the cancellations to be delivered, since the process may be about to exit. */
  public void cancelAll() {
    List<TaskContext> cancelled = List.copyOf(running);
    cancelled.forEach(TaskContext::cancel);
    long deadline = System.nanoTime() + CANCEL_TIMEOUT.toNanos();
    for (TaskContext task : cancelled) {
      task.cancellation.awaitCompletion(Duration.ofNanos(deadline - System.nanoTime()));
    }
  }

  /** Also evicts expired state and cancels inactive tasks, so call it at every tick. */
  public WorkerHeartbeat createHeartbeat(
      WorkerHeartbeat.Role role, String instance, Collection<String> queueNames, int concurrency) {
    cancellations.evictExpired();
    cancelInactive();
    List<WorkerHeartbeat.Activity> activities = new ArrayList<>();
    running.forEach(task -> activities.add(task.toActivity()));
    for (Map.Entry<String, WorkerHeartbeat.Activity> ended : Map.copyOf(recentlyEnded).entrySet()) {
      activities.add(ended.getValue());
      recentlyEnded.remove(ended.getKey(), ended.getValue());
    }
    List<WorkerHeartbeat.QueueConsumerStatus> states = new ArrayList<>();
    for (String queueName : queueNames) {
      long taskCount = running.stream().filter(task -> task.queueName.equals(queueName)).count();
      states.add(
          new WorkerHeartbeat.QueueConsumerStatus(queueName, concurrency, taskCount < concurrency));
    }
    return new WorkerHeartbeat(role, instance, states, activities);
  }

  /** Repeated at every tick, since a cancellation between two statements stops neither. */
  private void cancelInactive() {
    running.stream().filter(task -> !isActive(task.correlationId)).forEach(TaskContext::cancel);
  }
}
