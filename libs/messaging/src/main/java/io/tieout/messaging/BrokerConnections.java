package io.tieout.messaging;

import static java.util.stream.Collectors.toList;

import com.rabbitmq.client.ConnectionFactory;
import io.tieout.protocol.Service.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.microprofile.reactive.messaging.Message;

/**
 * One instance's two connections to RabbitMQ. Under a memory alarm the broker blocks every
 * connection that publishes, so acknowledgements, which free memory, use a separate one.
 */
final class BrokerConnections implements AutoCloseable {
  private final Publisher publisher;
  private final RetryQueuePoller retryPoller;
  private final ReconnectingConnection publisherConnection;
  private final ReconnectingConnection consumerConnection;

  /** Does not block: the connections are opened in the background. */
  BrokerConnections(
      List<ConnectionFactory> nodes,
      String instanceId,
      List<Subscription> subscriptions,
      Consumer<Message<MessageEnvelope>> consumer,
      Runnable onUnroutable,
      Duration ackTimeout) {
    publisher = new Publisher(onUnroutable);
    publisherConnection =
        new ReconnectingConnection(nodes, instanceId + " (publishing)", List.of(publisher));
    DeliveryDispatcher dispatcher = new DeliveryDispatcher(consumer, ackTimeout, publisher);
    retryPoller =
        new RetryQueuePoller(
            subscriptions.stream()
                .map(subscription -> subscription.address)
                .filter(Topology::isShared)
                .collect(toList()),
            dispatcher);
    // The retry queues must exist before the first redelivered task is moved to one.
    List<ReconnectingConnection.ChannelInitializer> consumers =
        new ArrayList<>(List.of(retryPoller));
    subscriptions.forEach(subscription -> consumers.add(new Subscriber(subscription, dispatcher)));
    consumerConnection = new ReconnectingConnection(nodes, instanceId + " (consuming)", consumers);
  }

  void publish(Message<MessageEnvelope> message) {
    publisher.publish(message);
  }

  boolean isConnected() {
    return publisherConnection.isOpen() && consumerConnection.isOpen();
  }

  /** The broker requeues unacknowledged messages. */
  @Override
  public void close() {
    retryPoller.close();
    publisherConnection.close();
    consumerConnection.close();
    publisher.close();
  }
}
