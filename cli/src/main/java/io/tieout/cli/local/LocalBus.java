package io.tieout.cli.local;

import io.tieout.protocol.Address;
import io.tieout.protocol.DaemonThreads;
import io.tieout.protocol.Message;
import io.tieout.protocol.MessageSender;
import io.tieout.protocol.Service;
import io.tieout.protocol.Task;
import io.tieout.protocol.WriterTask;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Delivers messages between services in one process, without serializing them. */
final class LocalBus implements MessageSender, AutoCloseable {
  private final Map<Address, List<Consumer<Message>>> receivers = new ConcurrentHashMap<>();
  private final List<ExecutorService> executors = new ArrayList<>();
  private final Semaphore backgroundStaging = new Semaphore(1);
  private volatile @Nullable BiConsumer<Task, Duration> taskListener;

  /**
   * Tasks are queued for their connection's thread pool. All other messages are handled on the
   * sender's thread, which applies backpressure to readers.
   */
  void attach(Service service) {
    for (Service.Subscription subscription : service.getSubscriptions()) {
      Consumer<Message> receiver = service::receive;
      if (subscription.address.kind == Address.Kind.CONNECTION
          || subscription.address.kind == Address.Kind.WRITER) {
        ExecutorService executor =
            Executors.newFixedThreadPool(
                subscription.concurrency, DaemonThreads.newFactory("tieout"));
        executors.add(executor);
        receiver = message -> submitTask(service, (Task) message, executor);
      }
      receivers
          .computeIfAbsent(subscription.address, address -> new CopyOnWriteArrayList<>())
          .add(receiver);
    }
  }

  /** One chunk is staged in the background, so that a single partition keeps two cores busy. */
  private void submitTask(Service service, Task task, ExecutorService executor) {
    if (!(task instanceof WriterTask.Stage)) {
      executor.execute(() -> runTask(service, task));
    } else if (backgroundStaging.tryAcquire()) {
      executor.execute(
          () -> {
            try {
              runTask(service, task);
            } finally {
              backgroundStaging.release();
            }
          });
    } else {
      runTask(service, task);
    }
  }

  void setTaskListener(BiConsumer<Task, Duration> listener) {
    taskListener = listener;
  }

  private void runTask(Service service, Task task) {
    long startNanos = System.nanoTime();
    service.receive(task);
    BiConsumer<Task, Duration> listener = taskListener;
    if (listener != null) {
      listener.accept(task, Duration.ofNanos(System.nanoTime() - startNanos));
    }
  }

  @Override
  public void send(Address destination, Message message) {
    receivers.getOrDefault(destination, List.of()).forEach(receiver -> receiver.accept(message));
  }

  @Override
  public void close() {
    executors.forEach(ExecutorService::shutdownNow);
  }
}
