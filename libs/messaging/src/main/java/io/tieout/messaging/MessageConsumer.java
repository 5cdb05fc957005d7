package io.tieout.messaging;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableMap;

import io.tieout.core.error.Failure;
import io.tieout.core.error.StackTraces;
import io.tieout.core.error.TransientException;
import io.tieout.protocol.Address;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.DaemonThreads;
import io.tieout.protocol.MessageCodec;
import io.tieout.protocol.Reply;
import io.tieout.protocol.Service;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.inject.Singleton;
import org.eclipse.microprofile.reactive.messaging.Acknowledgment;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jboss.logging.Logger;

/**
 * Dispatches each message on its subscription's thread pool, then acknowledges it. SmallRye's
 * {@code @Blocking} pools are fixed at build time, and subscriptions are known only at start-up.
 */
@Singleton
public class MessageConsumer {
  private static final Logger LOG = Logger.getLogger(MessageConsumer.class);

  /** A task that was interrupted this many times is assumed to crash its workers. */
  private static final int MAX_INTERRUPTIONS = 5;

  private final Service service;
  private final BrokerMessageSender sender;
  private final MessageMetrics metrics;
  private final Map<Address, ExecutorService> executors;

  MessageConsumer(Service service, BrokerMessageSender sender, MessageMetrics metrics) {
    this.sender = sender;
    this.service = service;
    this.metrics = metrics;
    this.executors =
        service.getSubscriptions().stream()
            .collect(toUnmodifiableMap(entry -> entry.address, MessageConsumer::createExecutor));
  }

  private static ExecutorService createExecutor(Service.Subscription subscription) {
    return Executors.newFixedThreadPool(
        subscription.concurrency, DaemonThreads.newFactory(subscription.address.toString()));
  }

  @Incoming("inbox")
  @Acknowledgment(Acknowledgment.Strategy.MANUAL)
  public CompletionStage<Void> dispatchDelivery(Message<MessageEnvelope> delivery) {
    requireNonNull(executors.get(delivery.getPayload().address))
        .execute(() -> handleDelivery(delivery));
    return CompletableFuture.completedFuture(null);
  }

  void close() {
    executors.values().forEach(ExecutorService::shutdownNow);
  }

  private void handleDelivery(Message<MessageEnvelope> delivery) {
    MessageEnvelope envelope = delivery.getPayload();
    try {
      if (envelope.interruptionCount >= MAX_INTERRUPTIONS) {
        String reason =
            String.format(
                "A task for the %s was interrupted %s times, which is the limit. Check its workers for OutOfMemoryError.",
                envelope.address, MAX_INTERRUPTIONS);
        String hint = " The table tieout_loads records whether the run was applied.";
        deadLetter(envelope, envelope.address.kind == Address.Kind.WRITER ? reason + hint : reason);
      } else if (envelope.redelivered && Topology.isShared(envelope.address)) {
        // The copy in the retry queue carries the interruption count.
        sender.send(envelope.withQueueType(MessageEnvelope.QueueType.RETRY));
        metrics.recordRequeue();
      } else if (Topology.isFanOut(envelope.address)
          && !MessageCodec.hasCurrentVersion(envelope.body)) {
        service.onOtherReleaseBroadcast();
      } else {
        receive(envelope);
      }
      delivery.ack();
    } catch (RuntimeException | Error e) {
      // An unacknowledged message would permanently use one of the subscription's prefetch slots.
      LOG.warnf(
          "A message for the %s was not handled. %s",
          envelope.address, e instanceof TransientException ? e.getMessage() : StackTraces.of(e));
      delivery.nack(e);
    }
  }

  private void receive(MessageEnvelope envelope) {
    try {
      var message = MessageCodec.decode(envelope.body);
      metrics.recordHandling(message, envelope.body.length, () -> service.receive(message));
    } catch (TransientException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      LOG.errorf("Cannot handle a message for the %s: %s", envelope.address, StackTraces.of(e));
      deadLetter(envelope, Failure.of(e).message);
    }
  }

  /** Moves a message to the dead-letter queue, and fails its run. */
  private void deadLetter(MessageEnvelope envelope, String reason) {
    if (!Topology.isFanOut(envelope.address)) {
      sender.send(envelope.withQueueType(MessageEnvelope.QueueType.DEAD));
    }
    metrics.recordDeadLetter();
    CorrelationId correlationId = envelope.correlationId;
    if (correlationId != null) {
      LOG.errorf("A message for the %s was dead-lettered, and its run fails", envelope.address);
      sender.send(
          Address.ofInstance(correlationId.coordinator),
          new Reply.Failed(correlationId, new Failure(Failure.Category.BUG, reason, 0)));
    }
  }
}
