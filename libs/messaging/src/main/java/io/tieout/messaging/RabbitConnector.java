package io.tieout.messaging;

import com.rabbitmq.client.ConnectionFactory;
import io.smallrye.mutiny.operators.multi.processors.SerializedProcessor;
import io.smallrye.mutiny.operators.multi.processors.UnicastProcessor;
import io.tieout.core.error.TransientException;
import io.tieout.protocol.Service.Subscription;
import java.time.Duration;
import java.util.List;
import javax.enterprise.context.ApplicationScoped;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.spi.Connector;
import org.eclipse.microprofile.reactive.messaging.spi.IncomingConnectorFactory;
import org.eclipse.microprofile.reactive.messaging.spi.OutgoingConnectorFactory;
import org.eclipse.microprofile.reactive.streams.operators.PublisherBuilder;
import org.eclipse.microprofile.reactive.streams.operators.ReactiveStreams;
import org.eclipse.microprofile.reactive.streams.operators.SubscriberBuilder;

/**
 * Joins SmallRye's channels to RabbitMQ. The stock connector has no publisher confirms, stops
 * consuming after a broker restart and stays healthy while the broker is down.
 */
@ApplicationScoped
@Connector(RabbitConnector.NAME)
public class RabbitConnector implements IncomingConnectorFactory, OutgoingConnectorFactory {
  static final String NAME = "tieout-rabbitmq";

  /**
   * RabbitMQ closes a channel after a delivery is unacknowledged for 30 minutes (15 in some
   * releases). A longer task is acknowledged early; after that, only the coordinator's heartbeat
   * timeout detects its loss.
   */
  private static final Duration ACK_TIMEOUT = Duration.ofMinutes(10);

  /** The buffer is unbounded, but the subscriptions' prefetch counts limit its size. */
  private final SerializedProcessor<Message<MessageEnvelope>, Message<MessageEnvelope>> deliveries =
      UnicastProcessor.<Message<MessageEnvelope>>create().serialized();

  private volatile @Nullable BrokerConnections broker;

  @Override
  public PublisherBuilder<Message<MessageEnvelope>> getPublisherBuilder(Config channel) {
    return ReactiveStreams.fromPublisher(deliveries);
  }

  @Override
  public SubscriberBuilder<Message<MessageEnvelope>, Void> getSubscriberBuilder(Config channel) {
    return ReactiveStreams.<Message<MessageEnvelope>>builder().forEach(this::publish);
  }

  void connect(
      List<ConnectionFactory> nodes,
      String instanceId,
      List<Subscription> subscriptions,
      Runnable onUnroutable) {
    broker =
        new BrokerConnections(
            nodes, instanceId, subscriptions, deliveries::onNext, onUnroutable, ACK_TIMEOUT);
  }

  boolean isConnected() {
    BrokerConnections current = broker;
    return current != null && current.isConnected();
  }

  void disconnect() {
    BrokerConnections current = broker;
    broker = null;
    if (current != null) {
      current.close();
    }
  }

  private void publish(Message<MessageEnvelope> message) {
    BrokerConnections current = broker;
    if (current == null) {
      message.nack(
          new TransientException("Cannot send through the broker: the service is not running."));
    } else {
      current.publish(message);
    }
  }
}
