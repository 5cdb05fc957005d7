package io.tieout.coordinator.persistence;

import io.tieout.core.error.Failure;
import io.tieout.core.error.IncompleteSuiteException;
import io.tieout.core.error.TieoutException;
import io.tieout.core.load.LoadMode;
import io.tieout.core.repair.RepairOptions;
import io.tieout.core.result.Progress;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.ResultJson;
import io.tieout.core.result.RunSummary;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.inject.Singleton;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.hibernate.reactive.mutiny.Mutiny;

/**
 * Persists runs. A run is owned by the attempt that last claimed it, while that attempt renews its
 * lease. Leases use the database's clock, which all coordinators share.
 */
@Singleton
public class RunStore {
  public static final String IS_ACTIVE = "status in ('QUEUED', 'RUNNING')";

  public static final String LEASE_END = "now() + interval '10 seconds'";
  private static final String SET_CANCELLED =
      "update run set status = 'CANCELLED', outcome = 'CANCELLED', ended_at = now()";
  private static final String WHERE_OWNED =
      " where id = ?1 and attempt = ?2 and status = 'RUNNING'";

  private final StateTransactions transactions;

  RunStore(StateTransactions transactions) {
    this.transactions = transactions;
  }

  /** Returns false, and changes nothing, if there is a run with that id. */
  public boolean add(StoredRun run) {
    try {
      transactions.run(session -> session.persist(run));
      return true;
    } catch (TieoutException e) {
      // A concurrent submission of the same run may have inserted it.
      if (find(run.getId()).isPresent()) {
        return false;
      }
      throw e;
    }
  }

  public Optional<StoredRun> find(String id) {
    return transactions.find(StoredRun.class, id);
  }

  public StoredRun require(String id) {
    return find(id)
        .orElseThrow(() -> RequestRejectedException.ofNotFound("There is no run " + id + "."));
  }

  /** Newest first. {@code job} and {@code before} filter the runs unless they are null. */
  public <R extends RunOverview> List<R> listNewest(
      Class<R> type, @Nullable String job, @Nullable StoredRun before, int limit) {
    if (job != null && !job.matches(StoredRun.JOB_NAME)) {
      return List.of();
    }
    String query =
        "from "
            + type.getSimpleName()
            + " where number < :before"
            + (job == null ? "" : " and job = :job")
            + " order by number desc";
    return transactions.run(
        session -> {
          Mutiny.Query<R> runs =
              session
                  .createQuery(query, type)
                  .setParameter("before", before == null ? Long.MAX_VALUE : before.getNumber());
          return (job == null ? runs : runs.setParameter("job", job))
              .setMaxResults(limit)
              .getResultList();
        });
  }

  /**
   * The last finished run of the same stored job that was submitted before {@code run}, and has
   * {@code variablesHash} or else none.
   */
  public Optional<StoredRun> findPrevious(StoredRun run, String variablesHash) {
    // The subquery sees a rename of the job since the run was claimed.
    return findBySql(
        "select id from run where job = (select job from run where id = ?1) and number < ?2 and status = 'FINISHED'"
            + " and coalesce(variables_hash, ?3) = ?3 order by number desc limit 1",
        run.getId(),
        run.getNumber(),
        variablesHash);
  }

  /** The last run of the stored job {@code job} that has a header, and is not an undo. */
  public Optional<StoredRun> findLastStarted(String job) {
    return job.matches(StoredRun.JOB_NAME)
        ? findBySql(
            "select id from run where job = ?1 and header is not null and "
                + RunOverview.UNDO_POSITION
                + " = 0 order by number desc limit 1",
            job)
        : Optional.empty();
  }

  public void saveVariablesHash(StoredRun claimed, String variablesHash) {
    transactions.update(
        "update run set variables_hash = ?3" + WHERE_OWNED,
        claimed.getId(),
        claimed.getAttempt(),
        variablesHash);
  }

  public long countQueued() {
    return transactions.count("select count(*) from StoredRun where status = 'QUEUED'");
  }

  /**
   * Starts a new attempt at the oldest run that is queued or whose lease has run out. A run in
   * {@code activeIds} is still making progress here, whatever delayed its lease.
   */
  public Optional<StoredRun> claim(String owner, List<String> activeIds) {
    return findBySql(
        "update run set status = 'RUNNING', owner = ?1, attempt = attempt + 1, header = null, progress = null,"
            + " previous_run = null, new_differences = null, lease_until = "
            + LEASE_END
            + " where id = (select id from run where "
            + IS_ACTIVE
            + " and lease_until < now() and id <> all (string_to_array(?2, ' '))"
            + " order by number limit 1 for update skip locked) returning id",
        owner,
        String.join(" ", activeIds));
  }

  /**
   * Records that the target may commit the load from now on. Returns false if the run was cancelled
   * or taken over, or its cancellation has been requested.
   */
  public boolean markApplying(StoredRun claimed) {
    return transactions.update(
        "update run set apply_state = 'APPLYING'"
            + WHERE_OWNED
            + " and apply_state is distinct from 'CANCELLING'",
        claimed.getId(),
        claimed.getAttempt());
  }

  /** Returns false if the run has ended, or has not been sent to be applied. */
  public boolean requestCancellation(StoredRun run) {
    return transactions.update(
        "update run set apply_state = 'CANCELLING' where id = ?1 and apply_state is not null and "
            + IS_ACTIVE,
        run.getId());
  }

