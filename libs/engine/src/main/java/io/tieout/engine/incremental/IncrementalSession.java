package io.tieout.engine.incremental;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.core.error.TieoutException;
import io.tieout.core.error.TransientException;
import io.tieout.core.incremental.ChangeFeed;
import io.tieout.core.incremental.KeyTrace;
import io.tieout.core.job.IncrementalOptions;
import io.tieout.core.job.Job;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.plan.Side;
import io.tieout.core.result.IncrementalPlan;
import io.tieout.core.result.TableResult;
import io.tieout.engine.dispatch.Parallel;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.protocol.ChangeReply;
import io.tieout.protocol.ChangeTask;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * One run of an incremental job. Its tables register first. Then {@link #readLogs} reads each log
 * once, the tables are compared, and {@link #commit} stores their state before it releases any log.
 */
public final class IncrementalSession {
  /** What a session may change. */
  public enum Mode {
    RUN,
    /** Advances the state only if the result has not changed, and creates nothing. */
    POLL,
    /** Changes nothing. */
    DRY_RUN
  }

  public final Mode mode;
  final IncrementalOptions options;
  final PageAllocator pages;
  final Instant startTime = Instant.now();
  private final JobFeeds feeds;
  private final IncrementalStore.StateLock lock;
  private final Map<String, FeedReader> readers = new ConcurrentSkipListMap<>();
  private final Map<String, TrackedTable> tables = new ConcurrentSkipListMap<>();
  private JobState stored;

  public IncrementalSession(Job job, IncrementalStore.StateLock lock, Mode mode) {
    this.mode = mode;
    this.options = requireNonNull(job.incremental);
    this.feeds = new JobFeeds(job);
    this.lock = lock;
    this.stored = lock.readHead().map(JobState::decode).orElse(JobState.EMPTY);
    this.pages = new PageAllocator(lock, stored.listUsedPages());
  }

  /** A session without stored state, which can only {@link #explain}. */
  public static IncrementalSession createForPlan(Job job) {
    return new IncrementalSession(job, new EmptyStateLock(), Mode.DRY_RUN);
  }

  FeedReader getReader(Side side, SourceText connection) {
    ChangeFeed feed = feeds.getFeed(side, connection);
    return readers.computeIfAbsent(feed.role, role -> new FeedReader(feed));
  }

  /** Asks which of the columns of {@code query} at {@code positions} its connection's log lists. */
  KeyTrace traceKeys(
      WorkerClient client, FeedReader reader, DatasetQuery query, List<Integer> positions) {
    return client.request(
            id -> new ChangeTask.TraceKeys(id, query, positions, reader.feed),
            ChangeReply.KeysTraced.class)
        .trace;
  }

  /** {@code name} is empty outside a suite. */
  TrackedTable addTable(String name) {
    TrackedTable table = new TrackedTable(this, isSameJob() ? stored.tables.get(name) : null);
    tables.put(name, table);
    return table;
  }

  /**
   * Registers a table that only one side of a suite has, so that a poll notices when it appears or
   * disappears.
   */
  public void addUnpairedTable(TableResult table) {
    addTable("\0" + table.outcome + " " + table.name)
        .finish(true, List.of(), RowCountIndex.EMPTY, "", 1, 0);
  }

  /** Why a table has no state. */
  String describeMissingState() {
    if (stored.jobHash.isEmpty()) {
      return "This is the job's first run, or its state was reset.";
    }
    return isSameJob()
        ? "The table is new, or its last run did not finish."
        : "The job or a variable has changed.";
  }

  private boolean isSameJob() {
    return stored.jobHash.equals(options.jobHash);
  }

  /** Whether the stored state has exactly the tables that have registered. */
  public boolean hasSameTables() {
    return isSameJob() && stored.tables.keySet().equals(tables.keySet());
  }

  /** Reads the changes to all tables that have registered. */
  public void readLogs(WorkerClient client) {
    List<FeedReader> used =
        readers.values().stream().filter(FeedReader::hasTables).collect(toList());
    dropReplacedFeeds(client, used);
    if (mode == Mode.RUN
        && tables.values().stream().anyMatch(table -> table.findObstacle().isPresent())) {
      // A table that has lost its replica identity must not stay published during a full pass.
      FeedMaintenance.tryRequest(() -> new FeedMaintenance(client).checkFeeds(stored.encode()));
    }

    registerFeeds(used);
    Parallel.map(
        used,
        used.size(),
        reader -> {
          String position =
              isSameJob()
                  ? stored.findFeed(reader.feed).map(state -> state.position).orElse("")
                  : "";
          reader.readChanges(client, position, mode == Mode.RUN);
          return reader;
        });
  }

  /**
   * A feed whose connection has changed is dropped before its successor exists, since both may be
   * the same slot.
   */
  private void dropReplacedFeeds(WorkerClient client, List<FeedReader> used) {
    if (mode != Mode.RUN) {
      return;
    }
    List<JobState.FeedState> remaining = new ArrayList<>();
    for (JobState.FeedState old : stored.feeds) {
      boolean isReplaced =
          used.stream()
              .anyMatch(
                  reader -> reader.feed.role.equals(old.feed.role) && !old.hasFeed(reader.feed));
      if (!isReplaced || !tryRetireFeed(client, old.feed)) {
        remaining.add(old);
      }
    }
    stored = new JobState(stored.jobHash, remaining, stored.tables);
  }

  /**
   * Returns false if the database is unavailable, so that a later run drops {@code feed}. Any other
   * failure is permanent, as after the removal of its connection.
   */
  private static boolean tryRetireFeed(WorkerClient client, ChangeFeed feed) {
    try {
      new FeedMaintenance(client).dropFeed(feed);
      return true;
    } catch (TieoutException e) {
      return !(e instanceof TransientException);
    }
  }

  /** Starts the feed of {@code reader} at its log's present end. */
  void restartFeed(WorkerClient client, FeedReader reader) {
    dropReplacedFeeds(client, List.of(reader));
    registerFeeds(List.of(reader));
    reader.readChanges(client, "", true);
  }

  /**
   * A feed is stored before it is created, so that it is monitored and dropped even if this run
   * does not finish.
   */
  private void registerFeeds(List<FeedReader> used) {
    List<JobState.FeedState> registered = new ArrayList<>(stored.feeds);
    used.stream()
        .filter(reader -> stored.findFeed(reader.feed).isEmpty())
        .forEach(reader -> registered.add(new JobState.FeedState(reader.feed, "")));
    if (mode == Mode.RUN && registered.size() > stored.feeds.size()) {
      stored = new JobState(stored.jobHash, registered, stored.tables);
      lock.writeHead(stored.encode(), null);
    }
  }

  /**
   * Stores the state of the tables that finished, then confirms the log positions that it reflects.
   */
  public void commit(WorkerClient client) {
    Map<String, TableState> states = new HashMap<>();
    tables.forEach(
        (name, table) -> table.findNewState().ifPresent(state -> states.put(name, state)));
    FeedMaintenance maintenance = new FeedMaintenance(client);
    List<JobState.FeedState> kept = new ArrayList<>();
    List<FeedReader> positioned =
        readers.values().stream().filter(FeedReader::hasPosition).collect(toList());
    positioned.forEach(
        reader -> kept.add(new JobState.FeedState(reader.feed, reader.getBatch().position)));
    for (JobState.FeedState old : stored.feeds) {
      // Only dropReplacedFeeds drops a feed whose role is still in use.
      boolean isRoleInUse =
          positioned.stream().anyMatch(reader -> reader.feed.role.equals(old.feed.role));
      if (positioned.stream().noneMatch(reader -> old.hasFeed(reader.feed))
          && (isRoleInUse
              || mode != Mode.RUN
              || !FeedMaintenance.tryRequest(() -> maintenance.dropFeed(old.feed)))) {
        kept.add(new JobState.FeedState(old.feed, ""));
      }
    }
    pages.flush();
    lock.writeHead(
        new JobState(options.jobHash, kept, states).encode(), computeStatus(states.values()));
    Parallel.map(
        positioned.stream().filter(reader -> reader.getBatch().needsConfirmation).collect(toList()),
        positioned.size(),
        reader ->
            FeedMaintenance.tryRequest(
                () -> maintenance.maintainFeed(reader.feed, reader.getBatch().position)));
  }

  private IncrementalStatus computeStatus(Collection<TableState> states) {
    Instant verifiedUpTo =
        states.stream()
            .map(state -> state.outcome.verifiedTime)
            .min(Comparator.naturalOrder())
            .orElse(startTime);
    return new IncrementalStatus(
        states.size() == tables.size() ? verifiedUpTo : null,
        states.stream().mapToLong(state -> state.outcome.differenceCount).sum(),
        options.maxWalBytes);
  }

  /**
   * What the registered tables need in their databases, and why any of them would always be read in
   * full.
   */
  public IncrementalPlan explain(WorkerClient client) {
    List<String> obstacles = new ArrayList<>();
    tables.forEach(
        (name, table) ->
            table
                .findObstacle()
                .ifPresent(
                    obstacle ->
                        obstacles.add(
                            (name.isEmpty()
                                    ? "Every run is a full one. "
                                    : "Every run reads `" + name + "` in full. ")
                                + obstacle)));
    List<IncrementalPlan.DatabaseSetup> databases = new ArrayList<>();
    for (FeedReader reader : readers.values()) {
      List<String> lines = reader.describeSetup(client);
      if (!lines.isEmpty()) {
        databases.add(new IncrementalPlan.DatabaseSetup(reader.feed.connection.text, lines));
      }
    }
    return new IncrementalPlan(obstacles, databases);
  }
}
