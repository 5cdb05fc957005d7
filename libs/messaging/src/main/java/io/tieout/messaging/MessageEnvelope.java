package io.tieout.messaging;

import static java.util.Objects.requireNonNullElse;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MessageProperties;
import io.tieout.protocol.Address;
import io.tieout.protocol.CorrelationId;
import io.tieout.protocol.Message;
import io.tieout.protocol.MessageCodec;
import io.tieout.protocol.Reply;
import io.tieout.protocol.ScanResultChunk;
import io.tieout.protocol.Task;
import java.util.HashMap;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;

/** An encoded message and its destination address. */
public final class MessageEnvelope {
  /** The queues of an address. */
  enum QueueType {
    MAIN,
    /** Interrupted tasks. A worker runs one at a time, which isolates the cause of a crash. */
    RETRY,
    /**
     * A marker for each task that is still running after its acknowledgement. Nothing consumes it.
     */
    RUNNING,
    DEAD
  }

  final Address address;
  final byte[] body;
  final QueueType queueType;

  /** Sent in headers, so that an undecodable message can still be traced to its run. */
  final @Nullable CorrelationId correlationId;

  /** The number of deliveries that a worker did not complete. */
  final int interruptionCount;

  /** The broker has delivered it before, since it was last published. */
  final boolean redelivered;

  MessageEnvelope(Address address, byte[] body) {
    this(address, body, QueueType.MAIN, null, 0, false);
  }

  private MessageEnvelope(
      Address address,
      byte[] body,
      QueueType queueType,
      @Nullable CorrelationId correlationId,
      int interruptionCount,
      boolean redelivered) {
    this.address = address;
    this.body = body;
    this.queueType = queueType;
    this.correlationId = correlationId;
    this.interruptionCount = interruptionCount;
    this.redelivered = redelivered;
  }

  static MessageEnvelope of(Address destination, Message message) {
    byte[] body = MessageCodec.encode(message);
    return new MessageEnvelope(
        destination, body, QueueType.MAIN, findCorrelationId(message), 0, false);
  }

  static MessageEnvelope fromDelivery(Address address, Delivery delivery) {
    Map<String, Object> headers =
        requireNonNullElse(delivery.getProperties().getHeaders(), Map.of());
    CorrelationId correlationId =
        headers.containsKey("exchange")
            ? new CorrelationId(
                String.valueOf(headers.get("run")),
                String.valueOf(headers.get("exchange")),
                String.valueOf(headers.get("coordinator")))
            : null;
    Object countHeader = headers.get("interruptions");
    boolean redelivered = delivery.getEnvelope().isRedeliver();
    int interruptionCount =
        (countHeader instanceof Integer ? (Integer) countHeader : 0) + (redelivered ? 1 : 0);
    return new MessageEnvelope(
        address, delivery.getBody(), QueueType.MAIN, correlationId, interruptionCount, redelivered);
  }

  MessageEnvelope withQueueType(QueueType newQueueType) {
    return new MessageEnvelope(
        address, body, newQueueType, correlationId, interruptionCount, false);
  }

  AMQP.BasicProperties toProperties() {
    Map<String, Object> headers = new HashMap<>();
    if (correlationId != null) {
      headers.put("run", correlationId.runId);
      headers.put("exchange", correlationId.attemptId);
      headers.put("coordinator", correlationId.coordinator);
    }
    if (queueType != QueueType.MAIN) {
      headers.put("address", address.toString());
      headers.put("interruptions", interruptionCount);
    }
    return MessageProperties.MINIMAL_PERSISTENT_BASIC.builder().headers(headers).build();
  }

  private static @Nullable CorrelationId findCorrelationId(Message message) {
    if (message instanceof Task) {
      return ((Task) message).correlationId;
    }
    if (message instanceof ScanResultChunk) {
      return ((ScanResultChunk) message).correlationId;
    }
    return message instanceof Reply ? ((Reply) message).correlationId : null;
  }
}
