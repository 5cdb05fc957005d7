package io.tieout.messaging;

import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.tieout.messaging.MessageEnvelope.QueueType;
import io.tieout.protocol.Address;
import io.tieout.protocol.MessageCodec;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.jboss.logging.Logger;

/**
 * Maps addresses to exchanges and queues.
 *
 * <p>A durable classic queue cannot be used or redeclared while its broker node is down, so no run
 * depends on one. Task queues are replicated. An instance's queue is not durable: the cluster
 * deletes it with its node, its owner declares it on another, and lost requests are sent again.
 */
final class Topology {
  private static final Logger LOG = Logger.getLogger(Topology.class);

  /** Long enough for an instance to reconnect and find its messages still there. */
  private static final int INSTANCE_QUEUE_EXPIRY_MILLIS = 120_000;

  /** Deletes the tasks of a replaced release, which an autoscaler would otherwise still count. */
  private static final int TASK_QUEUE_EXPIRY_MILLIS = 3_600_000;

  /** The lifetime of a marker in a {@link QueueType#RUNNING} queue. */
  static final int MARKER_TTL_MILLIS = 30_000;

  private static final int BROADCAST_TTL_MILLIS = 30_000;

  /** Release 0.1 decodes every broadcast on its exchanges, so later releases only listen there. */
  private static final String RELEASE_0_1_HEARTBEATS = "tieout.coordinators";

  private static final String DEAD_LETTERS = "tieout.dead-letters";

  /** Dead letters can contain rows, so their age and total size are limited. */
  private static final Map<String, Object> DEAD_LETTER_LIMITS =
      Map.of("x-message-ttl", Duration.ofDays(7).toMillis(), "x-max-length-bytes", 64 << 20);

  private Topology() {}

  /** All releases share the exchanges, so that a coordinator detects an upgrade in progress. */
  static String getExchange(Address address) {
    return isFanOut(address) ? "tieout.broadcast." + getKindName(address) : "";
  }

  static String getRoutingKey(Address address, QueueType queueType) {
    if (isFanOut(address)) {
      return "";
    }
    if (queueType == QueueType.DEAD) {
      return DEAD_LETTERS;
    }
    // With hyphens, a connection is spelled as in the names of its Kubernetes resources.
    return "tieout.v"
        + MessageCodec.VERSION
        + "."
        + getKindName(address)
        + "."
        + address.name.replace('_', '-')
        + (queueType == QueueType.MAIN ? "" : "." + queueType.name().toLowerCase(Locale.ROOT));
  }

  /** Uses a channel of its own, because a refused declaration closes its channel. */
  static void tryDeclareDeadLetters(Connection connection) throws IOException {
    Channel channel = connection.createChannel();
    try {
      channel.queueDeclare(DEAD_LETTERS, true, false, false, DEAD_LETTER_LIMITS);
    } catch (IOException e) {
      LOG.warnf(
          "Dead letters are discarded while %s is unavailable: %s", DEAD_LETTERS, e.getCause());
    } finally {
      channel.abort();
    }
  }

  /** Not durable, so it is declared again for each marker, on a channel of its own. */
  static void declareRunningQueue(Connection connection, Address address) throws IOException {
    Channel channel = connection.createChannel();
    try {
      channel.queueDeclare(
          getRoutingKey(address, QueueType.RUNNING),
          false,
          false,
          false,
          Map.of("x-message-ttl", MARKER_TTL_MILLIS, "x-expires", INSTANCE_QUEUE_EXPIRY_MILLIS));
    } finally {
      channel.abort();
    }
  }

  /** Whether the queue outlives its consumers, so that one message could crash each of them. */
  static boolean isShared(Address address) {
    return address.kind == Address.Kind.CONNECTION || address.kind == Address.Kind.WRITER;
  }

  /** Publishing to an exchange that does not exist would close the channel. */
  static void declareExchanges(Channel channel) throws IOException {
    channel.exchangeDeclare(getExchange(Address.COORDINATORS), BuiltinExchangeType.FANOUT, true);
    channel.exchangeDeclare(getExchange(Address.WORKERS), BuiltinExchangeType.FANOUT, true);
  }

  /** Returns the name of the queue to consume from. */
  static String declareQueue(Channel channel, Address address, QueueType queueType)
      throws IOException {
    if (isFanOut(address)) {
      return declareBroadcastQueue(channel, address);
    }
    String queueName = getRoutingKey(address, queueType);
    channel.queueDeclare(
        queueName, isShared(address), false, false, getArguments(address, queueType));
    return queueName;
  }

  static boolean isFanOut(Address address) {
    return address.kind == Address.Kind.COORDINATORS || address.kind == Address.Kind.WORKERS;
  }

  private static Map<String, Object> getArguments(Address address, QueueType queueType) {
    if (!isShared(address)) {
      return Map.of("x-expires", INSTANCE_QUEUE_EXPIRY_MILLIS);
    }
    // A retry queue is polled and has no consumer, so it would expire while in use.
    return queueType == QueueType.RETRY
        ? Map.of("x-queue-type", "quorum")
        : Map.of("x-queue-type", "quorum", "x-expires", TASK_QUEUE_EXPIRY_MILLIS);
  }

  private static String declareBroadcastQueue(Channel channel, Address address) throws IOException {
    declareExchanges(channel);
    Map<String, Object> arguments = Map.of("x-message-ttl", BROADCAST_TTL_MILLIS);
    String queueName = channel.queueDeclare("", false, true, true, arguments).getQueue();
    channel.queueBind(queueName, getExchange(address), "");
    if (address.equals(Address.COORDINATORS)) {
      channel.exchangeDeclare(RELEASE_0_1_HEARTBEATS, BuiltinExchangeType.FANOUT, true);
      channel.queueBind(queueName, RELEASE_0_1_HEARTBEATS, "");
    }
    return queueName;
  }

  private static String getKindName(Address address) {
    return address.kind.name().toLowerCase(Locale.ROOT);
  }
}
