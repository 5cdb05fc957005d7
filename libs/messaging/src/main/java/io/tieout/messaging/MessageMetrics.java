package io.tieout.messaging;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.tieout.protocol.Message;
import io.tieout.protocol.MessageCodec;
import io.tieout.protocol.Task;
import javax.inject.Singleton;

/** Counts one instance's messages. */
@Singleton
class MessageMetrics {
  private final MeterRegistry registry;
  private final Counter bytesSent;
  private final Counter bytesReceived;
  private final Counter unroutable;
  private final Counter requeued;
  private final Counter deadLetters;

  MessageMetrics(MeterRegistry registry) {
    this.registry = registry;
    bytesSent = registry.counter("tieout.messages.sent.bytes");
    bytesReceived = registry.counter("tieout.messages.received.bytes");
    unroutable = registry.counter("tieout.messages.unroutable");
    requeued = registry.counter("tieout.messages.requeued");
    deadLetters = registry.counter("tieout.dead.letters");
  }

  void recordSent(Message message, int byteCount) {
    registry.counter("tieout.messages.sent", "type", MessageCodec.getTypeName(message)).increment();
    bytesSent.increment(byteCount);
  }

  void recordHandling(Message message, int byteCount, Runnable handler) {
    String type = MessageCodec.getTypeName(message);
    registry.counter("tieout.messages.received", "type", type).increment();
    bytesReceived.increment(byteCount);
    Timer timer =
        message instanceof Task
            ? WorkerMetrics.getTaskTimer(registry, (Task) message)
            : registry.timer("tieout.messages.handling", "type", type);
    timer.record(handler);
  }

  void recordUnroutable() {
    unroutable.increment();
  }

  void recordRequeue() {
    requeued.increment();
  }

  void recordDeadLetter() {
    deadLetters.increment();
  }
}
