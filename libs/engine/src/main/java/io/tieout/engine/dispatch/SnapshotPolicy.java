package io.tieout.engine.dispatch;

import static java.util.stream.Collectors.toList;

import io.tieout.core.job.JobLimits;
import io.tieout.core.job.SourceText;
import io.tieout.core.partition.ScanFilter;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.replication.DatabaseIdentity;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.ScanSpec;
import io.tieout.protocol.Address;
import io.tieout.protocol.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * How the two sides of a request come to share a snapshot, where they are in one database. Each
 * request has its own, so none is held for longer than its scans take.
 */
final class SnapshotPolicy {
  /** For datasets of two databases. */
  static final SnapshotPolicy NONE = new SnapshotPolicy(List.of(), List.of(), false, false);

  /** Up to this many rows, a second session costs more than it saves. */
  private static final long MAX_SMALL_ROWS = 20_000;

  /** The connections that can read both sides in one session. */
  private final List<SourceText> connections;

  private final List<String> defaultSchemas;
  private final boolean canExport;
  private final boolean isSmall;
  private final AtomicInteger nextConnection = new AtomicInteger();

  private SnapshotPolicy(
      List<SourceText> connections,
      List<String> defaultSchemas,
      boolean canExport,
      boolean isSmall) {
    this.connections = connections;
    this.defaultSchemas = defaultSchemas;
    this.canExport = canExport;
    this.isSmall = isSmall;
  }

  /** {@code connections} and {@code sides} each have the source's, then the target's. */
  static SnapshotPolicy of(
      List<SourceText> connections, List<DatasetMetadata> sides, JobLimits limits) {
    DatabaseIdentity source = sides.get(0).database;
    DatabaseIdentity target = sides.get(1).database;
    // Behind a load balancer, the sides may have been described by different servers.
    boolean isOneConnection =
        !source.databaseId.isEmpty()
            && Address.ofConnection(connections.get(0).text)
                .equals(Address.ofConnection(connections.get(1).text));
    if (!isOneConnection && !source.isSameDatabase(target)) {
      return NONE;
    }
    List<SourceText> limited =
        connections.stream()
            .filter(connection -> !limits.get(connection).isUnlimited())
            .limit(1)
            .collect(toList());
    boolean canShareSession = isOneConnection || source.canShareSession(target);
    return new SnapshotPolicy(
        !canShareSession ? List.of() : limited.isEmpty() ? connections : limited,
        List.of(source.defaultSchema, target.defaultSchema),
        source.exportsSnapshots && limited.isEmpty(),
        sides.stream().allMatch(side -> !side.grouped && side.estimatedRows <= MAX_SMALL_ROWS));
  }

  boolean isEnabled() {
    return canExport || canShareSession();
  }

  boolean canShareSession() {
    return !connections.isEmpty();
  }

  /** An exported snapshot keeps the scans of a long request parallel, at the cost of a session. */
  boolean prefersExport(ComparisonSpec spec, List<ScanSpec> scans) {
    boolean isShort =
        isSmall
            || (scans.size() == 2 && scans.get(0).filter.keys != null)
            || (arePartitionPairs(spec, scans) && !spec.coalesced);
    return canExport && !(isShort && canShareSession());
  }

  /** Puts the scans that must agree with each other into one transaction. */
  List<Task> batchInSharedSessions(List<Task.Extract> scans, ScanBatcher batcher) {
    List<ScanSpec> specs = scans.stream().map(task -> task.scan).collect(toList());
    int length = arePartitionPairs(scans.get(0).spec, specs) ? 2 : scans.size();
    List<List<Task.Extract>> transactions = new ArrayList<>();
    for (int from = 0; from < scans.size(); from += length) {
      transactions.add(scans.subList(from, from + length));
    }
    SourceText connection =
        connections.get(Math.floorMod(nextConnection.getAndIncrement(), connections.size()));
    return batcher.batch(transactions, connection, defaultSchemas);
  }

  /** Whether each scan of the source is followed by the target's scan of the same keys. */
  private static boolean arePartitionPairs(ComparisonSpec spec, List<ScanSpec> scans) {
    for (int index = 0; index < scans.size(); index++) {
      ScanFilter filter = scans.get(index).filter;
      boolean isOneRange =
          filter.boundaries == null
              ? spec.rangeKey >= 0 && filter.ranges != null
              : filter.boundaries.getRangeCount() == 1;
      if (!isOneRange || scans.get(index).side.ordinal() != index % 2) {
        return false;
      }
    }
    return true;
  }
}
