package io.tieout.engine.dispatch;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.toList;

import io.tieout.core.error.Failure;
import io.tieout.core.error.Suggestion;
import io.tieout.core.error.TransientException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.SourceText;
import io.tieout.core.task.ComparisonResult;
import io.tieout.protocol.Address;
import io.tieout.protocol.ChunkReassembler;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.Message;
import io.tieout.protocol.Reply;
import io.tieout.protocol.ScanResultChunk;
import io.tieout.protocol.Task;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Sends tasks and awaits their single reply, retrying lost tasks and transient failures. */
final class RetryingRequest {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
  private static final long FIRST_BACK_OFF_MILLIS = 250;
  private static final int MAX_LOST_ATTEMPTS = 20;
  /** The timeout for a task in a non-empty queue, as a multiple of the heartbeat timeout. */
  private static final int QUEUE_TIMEOUT_FACTOR = 360;

  /** The timeout for an upgrade of the workers, as a multiple of the outage timeout. */
  private static final int UPGRADE_TIMEOUT_FACTOR = 5;

  private final String runId;
  private final Dispatcher dispatcher;
  private final int maxRetries;
  private final LongConsumer progress;
  private final WorkerRegistry workerRegistry;
  private final Timeouts timeouts;
  private @Nullable RequestAttempt successfulAttempt;

  RetryingRequest(String runId, Dispatcher dispatcher, int maxRetries, LongConsumer progress) {
    this.runId = runId;
    this.dispatcher = dispatcher;
    this.maxRetries = maxRetries;
    this.progress = progress;
    this.workerRegistry = dispatcher.workerRegistry;
    this.timeouts = dispatcher.timeouts;
  }

  /** {@code tasks} receives each attempt's correlation id and, if needed, its comparator. */
  Reply execute(boolean needsComparator, BiFunction<CorrelationId, String, List<Task>> tasks) {
    return execute(needsComparator, tasks, id -> Collections.emptyIterator());
  }

  /** Sends {@code results} of scans to a comparator, and awaits its reply. */
  Reply forward(Function<CorrelationId, Iterator<ScanResultChunk>> results) {
    return execute(true, (id, comparator) -> List.of(), results);
  }

  private Reply execute(
      boolean needsComparator,
      BiFunction<CorrelationId, String, List<Task>> tasks,
      Function<CorrelationId, Iterator<ScanResultChunk>> results) {
    try {
      int failureCount = 0;
      int lostCount = 0;
      Stopwatch sinceUnresolved = null;
      while (true) {
        Reply reply = runAttempt(needsComparator ? awaitComparator() : null, tasks, results);
        if (reply == null) {
          dispatcher.lostRetries.increment();
          if (++lostCount == MAX_LOST_ATTEMPTS) {
            throw new TransientException(
                "A task was lost "
                    + MAX_LOST_ATTEMPTS
                    + " times: check the extractors and comparators for restarts.");
          }
        } else if (!(reply instanceof Reply.Failed)) {
          return reply;
        } else if (((Reply.Failed) reply).failure.category == Failure.Category.PASSING_FAULT
            && failureCount < maxRetries) {
          dispatcher.transientRetries.increment();
          Thread.sleep(FIRST_BACK_OFF_MILLIS << failureCount++);
        } else if (isRetryableUnknownHost(((Reply.Failed) reply).failure)) {
          sinceUnresolved = requireNonNullElseGet(sinceUnresolved, Stopwatch::new);
          if (sinceUnresolved.exceeds(timeouts.outage)) {
            throw new TransientException(((Reply.Failed) reply).failure.message);
          }
          dispatcher.transientRetries.increment();
          Thread.sleep(timeouts.heartbeat.toMillis());
        } else {
          throw ((Reply.Failed) reply).failure.toException();
        }
      }
    } catch (InterruptedException e) {
      throw Interrupts.toCancellation();
    }
  }

  /** A restarting pod has no DNS record for longer than the retries of other failures last. */
  private boolean isRetryableUnknownHost(Failure failure) {
    return failure.category == Failure.Category.UNKNOWN_HOST
        && maxRetries > 0
        && !timeouts.isInProcess();
  }

  ChunkReassembler<ComparisonResult> getResponse() {
    return requireNonNull(successfulAttempt).reassembler;
  }

  /** Null if the attempt was lost. */
  private @Nullable Reply runAttempt(
      @Nullable Address comparator,
      BiFunction<CorrelationId, String, List<Task>> tasks,
      Function<CorrelationId, Iterator<ScanResultChunk>> results)
      throws InterruptedException {
    RequestAttempt attempt = dispatcher.startAttempt(runId);
    try {
      Map<Address, SourceText> connections = new LinkedHashMap<>();
      for (Task task :
          tasks.apply(attempt.correlationId, comparator == null ? "" : comparator.name)) {
        task.getRoute().forEach(connections::putIfAbsent);
        attempt.queues.addAll(connections.keySet());
        send(task.getAddress(), task);
      }
      for (Iterator<ScanResultChunk> chunks = results.apply(attempt.correlationId);
          chunks.hasNext(); ) {
        send(requireNonNull(comparator), chunks.next());
      }
      attempt.sinceActivity.restart();
      Reply reply = awaitReply(attempt, connections, comparator);
      if (reply == null || reply instanceof Reply.Failed) {
        dispatcher.cancel(attempt.correlationId.attemptId);
      } else {
        successfulAttempt = attempt;
      }
      return reply;
    } catch (InterruptedException e) {
      // Otherwise the task would go on, and a load would commit, while the run is cleaning up.
      dispatcher.cancel(attempt.correlationId.attemptId);
      throw e;
    } finally {
      dispatcher.endAttempt(attempt);
      if (successfulAttempt == null) {
        attempt.reassembler.close();
      }
    }
  }

