package io.tieout.engine.recheck;

import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.plan.Side;
import io.tieout.core.replication.LogPosition;
import io.tieout.core.replication.ReplicationStatus;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplicaCatchUpTest {
  private static ReplicationStatus createPrimary(long offset) {
    return new ReplicationStatus(List.of(new LogPosition("wal", offset)), List.of(), "bytes");
  }

  private static ReplicationStatus createStandby(long offset) {
    List<LogPosition> positions = List.of(new LogPosition("wal", offset));
    return new ReplicationStatus(positions, positions, "bytes");
  }

  @Test
  void thePrimaryLeadsOnEitherSide() {
    assertThat(ReplicaCatchUp.findLeader(createPrimary(5), createStandby(9))).hasValue(Side.SOURCE);
    assertThat(ReplicaCatchUp.findLeader(createStandby(9), createPrimary(5))).hasValue(Side.TARGET);
  }

  @Test
  void ofTwoStandbysTheOneThatIsAheadLeads() {
    assertThat(ReplicaCatchUp.findLeader(createStandby(9), createStandby(5))).hasValue(Side.SOURCE);
    assertThat(ReplicaCatchUp.findLeader(createStandby(5), createStandby(9))).hasValue(Side.TARGET);
  }

  @Test
  void aRestoredCopyIsNotAReplica() {
    assertThat(ReplicaCatchUp.findLeader(createPrimary(9), createPrimary(5))).isEmpty();
  }

  @Test
  void aStalledReplicaEndsEveryLaterWait() {
    ReplicaCatchUp catchUp =
        new ReplicaCatchUp(
            side -> side.select(createPrimary(9), createStandby(5)),
            Side.SOURCE,
            "standby",
            Duration.ZERO);

    assertThat(catchUp.createBarrier().isOver()).isTrue();
    assertThat(catchUp.isConfirmed()).isFalse();
    assertThat(catchUp.getLag().formatMessage()).contains("`standby`", "bytes behind: 4");
    assertThat(catchUp.createBarrier().isOver()).isTrue();
  }

  @Test
  void waitsUntilTheReplicaPassesThePosition() {
    ReplicaCatchUp catchUp =
        new ReplicaCatchUp(
            side -> side.select(createPrimary(9), createStandby(8)),
            Side.SOURCE,
            "standby",
            Duration.ofHours(1));

    assertThat(catchUp.createBarrier().isOver()).isFalse();
  }
}
