package io.tieout.extractor;

import io.tieout.connectors.dataset.BoundaryReader;
import io.tieout.connectors.dataset.DatasetDivider;
import io.tieout.connectors.dataset.Relation;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.DivisionReply;
import io.tieout.protocol.DivisionTask;
import io.tieout.protocol.Reply;
import java.sql.SQLException;
import java.util.List;
import java.util.SortedMap;

/** Computes the reply to a {@link DivisionTask}. */
final class DivisionTaskRunner {
  private DivisionTaskRunner() {}

  static Reply computeReply(DivisionTask task, Relation relation, DatabaseSession session)
      throws SQLException {
    CorrelationId id = task.correlationId;
    if (task instanceof DivisionTask.ListDivisions) {
      boolean hasKeyRules = ((DivisionTask.ListDivisions) task).hasKeyRules;
      return new DivisionReply.Divisions(
          id, new DatasetDivider(relation, session).listOptions(hasKeyRules));
    }
    if (task instanceof DivisionTask.SampleKeys) {
      DivisionTask.SampleKeys sample = (DivisionTask.SampleKeys) task;
      BoundaryReader reader = new BoundaryReader(relation, sample.columns, session);
      if (!sample.byAddress) {
        return new DivisionReply.Keys(id, reader.readSplitPoints(sample.count), new long[0]);
      }
      SortedMap<Long, byte[]> keys = reader.sampleKeys(sample.count);
      return new DivisionReply.Keys(
          id,
          List.copyOf(keys.values()),
          keys.keySet().stream().mapToLong(Long::longValue).toArray());
    }
    if (task instanceof DivisionTask.LocateKeys) {
      DivisionTask.LocateKeys locate = (DivisionTask.LocateKeys) task;
      return new DivisionReply.Keys(
          id,
          List.of(),
          new BoundaryReader(relation, locate.columns, session).findAddresses(locate.keys));
    }
    String previous = ((DivisionTask.ReadTableVersion) task).previous;
    return new DivisionReply.TableVersion(
        id, new BoundaryReader(relation, List.of(), session).readVersion(previous));
  }
}
