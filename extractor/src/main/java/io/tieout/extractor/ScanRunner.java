package io.tieout.extractor;

import static java.util.stream.Collectors.joining;

import io.tieout.connectors.SessionPool;
import io.tieout.connectors.TaskTransactions;
import io.tieout.connectors.dataset.Relation;
import io.tieout.connectors.dataset.ScanWriter;
import io.tieout.connectors.dialect.DatabaseSession;
import io.tieout.core.bytes.Chunker;
import io.tieout.core.equality.KeyRules;
import io.tieout.core.job.SourceLimits;
import io.tieout.core.result.Counts;
import io.tieout.core.task.ComparisonResult;
import io.tieout.core.task.ScanSpec;
import io.tieout.protocol.Address;
import io.tieout.protocol.Chunk;
import io.tieout.protocol.MessageSender;
import io.tieout.protocol.Reply;
import io.tieout.protocol.ScanResultChunk;
import io.tieout.protocol.ScanResultChunk.Trailer;
import io.tieout.protocol.Task;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Runs the scans of one task, and sends their results to the comparator. */
final class ScanRunner {
  private final TaskTransactions transactions;
  private final MessageSender sender;
  private final SourceThrottle throttle;

  ScanRunner(TaskTransactions transactions, MessageSender sender, SourceLimits limits) {
    this.transactions = transactions;
    this.sender = sender;
    this.throttle = new SourceThrottle(limits, transactions);
  }

  /** Runs {@code scans} in one transaction. See {@link Task.ExtractBatch#sharedSchemas}. */
  void runTransaction(List<Task.Extract> scans, List<String> sharedSchemas) {
    throttle.awaitLagWithinLimit();
    ScanSpec first = scans.get(0).scan;
    String description =
        scans.stream()
            .map(task -> task.scan.query.dataset.getLabel())
            .distinct()
            .collect(joining(" and "));
    boolean isParallel = first.filter.ranges != null;
    SessionPool.TransactionCallback<List<ScanResultChunk>> runAll =
        session -> {
          List<ScanResultChunk> lastChunks = new ArrayList<>();
          for (Task.Extract task : scans) {
            if (!sharedSchemas.isEmpty()) {
              session.useSchema(sharedSchemas.get(task.scan.side.ordinal()));
            }
            lastChunks.add(runScan(task, session, new Chunk.Sequence()));
          }
          return lastChunks;
        };
    // The last chunks are sent only after the transaction has completed without an error.
    List<ScanResultChunk> lastChunks =
        sharedSchemas.isEmpty()
            ? transactions.read(description, isParallel, first.query.snapshot, runAll)
            : transactions.readRepeatably(description, isParallel, runAll);
    throttle.awaitRate();
    lastChunks.forEach(chunk -> sendChunk(scans.get(0), chunk));
  }

  /** Sends every chunk but the last, which it returns. */
  ScanResultChunk runScan(Task.Extract task, DatabaseSession session, Chunk.Sequence sequence)
      throws SQLException {
    ScanSpec scan = task.scan;

    Chunker chunker =
        new Chunker(
            bytes ->
                sendChunk(
                    task,
                    new ScanResultChunk(
                        task.correlationId, task.scanIndex, sequence.next(bytes), null)));
    KeyRules rules = new KeyRules(task.spec.mapping, scan.side);
    Relation relation = transactions.pool.getRelation(scan.query, rules, session);
    session.lockRelations(relation.toSql());
    if (relation.blocksWriters()) {
      session.releaseLocksEarly();
    }
    KeyRules mergeRules = relation.needsGroupMerge(rules) ? rules : null;
    ScanWriter writer = new ScanWriter(relation, task.spec, scan, session);
    long earlierRows = throttle.getRowCount();
    long scanRows =
        new ScanProcessor(
                task.spec, scan.side, scan.filter, mergeRules, transactions.context, chunker)
            .run(throttle.pace(writer.buildScan()));
    transactions.context.finishScan();
    if (throttle.limitsRate()) {
      throttle.raiseRowCount(earlierRows + Math.max(scanRows, writer.estimateInputRows()));
    }
    Trailer trailer = new Trailer(task.spec, scan.side, scan.partialGroups, task.scanCount);
    return new ScanResultChunk(
        task.correlationId, task.scanIndex, sequence.next(chunker.drain()), trailer);
  }

  void sendChunk(Task.Extract task, ScanResultChunk chunk) {
    if (!task.comparator.isEmpty()) {
      sender.send(Address.ofInstance(task.comparator), chunk);
      return;
    }
    Counts rowsRead = new Counts(transactions.context.getRowCount(), 0, 0, 0);
    ComparisonResult result = chunk.trailer == null ? null : new ComparisonResult(rowsRead, null);
    sender.send(
        Address.ofInstance(task.correlationId.coordinator),
        new Reply.ComparisonResultChunk(task.correlationId, chunk.chunk, result));
  }
}
