package io.tieout.engine.recheck;

import io.tieout.core.job.Recheck;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.Side;
import io.tieout.core.replication.ReplicationStatus;
import io.tieout.engine.dispatch.WorkerClient;
import io.tieout.engine.plan.DatasetPair;
import io.tieout.protocol.Reply;
import io.tieout.protocol.Task;
import java.time.Duration;
import java.util.function.Function;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Decides whether a comparison's differences are rechecked, and what the recheck waits for. */
final class CatchUpSelector {
  private static final Duration DEFAULT_STALL_TIMEOUT = Duration.ofSeconds(30);

  /** The default for a replica that does not show its position. */
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  /** For sides that do not lag, but whose reads are not simultaneous. */
  private static final CatchUp IMMEDIATE =
      new CatchUp() {
        @Override
        public Barrier createBarrier() {
          return () -> true;
        }

        @Override
        public boolean isConfirmed() {
          return true;
        }
      };

  private CatchUpSelector() {}

  /** Null if the first pass is final. {@code recheck} is the job's. */
  static @Nullable CatchUp select(
      WorkerClient client, DatasetPair sides, @Nullable Recheck recheck) {
    DatasetMetadata source = sides.getMetadata(Side.SOURCE);
    DatasetMetadata target = sides.getMetadata(Side.TARGET);
    CatchUp configured = recheck == null ? null : CatchUp.byTime(recheck.getTimeout());
    if (client.sharesSnapshots() || source.database.isSameDatabase(target.database)) {
      boolean isExact =
          client.sharesSnapshots()
              && !source.locking.blocksWriters
              && !target.locking.blocksWriters;
      return configured != null || isExact ? configured : IMMEDIATE;
    }
    if (!source.engineId.equals(target.engineId)
        || !(source.database.mayBeReplica || target.database.mayBeReplica)) {
      return configured;
    }
    Function<Side, ReplicationStatus> statusReader =
        side ->
            client.request(
                    id -> new Task.ReadReplication(id, sides.getConnection(side)),
                    Reply.ReplicationRead.class)
                .status;
    ReplicationStatus sourceStatus = statusReader.apply(Side.SOURCE);
    ReplicationStatus targetStatus = statusReader.apply(Side.TARGET);
    Side leader = ReplicaCatchUp.findLeader(sourceStatus, targetStatus).orElse(null);
    if (leader != null) {
      return new ReplicaCatchUp(
          statusReader,
          leader,
          sides.getConnection(leader.getOpposite()).text,
          recheck == null ? DEFAULT_STALL_TIMEOUT : recheck.getTimeout());
    }
    boolean isUndecided =
        target.database.mayBeReplica && !(sourceStatus.isKnown() && targetStatus.isKnown());
    return configured == null && isUndecided ? CatchUp.byTime(DEFAULT_TIMEOUT) : configured;
  }
}
