package io.tieout.coordinator.incremental;

import static java.util.stream.Collectors.toList;

import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.tieout.coordinator.persistence.BlockingAdapter;
import io.tieout.coordinator.persistence.StoredRequest;
import io.tieout.coordinator.scheduling.PeriodicTask;
import io.tieout.core.error.TieoutException;
import io.tieout.core.job.Job;
import io.tieout.engine.IncrementalEngine;
import io.tieout.engine.JobEngine;
import io.tieout.engine.dispatch.Interrupts;
import io.tieout.engine.dispatch.Stopwatch;
import io.tieout.protocol.DaemonThreads;
import io.vertx.mutiny.pgclient.PgPool;
import io.vertx.mutiny.sqlclient.Row;
import io.vertx.mutiny.sqlclient.Tuple;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.enterprise.event.Observes;
import javax.inject.Singleton;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.jboss.logging.Logger;

/**
 * The incremental jobs of this deployment. Between their runs it enforces each job's limit on
 * retained WAL, and resets those that were stored and have been deleted, renamed or saved without
 * {@code incremental}.
 */
@Singleton
public class IncrementalJobs {
  private static final Logger LOG = Logger.getLogger(IncrementalJobs.class);
  private static final Duration RESET_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration DELETION_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration DELETION_POLL_INTERVAL = Duration.ofMillis(50);

  /** A database that is down delays one check by minutes. */
  private static final int CHECK_THREADS = 4;

  private static final String OVERVIEWS =
      "select job, verified_up_to, open_differences, retained_wal_bytes, max_wal_bytes from incremental_state";
  private static final String CLAIM_DUE =
      "update incremental_state set check_at = now() + interval '10 seconds'"
          + " where job in (select job from incremental_state where check_at <= now() for update skip locked) returning job";

  private final IncrementalEngine engine;
  private final PgPool pool;
  private final BlockingAdapter blocking;
  private final PeriodicTask task = new PeriodicTask("slots", this::startDueChecks);
  private final ExecutorService checkExecutor =
      Executors.newFixedThreadPool(CHECK_THREADS, DaemonThreads.newFactory("slot-check"));
  private final Set<String> checkedJobs = ConcurrentHashMap.newKeySet();

  IncrementalJobs(
      JobEngine engine, IncrementalStateTable states, PgPool pool, BlockingAdapter blocking) {
    this.engine = engine.openIncremental(states);
    this.pool = pool;
    this.blocking = blocking;
  }

  void start(@Observes StartupEvent event) {
    task.schedule(Duration.ofSeconds(2));
  }

  void stop(@Observes ShutdownEvent event) {
    task.stop();
    checkExecutor.shutdownNow();
  }

  public IncrementalEngine getEngine() {
    return engine;
  }

  /** By name. */
  public List<IncrementalOverview> listOverviews() {
    return query(OVERVIEWS + " order by job", Tuple.tuple()).stream()
        .map(IncrementalOverview::new)
        .collect(toList());
  }

  /** Empty unless an incremental job of that name has run since its last reset. */
  public Optional<IncrementalOverview> findOverview(String name) {
    return query(OVERVIEWS + " where job = $1", Tuple.of(name.replace('\0', '\uFFFD'))).stream()
        .map(IncrementalOverview::new)
        .findFirst();
  }

  /**
   * Returns a sentence on each thing that was dropped. {@code job} is null if only its name is
   * known.
   */
  public List<String> resetJob(String name, @Nullable Job job) {
    return engine.reset(name, job, RESET_TIMEOUT);
  }

  /**
   * Waits briefly for the reset of a stored job that was just deleted. If a database is down, it
   * happens later.
   */
  public void awaitReset(String deletedName) {
    if (query(
            "update incremental_state set is_stored = true, check_at = now() where job = $1 returning job",
            Tuple.of(deletedName))
        .isEmpty()) {
      return;
    }
    task.trigger();
    Stopwatch stopwatch = new Stopwatch();
    while (findOverview(deletedName).isPresent() && !stopwatch.exceeds(DELETION_TIMEOUT)) {
      Interrupts.sleep(DELETION_POLL_INTERVAL);
    }
  }

  private void startDueChecks() {
    for (Row row : query(CLAIM_DUE, Tuple.tuple())) {
      String name = row.getString("job");
      if (checkedJobs.add(name)) {
        checkExecutor.execute(() -> checkJob(name));
      }
    }
  }

  private void checkJob(String name) {
    try {
      for (Row state :
          query(
              "select head, is_stored, request from incremental_state s left join job j on j.name = s.job where s.job = $1",
              Tuple.of(name))) {
        String request = state.getString("request");
        if (state.getBoolean("is_stored")
            && (request == null || StoredRequest.fromJson(request).parse().incremental == null)) {
          resetJob(name, null).forEach(sentence -> LOG.infof("Job %s: %s", name, sentence));
        } else {
          long retainedBytes = engine.checkFeeds(state.getDelegate().getBuffer("head").getBytes());
          query(
              "update incremental_state set retained_wal_bytes = $2 where job = $1",
              Tuple.of(name, retainedBytes));
        }
      }
    } catch (TieoutException e) {
      LOG.warnf("Cannot check the replication slots of an incremental job. %s", e.getMessage());
    } finally {
      checkedJobs.remove(name);
    }
  }

  private List<Row> query(String sql, Tuple values) {
    List<Row> rows = new ArrayList<>();
    blocking.await(() -> pool.preparedQuery(sql).execute(values)).forEach(rows::add);
    return rows;
  }
}
