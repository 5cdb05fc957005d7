package io.tieout.connectors.mariadb;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import io.tieout.core.replication.LogPosition;
import io.tieout.core.replication.ReplicationStatus;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class MariaDbReplicationTest {
  private static final ReplicationStatus PRIMARY =
      new ReplicationStatus(
          MariaDbReplication.toWrittenPositions(Gtid.parseList("0-1-10,0-7-25,3-7-4")),
          List.of(),
          "transactions");

  private static OptionalLong findDistance(String applied) {
    List<LogPosition> positions =
        Gtid.parseList(applied).stream()
            .map(gtid -> gtid.toPosition(gtid.sequence))
            .collect(toList());
    return new ReplicationStatus(List.of(), positions, "transactions").findDistanceTo(PRIMARY);
  }

  @Test
  void countsTheTransactionsOfADomainAcrossAFailover() {
    assertThat(findDistance("0-1-10")).hasValue(15);
  }

  @Test
  void theSlowestDomainDecides() {
    assertThat(findDistance("0-7-25,3-7-1")).hasValue(3);
  }

  @Test
  void aReplicaOfAnotherServerHasNoDistance() {
    assertThat(findDistance("0-2-10")).isEmpty();
  }
}
