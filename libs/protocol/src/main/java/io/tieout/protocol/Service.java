package io.tieout.protocol;

import java.time.Duration;
import java.util.List;

/** The logic of one service instance, free of any transport. All methods are thread-safe. */
public interface Service extends AutoCloseable {
  /** How often {@link #tick} is to be called. */
  Duration TICK = Duration.ofSeconds(1);

  /** An address to consume from, and its maximum concurrency. */
  final class Subscription {
    public final Address address;
    public final int concurrency;

    public Subscription(Address address, int concurrency) {
      this.address = address;
      this.concurrency = concurrency;
    }
  }

  /** Each subscription needs its own threads, so that long tasks never delay control messages. */
  List<Subscription> getSubscriptions();

  /**
   * Handles {@code message} synchronously; acknowledge it once this returns. Throws only {@link
   * io.tieout.core.error.TransientException}, if the reply could not be sent.
   */
  void receive(Message message);

  /** Called instead of {@link #receive} for a broadcast in another release's message format. */
  default void onOtherReleaseBroadcast() {}

  /** Sends a heartbeat and drops what has expired. Call it at start, then every {@link #TICK}. */
  void tick();

  @Override
  void close();
}
