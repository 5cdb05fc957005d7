package io.tieout.messaging;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import io.tieout.protocol.DaemonThreads;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.checkerframework.checker.nullness.qual.Nullable;
import org.jboss.logging.Logger;

/**
 * One broker connection. It and its channels are reopened whenever they are closed, on the next
 * node after each failure.
 */
final class ReconnectingConnection implements AutoCloseable {
  /** Configures and uses a dedicated channel. */
  interface ChannelInitializer {
    /** The channel that was last opened; null before the first. */
    @Nullable Channel getChannel();

    void open(Channel channel) throws IOException;

    default boolean isOpen() {
      Channel channel = getChannel();
      return channel != null && channel.isOpen();
    }
  }

  private static final Logger LOG = Logger.getLogger(ReconnectingConnection.class);
  private static final long RETRY_MILLIS = 500;
  private static final int CLOSE_TIMEOUT_MILLIS = 2_000;

  private final List<ConnectionFactory> nodes;
  private final String name;
  private final List<ChannelInitializer> initializers;
  private final ScheduledExecutorService reconnectExecutor;
  private @Nullable Connection connection;
  private final Set<String> loggedWarnings = new HashSet<>();
  private int nodeIndex;

  @SuppressWarnings("FutureReturnValueIgnored") // Shutting the executor down is what cancels it.
  ReconnectingConnection(
      List<ConnectionFactory> nodes, String name, List<? extends ChannelInitializer> initializers) {
    this.nodes = List.copyOf(nodes);
    this.name = name;
    this.initializers = List.copyOf(initializers);
    this.reconnectExecutor =
        Executors.newSingleThreadScheduledExecutor(DaemonThreads.newFactory("broker-link"));
    reconnectExecutor.scheduleWithFixedDelay(
        this::reconnect, 0, RETRY_MILLIS, TimeUnit.MILLISECONDS);
  }

  static void abortChannel(Channel channel) {
    try {
      channel.abort();
    } catch (IOException e) {
      throw new AssertionError("abort discards its exceptions", e);
    }
  }

  boolean isOpen() {
    return initializers.stream().allMatch(ChannelInitializer::isOpen);
  }

  @Override
  public void close() {
    reconnectExecutor.shutdownNow();
    disconnect();
  }

  private synchronized void reconnect() {
    if (reconnectExecutor.isShutdown() || isOpen()) {
      return;
    }
    ConnectionFactory factory = nodes.get(nodeIndex);
    try {
      if (connection == null || !connection.isOpen()) {
        connection = factory.newConnection(name);
      }
      for (ChannelInitializer initializer : initializers) {
        if (!initializer.isOpen()) {
          initializer.open(connection.createChannel());
        }
      }
      loggedWarnings.clear();
      LOG.infof(
          "Connected to the broker at %s:%d as %s", factory.getHost(), factory.getPort(), name);
    } catch (IOException | TimeoutException | ShutdownSignalException e) {
      // Closing the connection also discards any partially initialized channel.
      disconnect();
      nodeIndex = (nodeIndex + 1) % nodes.size();
      logWarningOnce(
          factory,
          String.valueOf(e.getMessage() == null && e.getCause() != null ? e.getCause() : e));
    }
  }

  private synchronized void disconnect() {
    if (connection != null) {
      connection.abort(CLOSE_TIMEOUT_MILLIS);
      connection = null;
    }
  }

  private void logWarningOnce(ConnectionFactory factory, String warning) {
    if (loggedWarnings.add(factory.getHost() + ":" + factory.getPort() + " " + warning)) {
      LOG.warnf(
          "Cannot use the broker at %s:%d as user %s, and will keep trying: %s",
          factory.getHost(), factory.getPort(), factory.getUsername(), warning);
    }
  }
}
