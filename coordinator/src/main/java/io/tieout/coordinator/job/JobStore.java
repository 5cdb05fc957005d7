package io.tieout.coordinator.job;

import static java.util.Objects.requireNonNullElse;

import io.smallrye.mutiny.Uni;
import io.tieout.coordinator.persistence.EpochSeconds;
import io.tieout.coordinator.persistence.RequestRejectedException;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StateTransactions;
import io.tieout.coordinator.persistence.StoredRun;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.inject.Singleton;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.hibernate.reactive.mutiny.Mutiny;

/**
 * Persists jobs. Two columns serve optimistic locking: {@code version} among editors, and {@code
 * turn} among schedulers.
 */
@Singleton
public class JobStore {
  private static final int MAX_JOBS = 1000;

  private static final String ADVANCE_TURN = "update job set turn = nextval('job_turn'), due_at = ";
  private static final String WHERE_TURN = " where name = ?1 and turn = ?2";

  /** The runs of a deleted job must not pass to another job that takes its name. */
  private static final String DETACH_RUNS =
      " detached as (update run set job = null from saved where run.job = saved.name";

  private final StateTransactions transactions;

  JobStore(StateTransactions transactions) {
    this.transactions = transactions;
  }

  /**
   * Replaces the job {@code name}, or inserts {@code job} and returns true. If the names differ,
   * the runs move to the new one. Throws unless {@code expectedVersion} is null, the stored
   * version, or 0 for a new job.
   */
  public boolean save(
      String name, @Nullable Long expectedVersion, JobDefinition job, String savedBy) {
    if (update(name, expectedVersion, job, savedBy)) {
      return false;
    }
    if (expectedVersion == null || expectedVersion == 0) {
      if (insert(job, savedBy)) {
        return true;
      }
      // A concurrent request may have inserted the job.
      if (update(name, expectedVersion, job, savedBy)) {
        return false;
      }
      throw createNameConflict(job.name);
    }
    StoredJob current =
        find(name)
            .orElseThrow(
                () ->
                    RequestRejectedException.ofConflict(
                        "The job "
                            + name
                            + " has been deleted or renamed since version "
                            + expectedVersion
                            + "."));
    throw current.getVersion() == expectedVersion
        ? createNameConflict(job.name)
        : RequestRejectedException.ofConflict(
            String.format(
                "The job %s has version %s, saved by %s, and not version %s. Load it again and repeat the edit.",
                name, current.getVersion(), current.getSavedBy(), expectedVersion));
  }

  /**
   * A resumed job is next due at its schedule's next time, so the times that it missed are skipped.
   */
  public void setPaused(String name, boolean paused) {
    for (StoredJob job = require(name); job.isPaused() != paused; job = require(name)) {
      Schedule schedule = job.parseSchedule();
      transactions.update(
          ADVANCE_TURN
              + "case when ?3 then to_timestamp(?4) end, paused = ?5 where name = ?1 and version = ?2",
          name,
          job.getVersion(),
          !paused && (job.isFollowing() || schedule != null),
          getFirstDueTime(schedule),
          paused);
    }
  }

  private boolean insert(JobDefinition job, String savedBy) {
    if (transactions.count("select count(*) from StoredJob") >= MAX_JOBS) {
      throw RequestRejectedException.ofConflict(
          "There are " + MAX_JOBS + " stored jobs already: delete one first.");
    }
    return !transactions
        .run(
            session ->
                StateTransactions.<String>createQuery(
                        session,
                        "with saved as (insert into job (name, request, cron, time_zone, follow, saved_by, due_at)"
                            + " values (?1, ?2, nullif(?3, ''), nullif(?4, ''), ?5, ?6, case when ?7 then to_timestamp(?8) end) on conflict do nothing returning name), "
                            + DETACH_RUNS
                            + ") select name from saved",
                        toParameters(job, savedBy).toArray())
                    .getResultList())
        .isEmpty();
  }

