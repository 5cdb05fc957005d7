package io.tieout.engine.dispatch;

import static java.util.stream.Collectors.toList;

import io.tieout.core.job.SourceText;
import io.tieout.protocol.Address;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.Task;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns the scans of one request into tasks. */
final class ScanBatcher {
  private final SessionLimiter limiter;

  ScanBatcher(SessionLimiter limiter) {
    this.limiter = limiter;
  }

  /** Each scan is a transaction on its own connection. */
  List<Task> batchSeparately(List<Task.Extract> scans) {
    Map<Address, List<Task.Extract>> byQueue = new LinkedHashMap<>();
    List<Task> tasks = new ArrayList<>();
    for (Task.Extract scan : scans) {
      if (limiter.limits.get(scan.connection).isUnlimited()) {
        tasks.add(scan);
      } else {
        byQueue.computeIfAbsent(scan.getAddress(), queue -> new ArrayList<>()).add(scan);
      }
    }
    for (List<Task.Extract> limited : byQueue.values()) {
      List<List<Task.Extract>> transactions = limited.stream().map(List::of).collect(toList());
      tasks.addAll(batch(transactions, limited.get(0).connection, List.of()));
    }
    return tasks;
  }

  /** Distributes {@code transactions} over as many tasks as {@code connection} allows. */
  List<Task> batch(
      List<List<Task.Extract>> transactions, SourceText connection, List<String> sharedSchemas) {
    int taskCount = Math.min(transactions.size(), limiter.getCapacity(connection));
    CorrelationId id = transactions.get(0).get(0).correlationId;
    List<Task> tasks = new ArrayList<>();
    for (int task = 0; task < taskCount; task++) {
      List<List<Task.Extract>> assigned = new ArrayList<>();
      for (int index = task; index < transactions.size(); index += taskCount) {
        assigned.add(transactions.get(index));
      }
      tasks.add(
          new Task.ExtractBatch(
              id, connection, assigned, sharedSchemas, limiter.limits.get(connection)));
    }
    return tasks;
  }
}
