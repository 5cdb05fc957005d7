package io.tieout.connectors;

import static java.util.Objects.requireNonNull;

import io.tieout.protocol.Address;
import io.tieout.protocol.BackgroundAction;
import io.tieout.protocol.Message;
import io.tieout.protocol.MessageSender;
import io.tieout.protocol.RunningTaskRegistry;
import io.tieout.protocol.Service;
import io.tieout.protocol.Task;
import io.tieout.protocol.WorkerHeartbeat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A service that runs tasks on its connections, with one queue per connection. */
public abstract class ConnectionService implements Service {
  protected final MessageSender sender;
  protected final RunningTaskRegistry runningTasks = new RunningTaskRegistry();
  private final WorkerHeartbeat.Role role;
  private final String instance;
  private final int tasksPerConnection;
  private final Map<String, SessionPool> pools = new TreeMap<>();
  private final BackgroundAction idleCleanup = new BackgroundAction();

  /** {@code tasksPerConnection} also limits the sessions that tasks open on each database. */
  protected ConnectionService(
      WorkerHeartbeat.Role role,
      String instance,
      ConnectionRegistry connections,
      int tasksPerConnection,
      MessageSender sender) {
    this.role = role;
    this.instance = instance;
    this.tasksPerConnection = tasksPerConnection;
    this.sender = sender;
    for (String name : connections.getNames()) {
      pools.put(name, new SessionPool(() -> connections.getUrl(name)));
    }
  }

  /** Runs {@code task} and sends its reply. An exception is sent as a failure reply. */
  protected abstract void runTask(Task task, TaskTransactions transactions);

  public Set<String> getConnectionNames() {
    return Collections.unmodifiableSet(pools.keySet());
  }

  @Override
  public List<Subscription> getSubscriptions() {
    List<Subscription> subscriptions =
        new ArrayList<>(List.of(new Subscription(Address.WORKERS, 1)));
    for (String name : pools.keySet()) {
      subscriptions.add(new Subscription(role.getQueueAddress(name), tasksPerConnection));
    }
    return subscriptions;
  }

  @Override
  public void receive(Message message) {
    if (!(message instanceof Task)) {
      runningTasks.onMessage(message);
      return;
    }
    Task task = (Task) message;
    String connection = task.getAddress().name;

    try (RunningTaskRegistry.TaskContext context =
        runningTasks.startTask(task.correlationId, connection, task.getScanIndex())) {
      context.runTask(
          () -> {
            SessionPool pool = requireNonNull(pools.get(connection));
            runTask(task, new TaskTransactions(pool, task.connection, context));
          },
          sender);
    }
  }

  @Override
  public void tick() {
    idleCleanup.startIfIdle(() -> pools.values().forEach(SessionPool::closeIdleSessions));
    sender.send(
        Address.COORDINATORS,
        runningTasks.createHeartbeat(role, instance, pools.keySet(), tasksPerConnection));
  }

  @Override
  public void close() {
    runningTasks.cancelAll();
    pools.values().forEach(SessionPool::close);
  }
}
