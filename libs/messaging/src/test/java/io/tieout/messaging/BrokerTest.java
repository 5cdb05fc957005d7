package io.tieout.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.tieout.core.error.InternalErrorException;
import io.tieout.core.error.TransientException;
import io.tieout.protocol.Address;
import io.tieout.protocol.Service.Subscription;
import io.tieout.testbed.Certificates;
import io.tieout.testbed.RabbitServer;
import io.tieout.testbed.TestHost;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class BrokerTest {
  private static final int TIMEOUT_SECONDS = 60;

  private final RabbitServer rabbit = RabbitServer.getShared();
  private final Address tasks = Address.ofConnection(UUID.randomUUID().toString());
  private final List<Peer> peers = new ArrayList<>();

  @AfterEach
  void disconnect() {
    peers.forEach(peer -> peer.broker.close());
  }

  @Test
  void distributesTasksUpToEachPeersConcurrency() throws Exception {
    Peer first = connectPeer(tasks);
    Peer second = connectPeer(tasks);
    for (String text : List.of("a", "b", "c")) {
      first.send(tasks, text);
    }

    Message<MessageEnvelope> unacknowledged = first.takeMessage();
    assertThat(List.of(decodeBody(unacknowledged), decodeBody(second.takeMessage())))
        .containsExactlyInAnyOrder("a", "b");
    assertThat(countReadyMessages(tasks)).isEqualTo(1);
    unacknowledged.ack();
    assertThat(decodeBody(first.takeMessage())).isEqualTo("c");
  }

  @Test
  void deliversBroadcastToBusyAndIdleWorkers() throws Exception {
    Peer busy = connectPeer(tasks, Address.WORKERS);
    Peer idle = connectPeer(Address.WORKERS);
    Peer coordinator = connectPeer(Address.COORDINATORS);
    coordinator.send(tasks, "task");
    assertThat(decodeBody(busy.takeMessage())).isEqualTo("task");

    coordinator.send(Address.WORKERS, "notice");
    idle.send(Address.COORDINATORS, "heartbeat");

    assertThat(decodeBody(busy.takeMessage())).isEqualTo("notice");
    assertThat(decodeBody(idle.takeMessage())).isEqualTo("notice");
    assertThat(decodeBody(coordinator.takeMessage())).isEqualTo("heartbeat");
  }

  @Test
  void requeuesOnlyAfterTransientFailure() throws Exception {
    Peer peer = connectPeer(tasks);
    peer.send(tasks, "first");

    peer.takeMessage().nack(new TransientException("later"));
    Message<MessageEnvelope> redelivery = peer.takeMessage();
    assertThat(decodeBody(redelivery)).isEqualTo("first");
    redelivery.nack(new InternalErrorException("never"));
    peer.send(tasks, "second");
    assertThat(decodeBody(peer.takeMessage())).isEqualTo("second");
  }

  @Test
  void redeliversTaskAfterConsumerDisconnects() throws Exception {
    Peer leaving = connectPeer(tasks);
    leaving.send(tasks, "task");
    leaving.takeMessage();
    Peer staying = connectPeer(tasks);

    leaving.broker.close();

    Message<MessageEnvelope> redelivery = staying.takeMessage();
    assertThat(decodeBody(redelivery)).isEqualTo("task");
    assertThat(redelivery.getPayload().interruptionCount).isEqualTo(1);
  }

  @Test
  void takesOneTaskAtATimeFromAllRetryQueues() throws Exception {
    Address otherTasks = Address.ofConnection(UUID.randomUUID().toString());
    Peer peer = connectPeer(tasks, otherTasks);
    for (Address address : List.of(tasks, otherTasks)) {
      peer.send(
          new MessageEnvelope(address, address.name.getBytes(UTF_8))
              .withQueueType(MessageEnvelope.QueueType.RETRY));
    }

    Message<MessageEnvelope> first = peer.takeMessage();
    assertThat(peer.deliveries.poll(1, SECONDS)).isNull();
    first.ack();

    assertThat(List.of(decodeBody(first), decodeBody(peer.takeMessage())))
        .containsExactlyInAnyOrder(tasks.name, otherTasks.name);
  }

  @Test
  void sharesNoTaskQueueWithRelease01AndReceivesItsHeartbeats() throws Exception {
    String releasedQueue = "tieout.connection." + tasks.name;
    withChannel(
        channel -> {
          channel.exchangeDeclare("tieout.coordinators", "fanout", true);
          channel.queueDeclare(
              "tieout.dead-letters",
              true,
              false,
              false,
              Map.of("x-message-ttl", 604_800_000L, "x-max-length-bytes", 64 << 20));
          return channel.queueDeclare(releasedQueue, true, false, false, Map.of());
        });
    Peer peer = connectPeer(tasks, Address.COORDINATORS);

    withChannel(
        channel -> {
          channel.confirmSelect();
          channel.basicPublish("", releasedQueue, null, "old task".getBytes(UTF_8));
          channel.basicPublish("tieout.coordinators", "", null, "old heartbeat".getBytes(UTF_8));
          return channel.waitForConfirms();
        });
    peer.send(tasks, "new task");

    assertThat(List.of(decodeBody(peer.takeMessage()), decodeBody(peer.takeMessage())))
        .containsExactlyInAnyOrder("old heartbeat", "new task");
    long releasedTaskCount = withChannel(channel -> channel.messageCount(releasedQueue));
    assertThat(releasedTaskCount).isOne();
  }

  @Test
  void acknowledgesOnceAfterAckTimeout() throws Exception {
    Peer slow = new Peer(Duration.ofMillis(50), tasks);
    slow.awaitConnection();
    slow.send(tasks, "long");
    slow.send(tasks, "next");

    Message<MessageEnvelope> unfinished = slow.takeMessage();
    assertThat(decodeBody(slow.takeMessage())).isEqualTo("next");
    unfinished.nack(new TransientException("too late to go back"));

    slow.send(tasks, "last");
    Message<MessageEnvelope> last = slow.takeMessage();
    assertThat(decodeBody(last)).isEqualTo("last");
    assertThat(last.getPayload().redelivered).isFalse();
  }

  @Test
  void anAcknowledgedTaskThatStillRunsLeavesAMarker() throws Exception {
    Peer slow = new Peer(Duration.ofMillis(50), tasks);
    slow.awaitConnection();
    slow.send(tasks, "long");
    slow.takeMessage();

    String markers = Topology.getRoutingKey(tasks, MessageEnvelope.QueueType.RUNNING);
    try (Connection connection = BrokerUrl.parse(rabbit.getUrl()).newConnection()) {
      await()
          .ignoreExceptions()
          .atMost(TIMEOUT_SECONDS, SECONDS)
          .until(() -> connection.createChannel().messageCount(markers) == 1);
    }
  }

  @Test
  void verifiesTlsAuthorityAndHostName() throws Exception {
    String trusted = rabbit.getTlsUrl() + "?cacertfile=" + Certificates.AUTHORITY;

    try (Connection connection = BrokerUrl.parse(trusted).newConnection()) {
      assertThat(connection.isOpen()).isTrue();
    }
    for (String url :
        List.of(
            rabbit.getTlsUrl(),
            rabbit.getTlsUrl() + "?cacertfile=" + Certificates.OTHER_AUTHORITY,
            trusted.replace("localhost", TestHost.LOOPBACK))) {
      assertThatThrownBy(BrokerUrl.parse(url)::newConnection).isInstanceOf(SSLException.class);
    }
    assertThatThrownBy(
            () -> BrokerUrl.parse(rabbit.getUrl() + "?cacertfile=" + Certificates.AUTHORITY))
        .hasMessageContaining("amqps://");
  }

  @Test
  void dropsAndCountsUnroutableMessage() throws Exception {
    Peer peer = connectPeer();

    peer.send(Address.ofInstance("gone"), "hello");

    assertThat(peer.unroutable).hasValue(1);
  }

  @Test
  void failsSendThatBrokerRejects() throws Exception {
    withChannel(
        channel ->
            channel.queueDeclare(
                Topology.getRoutingKey(tasks, MessageEnvelope.QueueType.MAIN),
                true,
                false,
                false,
                Map.of("x-max-length", 1, "x-overflow", "reject-publish")));
    Peer peer = connectPeer();
    peer.send(tasks, "fits");

    assertThatThrownBy(() -> peer.send(tasks, "one too many"))
        .hasCauseInstanceOf(TransientException.class)
        .hasMessageContaining("rejected");
  }

  @Test
  void confirmsMessagesAfterFailedWrite() throws Exception {
    Peer peer = connectPeer(tasks);

    assertThatThrownBy(() -> peer.send(Address.ofInstance("x".repeat(300)), "name too long"))
        .hasCauseInstanceOf(TransientException.class);

    await()
        .atMost(TIMEOUT_SECONDS, SECONDS)
        .ignoreExceptions()
        .untilAsserted(() -> peer.send(tasks, "next"));
    assertThat(decodeBody(peer.takeMessage())).isEqualTo("next");
  }

  @Test
  void redeclaresDeletedQueue() throws Exception {
    Peer peer = connectPeer(tasks);

    withChannel(
        channel ->
            channel.queueDelete(Topology.getRoutingKey(tasks, MessageEnvelope.QueueType.MAIN)));

    await()
        .atMost(TIMEOUT_SECONDS, SECONDS)
        .until(
            () -> {
              peer.send(tasks, "task");
              return !peer.deliveries.isEmpty();
            });
    assertThat(decodeBody(peer.takeMessage())).isEqualTo("task");
  }

  @Test
  void keepsConfirmedTasksAndSubscriptionsAfterBrokerCrash() throws Exception {
    Address instanceAddress = Address.ofInstance(UUID.randomUUID().toString());
    Peer survivor = connectPeer(tasks, instanceAddress, Address.WORKERS);
    survivor.send(tasks, "task");
    Message<MessageEnvelope> unfinished = survivor.takeMessage();

    // RabbitMQ 3.10 saves a new quorum queue's registration within a second, and needs it to
    // recover.
    Thread.sleep(2_000);

    Peer newPeer;
    rabbit.kill();
    try {
      await().atMost(TIMEOUT_SECONDS, SECONDS).until(() -> !survivor.broker.isConnected());
      assertThatThrownBy(() -> survivor.send(tasks, "lost"))
          .hasCauseInstanceOf(TransientException.class);
      unfinished.ack();
      newPeer = new Peer();
    } finally {
      rabbit.start();
    }
    survivor.awaitConnection();
    newPeer.awaitConnection();
    newPeer.send(Address.WORKERS, "notice");
    newPeer.send(instanceAddress, "answer");

    assertThat(
            Stream.of(survivor.takeMessage(), survivor.takeMessage(), survivor.takeMessage())
                .map(BrokerTest::decodeBody))
        .containsExactlyInAnyOrder("task", "answer", "notice");
  }

  private Peer connectPeer(Address... addresses) {
    Peer peer = new Peer(addresses);
    peer.awaitConnection();
    return peer;
  }

  private long countReadyMessages(Address address) throws Exception {
    return withChannel(
        channel ->
            channel.messageCount(Topology.getRoutingKey(address, MessageEnvelope.QueueType.MAIN)));
  }

  private <T> T withChannel(ChannelCallback<T> callback) throws Exception {
    try (Connection connection = BrokerUrl.parse(rabbit.getUrl()).newConnection()) {
      return callback.apply(connection.createChannel());
    }
  }

  private static String decodeBody(Message<MessageEnvelope> message) {
    return new String(message.getPayload().body, UTF_8);
  }

  private interface ChannelCallback<T> {
    T apply(Channel channel) throws Exception;
  }

  /** A broker client with a prefetch count of 1 for each of its addresses. */
  private final class Peer {
    final BlockingQueue<Message<MessageEnvelope>> deliveries = new LinkedBlockingQueue<>();
    final AtomicInteger unroutable = new AtomicInteger();
    final BrokerConnections broker;

    Peer(Address... addresses) {
      this(Duration.ofHours(1), addresses);
    }

    Peer(Duration ackTimeout, Address... addresses) {
      broker =
          new BrokerConnections(
              BrokerUrl.parseNodes(rabbit.getUrl()),
              "peer",
              Stream.of(addresses).map(address -> new Subscription(address, 1)).collect(toList()),
              deliveries::add,
              unroutable::incrementAndGet,
              ackTimeout);
      peers.add(this);
    }

    void awaitConnection() {
      await().atMost(TIMEOUT_SECONDS, SECONDS).until(broker::isConnected);
    }

    void send(Address to, String text) throws Exception {
      send(new MessageEnvelope(to, text.getBytes(UTF_8)));
    }

    void send(MessageEnvelope envelope) throws Exception {
      CompletableFuture<Void> confirmed = new CompletableFuture<>();
      broker.publish(
          Message.of(
              envelope,
              () -> {
                confirmed.complete(null);
                return confirmed;
              },
              failure -> {
                confirmed.completeExceptionally(failure);
                return confirmed;
              }));
      confirmed.get(TIMEOUT_SECONDS, SECONDS);
    }

    Message<MessageEnvelope> takeMessage() throws InterruptedException {
      Message<MessageEnvelope> message = deliveries.poll(TIMEOUT_SECONDS, SECONDS);
      assertThat(message).as("the next message").isNotNull();
      return message;
    }
  }
}
