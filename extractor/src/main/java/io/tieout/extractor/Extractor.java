package io.tieout.extractor;

import io.tieout.connectors.ConnectionRegistry;
import io.tieout.connectors.ConnectionService;
import io.tieout.connectors.TaskTransactions;
import io.tieout.protocol.Message;
import io.tieout.protocol.MessageSender;
import io.tieout.protocol.ReadStatistics;
import io.tieout.protocol.Task;
import io.tieout.protocol.WorkerHeartbeat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Runs the read tasks of its configured connections. */
public final class Extractor extends ConnectionService implements ReadStatistics {
  private final Map<String, LongAdder> rowsRead = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> bytesRead = new ConcurrentHashMap<>();
  private final SnapshotRegistry snapshots = new SnapshotRegistry();

  public Extractor(
      String instance,
      ConnectionRegistry connections,
      int tasksPerConnection,
      MessageSender sender) {
    super(WorkerHeartbeat.Role.EXTRACTOR, instance, connections, tasksPerConnection, sender);
  }

  @Override
  public long getRowsRead(String connection) {
    return getCounter(rowsRead, connection).sum();
  }

  @Override
  public long getBytesRead(String connection) {
    return getCounter(bytesRead, connection).sum();
  }

  @Override
  protected void runTask(Task task, TaskTransactions transactions) {
    new TaskRunner(transactions, snapshots, sender).run(task);
    getCounter(rowsRead, task.getAddress().name).add(transactions.context.getRowCount());
    getCounter(bytesRead, task.getAddress().name).add(transactions.context.getByteCount());
  }

  @Override
  public void receive(Message message) {
    super.receive(message);
    if (!(message instanceof Task)) {
      snapshots.releaseUnless(runningTasks::isActive);
    }
  }

  @Override
  public void tick() {
    snapshots.releaseUnless(runningTasks::isActive);
    super.tick();
  }

  @Override
  public void close() {
    snapshots.releaseUnless(correlationId -> false);
    super.close();
  }

  private static LongAdder getCounter(Map<String, LongAdder> counters, String connection) {
    return counters.computeIfAbsent(connection, name -> new LongAdder());
  }
}
