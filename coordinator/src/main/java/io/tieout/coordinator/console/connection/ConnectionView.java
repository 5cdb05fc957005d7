package io.tieout.coordinator.console.connection;

import static io.tieout.reports.NumberFormatter.formatCount;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.tieout.engine.JobEngine;
import io.tieout.protocol.Address;
import java.util.List;
import java.util.Map;

/** A connection that a worker has served within the last hour. */
public final class ConnectionView {
  public final String name;
  public final boolean readable;
  public final boolean writable;
  public final String state;
  public final String style;

  /** Such as "2 extractors, 1 history-writer". */
  public final String workers;

  private ConnectionView(String name, long extractorCount, long writerCount) {
    this.name = name;
    readable = extractorCount > 0;
    writable = writerCount > 0;
    state =
        readable
            ? (writable ? "read and write" : "read only")
            : writable ? "write only" : "not served";
    style = readable ? "good" : "warn";
    workers =
        formatCount(extractorCount, "extractor")
            + ", "
            + formatCount(writerCount, "history-writer");
  }

  /** Sorted by name. */
  public static List<ConnectionView> listConnections(JobEngine engine) {
    Map<Address, Long> workerCounts =
        engine.getStatistics().queues.stream()
            .collect(toMap(queue -> queue.address, queue -> queue.workers));
    return workerCounts.keySet().stream()
        .filter(
            address ->
                address.kind == Address.Kind.CONNECTION || address.kind == Address.Kind.WRITER)
        .map(address -> address.name)
        .distinct()
        .sorted()
        .map(
            name ->
                new ConnectionView(
                    name,
                    workerCounts.getOrDefault(Address.ofConnection(name), 0L),
                    workerCounts.getOrDefault(Address.ofWriter(name), 0L)))
        .collect(toList());
  }
}
