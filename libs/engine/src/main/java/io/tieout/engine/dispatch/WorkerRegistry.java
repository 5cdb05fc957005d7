package io.tieout.engine.dispatch;

import static java.util.stream.Collectors.toList;

import io.tieout.protocol.Address;
import io.tieout.protocol.WorkerHeartbeat;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The workers that have sent heartbeats, by the queues that they consume from. */
final class WorkerRegistry {
  private static final Duration RETENTION = Duration.ofHours(1);

  private final Duration heartbeatTimeout;
  private final Map<Address, Map<String, WorkerState>> workers = new HashMap<>();
  private int nextIndex;
  private @Nullable Stopwatch sinceOtherRelease;

  private static final class WorkerState {
    final Stopwatch sinceHeartbeat = new Stopwatch();
    final Stopwatch sinceBusy = new Stopwatch();
    int concurrency;
    /** How long it had had free capacity at its last heartbeat. */
    Duration idleTime = Duration.ZERO;
  }

  WorkerRegistry(Duration heartbeatTimeout) {
    this.heartbeatTimeout = heartbeatTimeout;
  }

  synchronized void onHeartbeat(WorkerHeartbeat heartbeat) {
    for (WorkerHeartbeat.QueueConsumerStatus consumer : heartbeat.consumers) {
      Address queue = heartbeat.role.getQueueAddress(consumer.name);
      WorkerState worker =
          workers
              .computeIfAbsent(queue, address -> new HashMap<>())
              .computeIfAbsent(heartbeat.instance, instance -> new WorkerState());
      if (!consumer.hasCapacity || !isAlive(worker)) {
        worker.sinceBusy.restart();
      }
      worker.sinceHeartbeat.restart();
      worker.concurrency = consumer.concurrency;
      worker.idleTime = worker.sinceBusy.getElapsed();
    }
  }

  synchronized void onOtherReleaseHeartbeat() {
    sinceOtherRelease = new Stopwatch();
  }

  /** Whether a worker with another message format sent a heartbeat within {@code period}. */
  synchronized boolean hasSeenOtherRelease(Duration period) {
    return sinceOtherRelease != null && !sinceOtherRelease.exceeds(period);
  }

  synchronized void evictExpired() {
    for (Map<String, WorkerState> consumers : workers.values()) {
      consumers.values().removeIf(worker -> worker.sinceHeartbeat.exceeds(RETENTION));
    }
    workers.values().removeIf(Map::isEmpty);
  }

  synchronized boolean wasServed(Address queue) {
    return workers.containsKey(queue);
  }

  synchronized boolean isServed(Address queue) {
    return getLiveWorkers(queue).findAny().isPresent();
  }

  synchronized boolean hasLiveWorker() {
    return workers.keySet().stream().anyMatch(this::isServed);
  }

  /** Whether {@code queue} has been empty for at least the heartbeat timeout. */
  synchronized boolean isDrained(Address queue) {
    return getLiveWorkers(queue)
        .anyMatch(worker -> worker.idleTime.compareTo(heartbeatTimeout) >= 0);
  }

  synchronized List<Address> getQueues() {
    return List.copyOf(workers.keySet());
  }

  synchronized long countWorkers(Address queue) {
    return getLiveWorkers(queue).count();
  }

  synchronized int getConcurrency(Address queue) {
    return getLiveWorkers(queue).mapToInt(worker -> worker.concurrency).sum();
  }

  synchronized List<Address> getQueuesOfKind(Address.Kind kind) {
    return workers.keySet().stream().filter(queue -> queue.kind == kind).collect(toList());
  }

  /** Selects a live comparator, round-robin. */
  synchronized Optional<Address> nextComparator() {
    List<Address> live =
        getQueuesOfKind(Address.Kind.INSTANCE).stream().filter(this::isServed).collect(toList());
    return live.isEmpty()
        ? Optional.empty()
        : Optional.of(live.get(Math.floorMod(nextIndex++, live.size())));
  }

  private Stream<WorkerState> getLiveWorkers(Address queue) {
    return workers.getOrDefault(queue, Map.of()).values().stream().filter(this::isAlive);
  }

  private boolean isAlive(WorkerState worker) {
    return !worker.sinceHeartbeat.exceeds(heartbeatTimeout);
  }
}
