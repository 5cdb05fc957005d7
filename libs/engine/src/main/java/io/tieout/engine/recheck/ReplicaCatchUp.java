package io.tieout.engine.recheck;

import io.tieout.core.plan.Side;
import io.tieout.core.replication.ReplicationStatus;
import io.tieout.core.result.ReplicaLag;
import io.tieout.engine.dispatch.Stopwatch;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Waits until a replica has passed a position of its primary, for as long as it advances. */
final class ReplicaCatchUp implements CatchUp {
  /** The timeout for a replica that advances, unless the stall timeout is longer. */
  private static final Duration ADVANCING_TIMEOUT = Duration.ofMinutes(5);

  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

  private final Function<Side, ReplicationStatus> statusReader;
  private final Side leader;
  private final String replicaName;
  private final Duration stallTimeout;
  private @Nullable ReplicaLag lag;

  ReplicaCatchUp(
      Function<Side, ReplicationStatus> statusReader,
      Side leader,
      String replicaName,
      Duration stallTimeout) {
    this.statusReader = statusReader;
    this.leader = leader;
    this.replicaName = replicaName;
    this.stallTimeout = stallTimeout;
  }

  /** Empty if neither applies a log of the other. Of two standbys, the one that is ahead leads. */
  static Optional<Side> findLeader(ReplicationStatus source, ReplicationStatus target) {
    OptionalLong targetDistance = target.findDistanceTo(source);
    OptionalLong sourceDistance = source.findDistanceTo(target);
    if (targetDistance.isEmpty()) {
      return sourceDistance.isEmpty() ? Optional.empty() : Optional.of(Side.TARGET);
    }
    return Optional.of(
        targetDistance.getAsLong() < 0 && sourceDistance.orElse(0) > 0 ? Side.TARGET : Side.SOURCE);
  }

  @Override
  public Barrier createBarrier() {
    return lag == null ? new PositionBarrier(statusReader.apply(leader)) : () -> true;
  }

  @Override
  public Side getLeader() {
    return leader;
  }

  @Override
  public boolean isConfirmed() {
    return lag == null;
  }

  @Override
  public @Nullable ReplicaLag getLag() {
    return lag;
  }

  private final class PositionBarrier implements Barrier {
    private final ReplicationStatus primary;
    private final Stopwatch sinceStart = new Stopwatch();
    private final Stopwatch sinceAdvance = new Stopwatch();
    private final Stopwatch sincePoll = new Stopwatch();
    private long distance = Long.MAX_VALUE;

    PositionBarrier(ReplicationStatus primary) {
      this.primary = primary;
      poll();
    }

    @Override
    public boolean isOver() {
      if (distance > 0 && lag == null && sincePoll.exceeds(POLL_INTERVAL)) {
        poll();
      }
      return distance <= 0 || lag != null;
    }

    private void poll() {
      // A replica that was promoted or unsubscribed meanwhile has nothing left to apply.
      long current = statusReader.apply(leader.getOpposite()).findDistanceTo(primary).orElse(0);
      sincePoll.restart();
      if (current < distance) {
        distance = current;
        sinceAdvance.restart();
      }
      boolean hasTimedOut =
          sinceAdvance.exceeds(stallTimeout)
              || (sinceStart.exceeds(ADVANCING_TIMEOUT) && sinceStart.exceeds(stallTimeout));
      if (distance > 0 && hasTimedOut) {
        lag =
            new ReplicaLag(
                replicaName, sinceStart.getElapsed().toSeconds(), distance, primary.unit);
      }
    }
  }
}
