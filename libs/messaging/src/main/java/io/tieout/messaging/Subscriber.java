package io.tieout.messaging;

import com.rabbitmq.client.Channel;
import io.tieout.protocol.Address;
import io.tieout.protocol.Service.Subscription;
import java.io.IOException;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Consumes the main queue of one subscription, with its concurrency as the prefetch count. */
final class Subscriber implements ReconnectingConnection.ChannelInitializer {
  private final Subscription subscription;
  private final DeliveryDispatcher dispatcher;
  private volatile @Nullable Channel current;

  Subscriber(Subscription subscription, DeliveryDispatcher dispatcher) {
    this.subscription = subscription;
    this.dispatcher = dispatcher;
  }

  @Override
  public @Nullable Channel getChannel() {
    return current;
  }

  @Override
  public void open(Channel channel) throws IOException {
    Address address = subscription.address;
    channel.basicQos(subscription.concurrency);
    channel.basicConsume(
        Topology.declareQueue(channel, address, MessageEnvelope.QueueType.MAIN),
        false,
        (consumerTag, delivery) -> dispatcher.dispatch(channel, address, delivery, () -> {}),
        // The queue was deleted. A closed channel is replaced, which declares the queue again.
        consumerTag -> channel.abort());
    current = channel;
  }
}
