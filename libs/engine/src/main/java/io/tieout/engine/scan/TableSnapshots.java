package io.tieout.engine.scan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.plan.Side;
import io.tieout.core.task.ScanSpec;
import io.tieout.engine.checkpoint.Checkpoints;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.DatasetPair;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.DivisionReply;
import io.tieout.protocol.DivisionTask;
import io.tieout.protocol.Reply;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The exported snapshots in which the slices of some scans are read. A side that is read by
 * physical addresses needs one, and two sides in one database share theirs.
 */
final class TableSnapshots implements AutoCloseable {
  private final WorkerClient client;
  private final DatasetPair sides;
  private final List<CorrelationId> exports = new ArrayList<>();
  private final Map<Side, String> snapshots = new EnumMap<>(Side.class);
  private final Map<Side, String> versions = new EnumMap<>(Side.class);

  TableSnapshots(WorkerClient client, DatasetPair sides) {
    this.client = client;
    this.sides = sides;
  }

  /** Does nothing for a scan that needs no snapshot, or if its connection cannot export one. */
  void exportFor(ScanSpec scan, Checkpoints checkpoints) {
    boolean needsSnapshot = scan.filter.isPhysical() || client.sharesSnapshots();
    if (needsSnapshot && scan.query.snapshot.isEmpty() && !snapshots.containsKey(scan.side)) {
      String shared = client.sharesSnapshots() ? snapshots.get(scan.side.getOpposite()) : null;
      snapshots.put(scan.side, shared != null ? shared : exportSnapshot(scan.side));
      if (scan.filter.isPhysical() && checkpoints.isDurable() && !getSnapshot(scan).isEmpty()) {
        versions.put(scan.side, readVersion(scan, checkpoints.withScope(scan.side + " versions")));
      }
    }
  }

  /** Empty if {@code scan} reads the current state. */
  String getSnapshot(ScanSpec scan) {
    return snapshots.getOrDefault(scan.side, scan.query.snapshot);
  }

  /** Slices of {@code side} that were read in snapshots of one version cover each row once. */
  String getVersion(Side side) {
    return versions.getOrDefault(side, "");
  }

  @Override
  public void close() {
    exports.forEach(client::releaseUninterruptibly);
  }

  private String exportSnapshot(Side side) {
    Stream<Side> readers = client.sharesSnapshots() ? Stream.of(Side.values()) : Stream.of(side);
    if (!readers.allMatch(
        reader ->
            client.canExportSnapshot(sides.getConnection(reader), sides.getMetadata(reader)))) {
      return "";
    }
    Reply.SnapshotExported exported =
        requireNonNull(client.exportSnapshot(sides.getConnection(side)));
    exports.add(exported.correlationId);
    return exported.snapshot;
  }

  /** Continues the last version in {@code log} if the table is unchanged, or appends a new one. */
  private String readVersion(ScanSpec scan, Checkpoints log) {
    List<String> logged =
        Stream.iterate(0, index -> index + 1)
            .map(index -> log.find(index.toString(), String.class))
            .takeWhile(Optional::isPresent)
            .map(Optional::orElseThrow)
            .collect(toList());
    String previous = logged.isEmpty() ? "" : logged.get(logged.size() - 1);
    DatasetQuery query = scan.query.withSnapshot(getSnapshot(scan));
    String version =
        client.requestWithRetries(
                id -> new DivisionTask.ReadTableVersion(id, query, previous),
                DivisionReply.TableVersion.class)
            .version;
    if (!version.equals(previous)) {
      log.save(String.valueOf(logged.size()), version);
    }
    return version;
  }
}
