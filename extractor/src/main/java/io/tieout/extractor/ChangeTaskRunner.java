package io.tieout.extractor;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import io.tieout.connectors.TaskTransactions;
import io.tieout.connectors.dataset.KeyTracer;
import io.tieout.connectors.dataset.Relation;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.connectors.dialect.TransactionLog;
import io.tieout.core.bytes.ByteSink;
import io.tieout.core.error.RestartRequiredException;
import io.tieout.core.incremental.ChangeBatch;
import io.tieout.core.incremental.ChangeRequest;
import io.tieout.core.incremental.KeyTrace;
import io.tieout.core.job.SourceLimits;
import io.tieout.core.partition.KeyFilter;
import io.tieout.core.task.ScanSpec;
import io.tieout.protocol.Address;
import io.tieout.protocol.ChangeReply;
import io.tieout.protocol.ChangeTask;
import io.tieout.protocol.Chunk;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.MessageSender;
import io.tieout.protocol.Reply;
import io.tieout.protocol.ScanResultChunk;
import io.tieout.protocol.Task;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs a {@link ChangeTask}, and sends its reply. */
final class ChangeTaskRunner {
  private final TaskTransactions transactions;
  private final MessageSender sender;

  ChangeTaskRunner(TaskTransactions transactions, MessageSender sender) {
    this.transactions = transactions;
    this.sender = sender;
  }

  void run(ChangeTask task) {
    if (task instanceof ChangeTask.ExtractChanged) {
      extractChanged((ChangeTask.ExtractChanged) task);
      return;
    }
    Reply reply =
        transactions.read(
            "the log of `" + task.connection + "`",
            false,
            "",
            session -> computeReply(task, session));
    sender.send(Address.ofInstance(task.correlationId.coordinator), reply);
  }

  private Reply computeReply(ChangeTask task, DatabaseSession session) throws SQLException {
    CorrelationId id = task.correlationId;
    if (task instanceof ChangeTask.TraceKeys) {
      return new ChangeReply.KeysTraced(id, traceKeys((ChangeTask.TraceKeys) task, session));
    }
    if (task instanceof ChangeTask.ReadChanges) {
      return new ChangeReply.ChangesRead(
          id, readChanges(((ChangeTask.ReadChanges) task).request, session));
    }
    if (task instanceof ChangeTask.MaintainFeed) {
      ChangeTask.MaintainFeed maintain = (ChangeTask.MaintainFeed) task;
      TransactionLog log = session.openTransactionLog(maintain.feed);
      return new ChangeReply.FeedMaintained(
          id, log == null ? 0 : log.maintainFeed(maintain.position));
    }
    if (task instanceof ChangeTask.DropFeed) {
      TransactionLog log = session.openTransactionLog(((ChangeTask.DropFeed) task).feed);
      return new ChangeReply.FeedDescribed(id, log == null ? List.of() : log.dropFeed());
    }
    ChangeRequest request = ((ChangeTask.ExplainFeed) task).request;
    TransactionLog log = session.openTransactionLog(request.feed);
    return new ChangeReply.FeedDescribed(
        id, log == null ? List.of() : log.describeSetup(request.tables));
  }

  private KeyTrace traceKeys(ChangeTask.TraceKeys task, DatabaseSession session)
      throws SQLException {
    TransactionLog log = session.openTransactionLog(task.feed);
    if (log == null) {
      return KeyTrace.ofObstacle(
          "`"
              + task.connection
              + "` is not PostgreSQL, MariaDB or MySQL, whose logs Tieout reads.");
    }
    // Binding a join in this session tells its dialect whether collations compare text exactly.
    boolean hasJoins = task.query.dataset.steps.stream().anyMatch(step -> !step.joins.isEmpty());
    Relation cached = transactions.pool.getRelation(task.query, session);
    return new KeyTracer(
            task.query, hasJoins ? Relation.bind(task.query, session) : cached, session)
        .traceColumns(task.positions, log);
  }

  private ChangeBatch readChanges(ChangeRequest request, DatabaseSession session)
      throws SQLException {
    return requireNonNull(session.openTransactionLog(request.feed))
        .readChanges(request, transactions.context::checkCancelled);
  }

  private void extractChanged(ChangeTask.ExtractChanged task) {
    ScanRunner runner = new ScanRunner(transactions, sender, SourceLimits.NONE);
    Task.Extract unextended = new Task.Extract(task.correlationId, task.spec, task.scan, "", 0, 1);
    ScanResultChunk lastChunk =
        transactions.readRepeatably(
            task.scan.query.dataset.getLabel(),
            false,
            session -> {
              requireNonNull(session.openTransactionLog(task.request.feed)).takeSnapshot();
              List<byte[]> addedKeys = requireKeys(readChanges(task.request, session));
              Chunk.Sequence sequence = new Chunk.Sequence();
              ByteSink encoded = new ByteSink().putByte(ChangeTask.ExtractChanged.KEYS_MARKER);
              addedKeys.forEach(encoded::putSized);
              runner.sendChunk(
                  unextended,
                  new ScanResultChunk(
                      task.correlationId, 0, sequence.next(encoded.toArray()), null));
              KeyFilter filter = requireNonNull(task.scan.filter.keys).withAddedValues(addedKeys);
              ScanSpec scan = task.scan.withFilter(task.scan.filter.withKeys(filter));
              return runner.runScan(
                  new Task.Extract(task.correlationId, task.spec, scan, "", 0, 1),
                  session,
                  sequence);
            });
    runner.sendChunk(unextended, lastChunk);
  }

  private static List<byte[]> requireKeys(ChangeBatch batch) {
    Optional<String> gap =
        Stream.concat(Stream.of(batch.gap), batch.tables.stream().map(table -> table.gap))
            .filter(Objects::nonNull)
            .findFirst();
    if (gap.isPresent()) {
      throw new RestartRequiredException(gap.get());
    }
    return batch.tables.stream().flatMap(table -> table.keys.stream()).collect(toList());
  }
}
