package io.tieout.engine.dispatch;

import io.tieout.core.job.JobLimits;
import io.tieout.core.job.SourceText;
import io.tieout.protocol.Address;
import io.tieout.protocol.Task;
import io.tieout.protocol.WriterTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Keeps the extractor tasks of one run within the {@code sessions} limit of each connection. */
final class SessionLimiter {
  /** The sessions of one request. */
  final class Lease implements AutoCloseable {
    private final List<Runnable> releases = new ArrayList<>();

    /** Releases its sessions, then waits for one for each of {@code tasks}, which it returns. */
    List<Task> renew(List<Task> tasks) {
      close();
      // Every request takes the connections in the same order, so that none can deadlock.
      Map<String, List<Task>> byConnection = new TreeMap<>();
      for (Task task : tasks) {
        if (!(task instanceof WriterTask)) {
          byConnection.computeIfAbsent(task.getAddress().name, name -> new ArrayList<>()).add(task);
        }
      }
      for (List<Task> group : byConnection.values()) {
        Permits permits = findPermits(group.get(0).connection);
        if (permits != null) {
          try {
            permits.available.acquire(group.size());
          } catch (InterruptedException e) {
            throw Interrupts.toCancellation();
          }
          releases.add(() -> permits.available.release(group.size()));
        }
      }
      return tasks;
    }

    @Override
    public void close() {
      releases.forEach(Runnable::run);
      releases.clear();
    }
  }

  private static final class Permits {
    final Semaphore available;
    int capacity;

    Permits(int capacity) {
      this.available = new Semaphore(capacity, true);
      this.capacity = capacity;
    }
  }

  final JobLimits limits;
  private final Map<Address, Permits> permitsByQueue = new HashMap<>();

  SessionLimiter(JobLimits limits) {
    this.limits = limits;
  }

  /** The most tasks that one request may have on {@code connection}. */
  synchronized int getCapacity(SourceText connection) {
    Permits permits = findPermits(connection);
    return permits == null ? Integer.MAX_VALUE : permits.capacity;
  }

  /** Takes one session for the rest of the run, unless that would leave none. */
  synchronized boolean tryReserve(SourceText connection) {
    Permits permits = findPermits(connection);
    if (permits == null) {
      return true;
    }
    boolean reserved = permits.capacity > 1 && permits.available.tryAcquire();
    permits.capacity -= reserved ? 1 : 0;
    return reserved;
  }

  Lease createLease() {
    return new Lease();
  }

  private synchronized @Nullable Permits findPermits(SourceText connection) {
    int sessions = limits.get(connection).sessions;
    return sessions == 0
        ? null
        : permitsByQueue.computeIfAbsent(
            Address.ofConnection(connection.text), queue -> new Permits(sessions));
  }
}
