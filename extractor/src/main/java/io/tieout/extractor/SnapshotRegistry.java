package io.tieout.extractor;

import io.tieout.connectors.SharedSnapshot;
import io.tieout.connectors.TaskTransactions;
import io.tieout.protocol.CorrelationId;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** The snapshots that this extractor has exported, each on a dedicated session. */
final class SnapshotRegistry {
  private final Map<SharedSnapshot, CorrelationId> openSnapshots = new ConcurrentHashMap<>();

  /** Returns the snapshot's name; empty if the database cannot export one. */
  String exportSnapshot(CorrelationId correlationId, TaskTransactions transactions) {
    Optional<SharedSnapshot> snapshot = transactions.pool.exportSnapshot(transactions.connection);
    snapshot.ifPresent(exported -> openSnapshots.put(exported, correlationId));
    return snapshot.map(exported -> exported.name).orElse("");
  }

  void releaseUnless(Predicate<CorrelationId> isActive) {
    for (Map.Entry<SharedSnapshot, CorrelationId> open : Map.copyOf(openSnapshots).entrySet()) {
      if (!isActive.test(open.getValue()) && openSnapshots.remove(open.getKey(), open.getValue())) {
        open.getKey().close();
      }
    }
  }
}
