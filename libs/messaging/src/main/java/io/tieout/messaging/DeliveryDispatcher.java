package io.tieout.messaging;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.ShutdownSignalException;
import io.tieout.core.error.TransientException;
import io.tieout.protocol.Address;
import io.tieout.protocol.DaemonThreads;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.jboss.logging.Logger;

/**
 * Passes deliveries to a consumer, and acknowledges them. A message that fails with a {@link
 * TransientException} is requeued; any other failure discards it.
 */
final class DeliveryDispatcher {
  private interface Acknowledgement {
    void send() throws IOException;
  }

  private static final Logger LOG = Logger.getLogger(DeliveryDispatcher.class);

  private static final ScheduledThreadPoolExecutor TIMER =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.newFactory("broker-timer"));

  static {
    TIMER.setRemoveOnCancelPolicy(true);
  }

  private final Consumer<Message<MessageEnvelope>> consumer;
  private final Duration ackTimeout;
  private final Publisher publisher;

  /** A message is acknowledged after {@code ackTimeout} even if it is still being handled. */
  DeliveryDispatcher(
      Consumer<Message<MessageEnvelope>> consumer, Duration ackTimeout, Publisher publisher) {
    this.publisher = publisher;
    this.consumer = consumer;
    this.ackTimeout = ackTimeout;
  }

  /** {@code onCompletion} runs once, when the delivery is acknowledged or rejected. */
  void dispatch(Channel channel, Address address, Delivery delivery, Runnable onCompletion) {
    long tag = delivery.getEnvelope().getDeliveryTag();
    Acknowledgement acknowledge = () -> channel.basicAck(tag, false);
    // A second ack or reject of one delivery would close the channel.
    AtomicBoolean completed = new AtomicBoolean();
    Future<?> deadline =
        TIMER.scheduleAtFixedRate(
            () -> {
              completeOnce(completed, acknowledge, onCompletion);
              publishMarker(address);
            },
            ackTimeout.toMillis(),
            Topology.MARKER_TTL_MILLIS,
            TimeUnit.MILLISECONDS);
    consumer.accept(
        Message.of(
            MessageEnvelope.fromDelivery(address, delivery),
            () -> {
              deadline.cancel(false);
              return completeOnce(completed, acknowledge, onCompletion);
            },
            failure -> {
              deadline.cancel(false);
              return completeOnce(
                  completed,
                  () -> channel.basicReject(tag, failure instanceof TransientException),
                  onCompletion);
            }));
  }

  /** An acknowledged task has left its queue. Its markers keep it in an autoscaler's count. */
  private void publishMarker(Address address) {
    Channel channel = publisher.getChannel();
    if (channel == null || !Topology.isShared(address)) {
      return;
    }
    try {
      Topology.declareRunningQueue(channel.getConnection(), address);
      publisher.publish(
          Message.of(
              new MessageEnvelope(address, new byte[0])
                  .withQueueType(MessageEnvelope.QueueType.RUNNING)));
    } catch (IOException | ShutdownSignalException e) {
      LOG.debug("Cannot publish the marker of a running task", e);
    }
  }

  private static CompletionStage<Void> completeOnce(
      AtomicBoolean completed, Acknowledgement acknowledgement, Runnable onCompletion) {
    try {
      if (!completed.getAndSet(true)) {
        onCompletion.run();
        acknowledgement.send();
      }
    } catch (IOException | ShutdownSignalException e) {
      LOG.debug("The channel closed first, so the broker will deliver the message again", e);
    }
    return CompletableFuture.completedFuture(null);
  }
}