  /** An unchanged schedule keeps its due_at, so that saving cannot skip a due run. */
  private boolean update(
      String name, @Nullable Long expectedVersion, JobDefinition job, String savedBy) {
    String sql =
        "with saved as ("
            + ADVANCE_TURN
            + "case when paused then null when cron = ?3 and time_zone = ?4 then due_at when ?7 then to_timestamp(?8) end,"
            + " name = ?1, request = ?2, cron = nullif(?3, ''), time_zone = nullif(?4, ''), follow = ?5, saved_by = ?6, saved_at = now(), version = version + 1"
            + " where name = ?9 and (?10 or version = ?11) and not exists (select 1 from job where name = ?1 and name <> ?9) returning name),"
            + DETACH_RUNS
            + " and saved.name <> ?9),"
            + " moved as (update run set job = saved.name, name = saved.name from saved where run.job = ?9 and saved.name <> ?9) select name from saved";
    Object[] values =
        Stream.concat(
                toParameters(job, savedBy),
                Stream.of(name, expectedVersion == null, requireNonNullElse(expectedVersion, 0L)))
            .toArray();
    return !transactions
        .run(session -> StateTransactions.<String>createQuery(session, sql, values).getResultList())
        .isEmpty();
  }

  /** The parameters {@code ?1} to {@code ?8} of an insert or an update. */
  private static Stream<Object> toParameters(JobDefinition job, String savedBy) {
    Schedule schedule = job.schedule;
    return Stream.of(
        job.name,
        job.request.toJson(),
        schedule == null ? "" : schedule.cron,
        schedule == null ? "" : schedule.zone.getId(),
        job.follow,
        savedBy,
        job.follow || schedule != null,
        getFirstDueTime(schedule));
  }

  private static double getFirstDueTime(@Nullable Schedule schedule) {
    Instant now = Instant.now();
    return EpochSeconds.fromInstant(schedule == null ? now : schedule.getNextTime(now));
  }

  public static RequestRejectedException createNameConflict(String name) {
    return RequestRejectedException.ofConflict(
        "Another job is called " + name + ". Choose another `name`, or edit that job.");
  }

  public Optional<StoredJob> find(String name) {
    return transactions.find(StoredJob.class, name);
  }

  public StoredJob require(String name) {
    return find(name)
        .orElseThrow(
            () -> RequestRejectedException.ofNotFound("There is no stored job " + name + "."));
  }

  public List<StoredJob> listAll() {
    return transactions.run(
        session ->
            session.createQuery("from StoredJob order by name", StoredJob.class).getResultList());
  }

  /** The job's runs are kept, and an active run continues. */
  public void delete(StoredJob job) {
    transactions.update("delete from job where name = ?1", job.getName());
  }

  /**
   * Returns the due jobs that have no active run, by due time. A change log job whose last run
   * failed is delayed by one minute.
   */
  List<StoredJob> listDue() {
    String sql =
        "select name from job where due_at <= now()"
            + " and not exists (select 1 from run where run.job = job.name and "
            + RunStore.IS_ACTIVE
            + ") and (follow and last_outcome = 'FAILED'"
            + " and last_ended_at > greatest(saved_at, now() - interval '1 minute')) is not true"
            + " order by due_at for update skip locked";
    // The row locks prevent changes between the two queries.
    return transactions.run(
        session ->
            StateTransactions.<String>createQuery(session, sql)
                .getResultList()
                .chain(
                    names ->
                        names.isEmpty()
                            ? Uni.createFrom().item(List.<StoredJob>of())
                            : session.find(StoredJob.class, names.toArray())));
  }

  /** Leases the job until {@code until}. Returns empty if its turn has changed. */
  Optional<StoredJob> reserve(StoredJob job, Instant until) {
    return Optional.ofNullable(
        transactions.run(
            session ->
                advanceTurn(session, job, until)
                    .chain(
                        rowCount ->
                            rowCount == 1
                                ? session.find(StoredJob.class, job.getName())
                                : Uni.createFrom().nullItem())));
  }

  /** Atomically advances the job's turn and queues {@code run}. */
  void enqueueRun(StoredJob job, StoredRun run, Instant next) {
    transactions.run(
        session ->
            advanceTurn(session, job, next)
                .chain(
                    rowCount ->
                        rowCount == 1 ? session.persist(run) : Uni.createFrom().voidItem()));
  }

  /** Records that the change log has no pending rows, and schedules the next poll. */
  void markUpToDate(StoredJob job, Duration delay) {
    transactions.update(
        ADVANCE_TURN
            + "now() + interval '"
            + delay.toSeconds()
            + " seconds', last_success_at = now()"
            + WHERE_TURN,
        job.getName(),
        job.getTurn());
  }

  private static Uni<Integer> advanceTurn(Mutiny.Session session, StoredJob job, Instant next) {
    return StateTransactions.createQuery(
            session,
            ADVANCE_TURN + "to_timestamp(?3)" + WHERE_TURN,
            job.getName(),
            job.getTurn(),
            EpochSeconds.fromInstant(next))
        .executeUpdate();
  }
}
