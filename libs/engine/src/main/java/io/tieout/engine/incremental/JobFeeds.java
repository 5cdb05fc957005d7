package io.tieout.engine.incremental;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.incremental.ChangeFeed;
import io.tieout.core.job.Compare;
import io.tieout.core.job.IncrementalOptions;
import io.tieout.core.job.Job;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Suite;
import io.tieout.core.plan.Side;
import io.tieout.protocol.Address;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Names the feeds of a job. A name follows from the side, so that renaming a connection leaves no
 * slot behind.
 */
final class JobFeeds {
  private final Job job;

  /** Each side's default connection, then those that single tables of a suite name. */
  private final Map<Side, List<SourceText>> connections = new EnumMap<>(Side.class);

  JobFeeds(Job job) {
    this.job = job;
    List<Compare> comparisons =
        job.findSuite()
            .map(Suite::listComparisons)
            .orElseGet(() -> job.findCompare().stream().collect(toList()));
    for (Side side : Side.values()) {
      connections.put(
          side,
          Stream.concat(
                  job.findLoad().stream()
                      .map(load -> side.select(load.source.connection, load.target.connection)),
                  comparisons.stream()
                      .map(compare -> side.select(compare.source, compare.target).connection))
              .collect(toList()));
    }
  }

  ChangeFeed getFeed(Side side, SourceText connection) {
    Address address = Address.ofConnection(connection.text);
    boolean isDefault =
        address.equals(Address.ofConnection(requireNonNull(connections.get(side)).get(0).text));
    IncrementalOptions options = job.incremental;
    return new ChangeFeed(
        job.name,
        side.select("source", "target") + (isDefault ? "" : " " + address.name),
        connection,
        options == null ? null : options.publication,
        options == null ? 0 : options.maxWalBytes);
  }

  List<ChangeFeed> listFeeds() {
    List<ChangeFeed> feeds = new ArrayList<>();
    connections.forEach(
        (side, names) -> names.forEach(connection -> feeds.add(getFeed(side, connection))));
    return feeds;
  }
}