  private @Nullable Reply awaitReply(
      RequestAttempt attempt, Map<Address, SourceText> connections, @Nullable Address comparator)
      throws InterruptedException {
    Stopwatch sinceServed = new Stopwatch();
    Stopwatch sinceConnected = new Stopwatch();
    while (true) {
      Optional<Address> unserved =
          connections.keySet().stream()
              .filter(queue -> !workerRegistry.isServed(queue))
              .findFirst();
      if (unserved.isEmpty()) {
        sinceServed.restart();
      } else if (attempt.sinceActivity.exceeds(timeouts.discovery)
          && !isAwaitingUpgrade(sinceServed)) {
        boolean neverServed =
            !workerRegistry.wasServed(unserved.get()) && sinceConnected.exceeds(timeouts.discovery);
        if (neverServed || sinceServed.exceeds(timeouts.outage)) {
          throw createNoWorkerError(
              unserved.get().kind, requireNonNull(connections.get(unserved.get())));
        }
      }
      if (!workerRegistry.hasLiveWorker()
          && !workerRegistry.getQueuesOfKind(Address.Kind.INSTANCE).isEmpty()) {
        sinceConnected.restart();
      }
      Reply reply = attempt.pollReply(POLL_INTERVAL);
      if (reply != null || isLost(attempt, connections.keySet(), comparator)) {
        return reply;
      }
      progress.accept(attempt.getRowCount());
    }
  }

  /** Whether the attempt is neither running on a worker nor queued. */
  private boolean isLost(
      RequestAttempt attempt, Set<Address> queues, @Nullable Address comparator) {
    if (comparator != null && !workerRegistry.isServed(comparator)) {
      return true;
    }
    boolean drained =
        queues.stream().allMatch(workerRegistry::isDrained)
            && (comparator == null || workerRegistry.isDrained(comparator));
    return attempt.sinceActivity.exceeds(
        drained ? timeouts.heartbeat : timeouts.heartbeat.multipliedBy(QUEUE_TIMEOUT_FACTOR));
  }

  private void send(Address address, Message message) throws InterruptedException {
    Stopwatch stopwatch = new Stopwatch();
    while (true) {
      try {
        dispatcher.sender.send(address, message);
        return;
      } catch (TransientException failure) {
        if (stopwatch.exceeds(timeouts.outage)) {
          throw failure;
        }
        Thread.sleep(POLL_INTERVAL.toMillis());
      }
    }
  }

  private Address awaitComparator() throws InterruptedException {
    Stopwatch stopwatch = new Stopwatch();
    while (true) {
      Optional<Address> comparator = workerRegistry.nextComparator();
      if (comparator.isPresent()) {
        return comparator.get();
      }
      boolean neverSeen = workerRegistry.getQueuesOfKind(Address.Kind.INSTANCE).isEmpty();
      if (stopwatch.exceeds(neverSeen ? timeouts.discovery.multipliedBy(3) : timeouts.outage)
          && !isAwaitingUpgrade(stopwatch)) {
        throw new TransientException("No comparator is running." + buildUpgradeHint());
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
    }
  }

  /** During an upgrade, the workers of this coordinator's release may not have started yet. */
  private boolean isAwaitingUpgrade(Stopwatch sinceServed) {
    return workerRegistry.hasSeenOtherRelease(timeouts.outage)
        && !sinceServed.exceeds(timeouts.outage.multipliedBy(UPGRADE_TIMEOUT_FACTOR));
  }

  private String buildUpgradeHint() {
    return workerRegistry.hasSeenOtherRelease(timeouts.outage)
        ? " Some workers run another release than the coordinator: upgrade all services."
        : "";
  }

  private UserErrorException createNoWorkerError(Address.Kind kind, SourceText connection) {
    String variable =
        "TIEOUT_CONNECTION_" + Address.ofConnection(connection.text).name.toUpperCase(Locale.ROOT);
    List<String> served =
        workerRegistry.getQueuesOfKind(kind).stream()
            .filter(workerRegistry::isServed)
            .map(queue -> queue.name)
            .collect(toList());
    String service = kind == Address.Kind.WRITER ? "history-writer" : "extractor";
    String message =
        timeouts.isInProcess()
            ? String.format(
                dispatcher.isLocalServer
                    ? "The server has no connection `%s`: restart it with %s set."
                    : "There is no connection `%s`: add it under `connections`, or set %s.",
                connection,
                variable)
            : String.format(
                "No %s serves the connection `%s`: start one with %s set.",
                service, connection, variable);
    return connection.toError(
        message + Suggestion.suggestName(connection.text, served) + buildUpgradeHint());
  }
}
