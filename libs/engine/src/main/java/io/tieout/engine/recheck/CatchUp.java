package io.tieout.engine.recheck;

import io.tieout.core.plan.Side;
import io.tieout.core.result.ReplicaLag;
import io.tieout.engine.dispatch.Stopwatch;
import java.time.Duration;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Decides when the following side has had its chance to apply the other side's changes. */
interface CatchUp {
  /** The changes up to one instant. */
  interface Barrier {
    /** Whether waiting for those changes is over. Once true, it stays true. */
    boolean isOver();
  }

  /** Starts to wait for the changes that are committed now. */
  Barrier createBarrier();

  /** The side whose versions the other one receives. */
  default Side getLeader() {
    return Side.SOURCE;
  }

  /** Whether a barrier that is over proves that the changes were applied. */
  default boolean isConfirmed() {
    return false;
  }

  /** Null unless a replica did not catch up. */
  default @Nullable ReplicaLag getLag() {
    return null;
  }

  static CatchUp byTime(Duration timeout) {
    return () -> {
      Stopwatch stopwatch = new Stopwatch();
      return () -> stopwatch.exceeds(timeout);
    };
  }
}
