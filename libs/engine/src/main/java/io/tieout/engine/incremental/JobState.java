package io.tieout.engine.incremental;

import static java.util.Objects.requireNonNull;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.incremental.ChangeFeed;
import io.tieout.core.job.SourceText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The head of an incremental job's state. It is encoded by hand, since starting a mapper would
 * double a run's time.
 */
final class JobState {
  static final JobState EMPTY = new JobState("", List.of(), Map.of());

  /**
   * Increase it when the encoding of rows or pages changes. The feeds must stay readable, so that
   * they can be dropped.
   */
  private static final int TABLES_VERSION = 1;

  /** A feed, and the position up to which {@link #tables} reflect it. */
  static final class FeedState {
    final ChangeFeed feed;

    /** Empty while the feed is being created. */
    final String position;

    FeedState(ChangeFeed feed, String position) {
      this.feed = feed;
      this.position = position;
    }

    boolean hasFeed(ChangeFeed other) {
      return feed.role.equals(other.role) && feed.connection.text.equals(other.connection.text);
    }
  }

  final String jobHash;
  final List<FeedState> feeds;

  /** By name in a suite; else under the empty name. */
  final Map<String, TableState> tables;

  JobState(String jobHash, List<FeedState> feeds, Map<String, TableState> tables) {
    this.jobHash = jobHash;
    this.feeds = List.copyOf(feeds);
    this.tables = Map.copyOf(tables);
  }

  Optional<FeedState> findFeed(ChangeFeed feed) {
    return feeds.stream().filter(stored -> stored.hasFeed(feed)).findFirst();
  }

  BitSet listUsedPages() {
    BitSet usedPages = new BitSet();
    tables.values().forEach(table -> table.sourceRows.markPages(usedPages));
    return usedPages;
  }

  byte[] encode() {
    ByteSink sink = new ByteSink().putVarint(feeds.size());
    for (FeedState state : feeds) {
      ChangeFeed feed = state.feed;
      sink.putStrings(
              Arrays.asList(
                  feed.jobName, feed.role, feed.connection.text, feed.publication, state.position))
          .putLong(feed.maxWalBytes);
    }
    sink.putVarint(TABLES_VERSION)
        .putStrings(List.of(jobHash))
        .putStrings(List.copyOf(tables.keySet()));
    tables.keySet().forEach(name -> requireNonNull(tables.get(name)).writeTo(sink));
    return sink.toArray();
  }

  static JobState decode(byte[] head) {
    ByteSource source = new ByteSource(head);
    List<FeedState> feeds = new ArrayList<>();
    for (long remaining = source.getVarint(); remaining > 0; remaining--) {
      List<String> texts = source.getStrings();
      feeds.add(
          new FeedState(
              new ChangeFeed(
                  texts.get(0),
                  texts.get(1),
                  SourceText.of(texts.get(2)),
                  texts.get(3),
                  source.getLong()),
              texts.get(4)));
    }
    if (source.getVarint() != TABLES_VERSION) {
      return new JobState("", feeds, Map.of());
    }
    String jobHash = source.getStrings().get(0);
    Map<String, TableState> tables = new HashMap<>();
    for (String name : source.getStrings()) {
      tables.put(name, TableState.readFrom(source));
    }
    return new JobState(jobHash, feeds, tables);
  }
}
