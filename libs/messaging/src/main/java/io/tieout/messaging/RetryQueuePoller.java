package io.tieout.messaging;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.GetResponse;
import io.tieout.messaging.MessageEnvelope.QueueType;
import io.tieout.protocol.Address;
import io.tieout.protocol.DaemonThreads;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.jboss.logging.Logger;

/**
 * Takes one task at a time from all the retry queues of a worker. It polls, because quorum queues
 * do not support a prefetch count that several consumers share.
 */
final class RetryQueuePoller implements ReconnectingConnection.ChannelInitializer, AutoCloseable {
  private static final Logger LOG = Logger.getLogger(RetryQueuePoller.class);
  private static final long POLL_MILLIS = 250;

  private final List<Address> addresses;
  private final DeliveryDispatcher dispatcher;
  private final ScheduledExecutorService pollExecutor =
      Executors.newSingleThreadScheduledExecutor(DaemonThreads.newFactory("broker-retry"));
  private volatile @Nullable Channel current;
  private volatile boolean isHandlingTask;
  private int nextIndex;

  @SuppressWarnings("FutureReturnValueIgnored") // Shutting the executor down is what cancels it.
  RetryQueuePoller(List<Address> addresses, DeliveryDispatcher dispatcher) {
    this.addresses = List.copyOf(addresses);
    this.dispatcher = dispatcher;
    pollExecutor.scheduleWithFixedDelay(
        this::pollQueues, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public @Nullable Channel getChannel() {
    return current;
  }

  @Override
  public void open(Channel channel) throws IOException {
    for (Address address : addresses) {
      Topology.declareQueue(channel, address, QueueType.RETRY);
    }
    current = channel;
  }

  @Override
  public void close() {
    pollExecutor.shutdownNow();
  }

  private void pollQueues() {
    Channel channel = current;
    if (channel == null || !channel.isOpen()) {
      return;
    }
    try {
      for (int i = 0; i < addresses.size() && !isHandlingTask; i++) {
        nextIndex = (nextIndex + 1) % addresses.size();
        pollQueue(channel, addresses.get(nextIndex));
      }
    } catch (IOException | RuntimeException e) {
      // An uncaught exception would cancel all later polls.
      LOG.debug("Cannot poll a retry queue", e);
      // After a timeout the channel may hold a delivery that was never dispatched.
      ReconnectingConnection.abortChannel(channel);
    }
  }

  private void pollQueue(Channel channel, Address address) throws IOException {
    String queueName = Topology.getRoutingKey(address, QueueType.RETRY);
    // Unlike the count, even an empty basic.get is written to the queue's replicated log.
    GetResponse response =
        channel.messageCount(queueName) == 0 ? null : channel.basicGet(queueName, false);
    if (response != null) {
      isHandlingTask = true;
      Delivery delivery =
          new Delivery(response.getEnvelope(), response.getProps(), response.getBody());
      dispatcher.dispatch(channel, address, delivery, () -> isHandlingTask = false);
    }
  }
}
