package io.tieout.messaging;

import com.rabbitmq.client.Channel;
import io.tieout.core.error.TransientException;
import io.tieout.protocol.DaemonThreads;
import java.io.IOException;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.reactive.messaging.Message;

/**
 * Publishes persistent messages, and acknowledges each only once the broker has confirmed it. Many
 * can be unconfirmed at once, so the broker confirms them in batches.
 */
final class Publisher implements ReconnectingConnection.ChannelInitializer, AutoCloseable {
  private final Runnable onUnroutable;
  /** Under a broker memory alarm a write blocks uninterruptibly, so it has its own thread. */
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(DaemonThreads.newFactory("broker-writer"));

  private volatile @Nullable ConfirmedChannel current;

  Publisher(Runnable onUnroutable) {
    this.onUnroutable = onUnroutable;
  }

  void publish(Message<MessageEnvelope> message) {
    writer.execute(
        () -> {
          ConfirmedChannel confirmedChannel = current;
          if (confirmedChannel == null) {
            nackMessage(message, "not connected");
          } else {
            confirmedChannel.publish(message);
          }
        });
  }

  @Override
  public @Nullable Channel getChannel() {
    ConfirmedChannel confirmedChannel = current;
    return confirmedChannel == null ? null : confirmedChannel.channel;
  }

  @Override
  public void open(Channel channel) throws IOException {
    Topology.declareExchanges(channel);
    Topology.tryDeclareDeadLetters(channel.getConnection());
    // The broker returns an unroutable message and then confirms it, which drops it.
    channel.addReturnListener(returned -> onUnroutable.run());
    current = new ConfirmedChannel(channel);
  }

  @Override
  public void close() {
    writer.shutdown();
  }

  private static void nackMessage(Message<MessageEnvelope> message, String reason) {
    message.nack(new TransientException("Cannot send through the broker: " + reason + "."));
  }

  /** Sequence numbers start again on each channel, so each has its own unconfirmed messages. */
  private static final class ConfirmedChannel {
    private final Channel channel;
    private final NavigableMap<Long, Message<MessageEnvelope>> unconfirmed =
        new ConcurrentSkipListMap<>();

    ConfirmedChannel(Channel channel) throws IOException {
      this.channel = channel;
      channel.confirmSelect();
      channel.addConfirmListener(
          (tag, multiple) -> completeConfirms(tag, multiple, Message::ack),
          (tag, multiple) -> nackUnconfirmed(tag, multiple, "it rejected the message"));
      channel.addShutdownListener(
          cause -> nackUnconfirmed(Long.MAX_VALUE, true, "the connection was lost"));
    }

    void publish(Message<MessageEnvelope> message) {
      MessageEnvelope envelope = message.getPayload();
      long sequenceNumber = channel.getNextPublishSeqNo();
      unconfirmed.put(sequenceNumber, message);
      try {
        channel.basicPublish(
            Topology.getExchange(envelope.address),
            Topology.getRoutingKey(envelope.address, envelope.queueType),
            true,
            envelope.toProperties(),
            envelope.body);
      } catch (IOException | RuntimeException e) {
        nackUnconfirmed(sequenceNumber, false, channel.isOpen() ? e.toString() : "not connected");
        // The client has counted a message that the broker has not: no later confirm would match.
        ReconnectingConnection.abortChannel(channel);
      }
    }

    private void nackUnconfirmed(long deliveryTag, boolean multiple, String reason) {
      completeConfirms(deliveryTag, multiple, message -> nackMessage(message, reason));
    }

    private void completeConfirms(
        long deliveryTag, boolean multiple, Consumer<Message<MessageEnvelope>> callback) {
      for (long sequenceNumber :
          unconfirmed.subMap(multiple ? 0 : deliveryTag, true, deliveryTag, true).keySet()) {
        Message<MessageEnvelope> message = unconfirmed.remove(sequenceNumber);
        if (message != null) {
          callback.accept(message);
        }
      }
    }
  }
}