  /** Ends a load that is known not to be applied. Returns false unless that was requested. */
  public boolean confirmCancellation(StoredRun claimed) {
    return transactions.update(
        SET_CANCELLED + WHERE_OWNED + " and apply_state = 'CANCELLING'",
        claimed.getId(),
        claimed.getAttempt());
  }

  /** Expires the lease, so that any coordinator can claim the run. This attempt has not failed. */
  public void release(StoredRun claimed) {
    transactions.update(
        "update run set lease_until = '-infinity', released_attempts = released_attempts + 1"
            + WHERE_OWNED,
        claimed.getId(),
        claimed.getAttempt());
  }

  public void saveHeader(StoredRun claimed, ResultHeader header) {
    transactions.update(
        "update run set header = ?3" + WHERE_OWNED,
        claimed.getId(),
        claimed.getAttempt(),
        ResultJson.write(header));
  }

  public void saveNewCount(StoredRun claimed, StoredRun previous, long newDifferences) {
    transactions.update(
        "update run set previous_run = ?3, new_differences = ?4" + WHERE_OWNED,
        claimed.getId(),
        claimed.getAttempt(),
        previous.getId(),
        newDifferences);
  }

  /**
   * Call it only once every difference is stored. Returns false if the run was cancelled or taken
   * over.
   */
  public boolean finish(StoredRun claimed, Progress progress, RunSummary summary) {
    if (!summary.getFailures().isEmpty()) {
      // A suite without a verdict has failed, but keeps the results of its other tables.
      return endRun(
          claimed,
          RunOutcome.FAILED,
          "",
          "status = 'FAILED', failure = ?4, summary = ?5",
          StoredJson.write(new IncompleteSuiteException(summary.getFailures()).toFailure()),
          ResultJson.write(summary));
    }
    return endRun(
        claimed,
        RunOutcome.of(summary),
        "last_success_at = now(), last_differences = " + summary.countDifferences() + ", ",
        "status = 'FINISHED', progress = ?4, summary = ?5, found = " + summary.countFindings(),
        ResultJson.write(progress),
        ResultJson.write(summary));
  }

  /** Returns false as {@link #finish} does. */
  public boolean fail(StoredRun claimed, Failure failure) {
    return endRun(
        claimed,
        RunOutcome.FAILED,
        "",
        "status = 'FAILED', failure = ?4",
        StoredJson.write(failure));
  }

  /** Returns false if the run has ended, or has been sent to be applied. */
  public boolean cancel(StoredRun run) {
    // `for update` waits for a batch of differences that is being inserted.
    return transactions.update(
        SET_CANCELLED
            + " where id = (select id from run where id = ?1 and apply_state is null and "
            + IS_ACTIVE
            + " for update)",
        run.getId());
  }

  /**
   * Claims a run whose notification is due. Until {@link #markNotified} is called, it is retried
   * with exponential backoff from 15 seconds, for {@code maxAttempts} attempts.
   */
  public Optional<StoredRun> claimNotification(int maxAttempts) {
    return findBySql(
        "update run set notify_tries = notify_tries + 1, notify_at = case when notify_tries + 1 < ?1"
            + " then now() + interval '15 seconds' * power(2, notify_tries) end"
            + " where id = (select id from run where notify_at <= now() order by notify_at limit 1 for update skip locked) returning id",
        maxAttempts);
  }

  public void markNotified(StoredRun run) {
    transactions.update("update run set notify_at = null where id = ?1", run.getId());
  }

  /** Deletes one run older than {@code days}, if any, with its differences. */
  public boolean deleteOneExpired(int days) {
    return transactions.update(
        "delete from run where id = (select id from run where ended_at < now() - interval '1 day' * cast(?1 as integer)"
            + " order by ended_at limit 1 for update skip locked)",
        days);
  }

  /** Atomically ends a run, updates its job and queues its notification. */
  private boolean endRun(
      StoredRun claimed,
      RunOutcome outcome,
      String jobUpdates,
      String runUpdates,
      String... parameters) {
    String sql =
        "with ended as (update run set ended_at = now(), outcome = ?3, "
            + (outcome.needsNotification() && !isRepairPreview(claimed)
                ? "notify_at = now(), "
                : "")
            + runUpdates
            + WHERE_OWNED
            + " returning id, job, outcome), noted as (update job set "
            + jobUpdates
            + "last_run = ended.id, last_outcome = ended.outcome, last_ended_at = now() from ended"
            + " where job.name = ended.job and "
            + (!claimed.parseRequest().dryRun && claimed.parseRequest().getMode() != LoadMode.UNDO)
            + ") select id from ended";
    Object[] values =
        Stream.<Object>concat(
                Stream.of(claimed.getId(), claimed.getAttempt(), outcome.name()),
                Stream.of(parameters))
            .toArray();
    return transactions
            .run(
                session ->
                    StateTransactions.<String>createQuery(session, sql, values).getResultList())
            .size()
        == 1;
  }

  private static boolean isRepairPreview(StoredRun run) {
    RepairOptions repair = run.parseRequest().repair;
    return repair != null && !repair.apply;
  }

  /** Runs a statement that returns at most one run's id, and reads that run. */
  private Optional<StoredRun> findBySql(String sql, Object... values) {
    return Optional.ofNullable(
        transactions.run(
            session ->
                StateTransactions.<String>createQuery(session, sql, values)
                    .getSingleResultOrNull()
                    .onItem()
                    .ifNotNull()
                    .transformToUni(id -> session.find(StoredRun.class, id))));
  }
}
