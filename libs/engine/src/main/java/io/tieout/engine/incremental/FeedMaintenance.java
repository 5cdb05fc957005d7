package io.tieout.engine.incremental;

import static java.util.stream.Collectors.toList;

import io.tieout.core.error.TieoutException;
import io.tieout.core.incremental.ChangeFeed;
import io.tieout.core.job.Job;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.protocol.ChangeReply;
import io.tieout.protocol.ChangeTask;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Confirms, checks and drops the feeds of incremental jobs. */
public final class FeedMaintenance {
  private final WorkerClient client;

  public FeedMaintenance(WorkerClient client) {
    this.client = client;
  }

  /**
   * Enforces the WAL limit of each feed in the state {@code head}. Returns the most bytes that one
   * of them retains.
   */
  public long checkFeeds(byte[] head) {
    return mapEveryFeed(listFeeds(head), feed -> maintainFeed(feed, "")).stream()
        .max(Comparator.naturalOrder())
        .orElse(0L);
  }

  /**
   * Drops the feeds in the stored state, and those that {@code job} would use, in case its state
   * was lost. Then deletes the state. Returns a sentence for each object that it dropped.
   */
  public List<String> resetJob(IncrementalStore.StateLock lock, @Nullable Job job) {
    Map<List<String>, ChangeFeed> feeds = new LinkedHashMap<>();
    Optional<byte[]> head = lock.readHead();
    Stream.concat(
            job == null ? Stream.empty() : new JobFeeds(job).listFeeds().stream(),
            head.stream().flatMap(bytes -> listFeeds(bytes).stream()))
        .forEach(feed -> feeds.putIfAbsent(List.of(feed.role, feed.connection.text), feed));
    List<String> sentences = new ArrayList<>();
    mapEveryFeed(
            feeds.values(),
            feed ->
                dropFeed(feed).stream()
                    .map(object -> "Dropped " + object + " on `" + feed.connection + "`."))
        .forEach(dropped -> dropped.forEach(sentences::add));
    lock.deleteState();
    head.ifPresent(bytes -> sentences.add("Deleted the job's stored state."));
    return sentences;
  }

  private static List<ChangeFeed> listFeeds(byte[] head) {
    return JobState.decode(head).feeds.stream().map(state -> state.feed).collect(toList());
  }

  /**
   * Throws the first failure only after every {@code request}, so that an unavailable database
   * leaves no slot in another.
   */
  private static <T> List<T> mapEveryFeed(
      Collection<ChangeFeed> feeds, Function<ChangeFeed, T> request) {
    List<T> results = new ArrayList<>();
    List<TieoutException> failures = new ArrayList<>();
    for (ChangeFeed feed : feeds) {
      try {
        results.add(request.apply(feed));
      } catch (TieoutException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      throw failures.get(0);
    }
    return results;
  }

  long maintainFeed(ChangeFeed feed, String position) {
    return client.request(
            id -> new ChangeTask.MaintainFeed(id, feed, position), ChangeReply.FeedMaintained.class)
        .retainedBytes;
  }

  List<String> dropFeed(ChangeFeed feed) {
    return client.request(id -> new ChangeTask.DropFeed(id, feed), ChangeReply.FeedDescribed.class)
        .lines;
  }

  /** Returns false if the database is unavailable or refuses. A later run repeats the request. */
  static boolean tryRequest(Runnable request) {
    try {
      request.run();
      return true;
    } catch (TieoutException e) {
      return false;
    }
  }
}
