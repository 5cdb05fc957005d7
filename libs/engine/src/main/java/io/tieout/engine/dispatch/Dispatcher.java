package io.tieout.engine.dispatch;

import io.tieout.core.error.TransientException;
import io.tieout.core.job.JobLimits;
import io.tieout.protocol.Address;
import io.tieout.protocol.Cancel;
import io.tieout.protocol.CoordinatorHeartbeat;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.Message;
import io.tieout.protocol.MessageSender;
import io.tieout.protocol.Reply;
import io.tieout.protocol.WorkerHeartbeat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** Routes each message that a coordinator receives to its pending request attempt. */
public final class Dispatcher {
  final MessageSender sender;
  final Timeouts timeouts;
  final boolean isLocalServer;
  final WorkerRegistry workerRegistry;
  final LongAdder transientRetries = new LongAdder();
  final LongAdder lostRetries = new LongAdder();
  private final String instance;
  private final AtomicLong counter = new AtomicLong();
  private final Set<String> runs = ConcurrentHashMap.newKeySet();
  private final Map<String, RequestAttempt> attempts = new ConcurrentHashMap<>();

  public Dispatcher(String instance, MessageSender sender, Timeouts timeouts) {
    this(instance, sender, timeouts, false);
  }

  public Dispatcher(
      String instance, MessageSender sender, Timeouts timeouts, boolean isLocalServer) {
    this.isLocalServer = isLocalServer;
    this.instance = instance;
    this.sender = sender;
    this.timeouts = timeouts;
    this.workerRegistry = new WorkerRegistry(timeouts.heartbeat);
  }

  public WorkerClient startRun() {
    return startRun(JobLimits.NONE);
  }

  public WorkerClient startRun(JobLimits limits) {
    return startRun(new SessionLimiter(limits));
  }

  synchronized WorkerClient startRun(SessionLimiter limiter) {
    String id = nextId();
    runs.add(id);
    return new WorkerClient(id, this, limiter, SnapshotPolicy.NONE);
  }

  public DispatcherStatistics getStatistics() {
    List<DispatcherStatistics.Queue> queues = new ArrayList<>();
    for (Address queue : workerRegistry.getQueues()) {
      long backlog =
          attempts.values().stream().filter(attempt -> attempt.queues.contains(queue)).count();
      queues.add(
          new DispatcherStatistics.Queue(queue, workerRegistry.countWorkers(queue), backlog));
    }
    return new DispatcherStatistics(queues, transientRetries.sum(), lostRetries.sum());
  }

  /** Drops a message with no pending attempt, which is late or a duplicate. */
  public void receive(Message message) {
    if (message instanceof Reply) {
      RequestAttempt attempt = attempts.get(((Reply) message).correlationId.attemptId);
      if (attempt != null) {
        attempt.onMessage((Reply) message);
      }
    } else if (message instanceof WorkerHeartbeat) {
      for (WorkerHeartbeat.Activity activity : ((WorkerHeartbeat) message).activities) {
        RequestAttempt attempt = attempts.get(activity.attemptId);
        if (attempt != null) {
          attempt.onMessage(activity);
        }
      }
      workerRegistry.onHeartbeat((WorkerHeartbeat) message);
    }
  }

  public void onOtherReleaseHeartbeat() {
    workerRegistry.onOtherReleaseHeartbeat();
  }

  public void tick() {
    workerRegistry.evictExpired();
    sender.send(Address.WORKERS, createHeartbeat());
  }

  private synchronized CoordinatorHeartbeat createHeartbeat() {
    return new CoordinatorHeartbeat(instance, counter.get(), List.copyOf(runs));
  }

  RequestAttempt startAttempt(String run) {
    RequestAttempt attempt = new RequestAttempt(new CorrelationId(run, nextId(), instance));
    attempts.put(attempt.correlationId.attemptId, attempt);
    return attempt;
  }

  void endAttempt(RequestAttempt attempt) {
    attempts.remove(attempt.correlationId.attemptId);
  }

  /** Cancels a run or a request attempt. */
  void cancel(String id) {
    runs.remove(id);
    try {
      sender.send(Address.WORKERS, new Cancel(id));
    } catch (TransientException brokerDown) {
      // Workers stop at the first coordinator heartbeat that omits the run.
    }
  }

  String nextId() {
    return CoordinatorHeartbeat.formatId(instance, counter.incrementAndGet());
  }
}
