package io.tieout.engine.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.core.error.TransientException;
import io.tieout.core.error.UnresolvedHostException;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.SourceText;
import io.tieout.protocol.Reply;
import io.tieout.protocol.Task;
import io.tieout.protocol.WorkerHeartbeat;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.Test;

/** Which failures a request outlasts, in one process and on a deployment. */
class RetryingRequestTest {
  private static final Duration SHORT_TIMEOUT = Duration.ofMillis(1);
  private static final Duration LONG_TIMEOUT = Duration.ofMinutes(1);

  private final AtomicInteger attemptCount = new AtomicInteger();
  private final AtomicReference<Task> lastTask = new AtomicReference<>();
  private BiConsumer<Dispatcher, Task> worker = (dispatcher, task) -> {};
  private Dispatcher dispatcher = createDispatcher(Timeouts.IN_PROCESS);

  @Test
  void unknownHostIsAnImmediateUserErrorInOneProcess() {
    failWithUnknownHost(Integer.MAX_VALUE);

    assertThatThrownBy(() -> executeRequest(rowCount -> {}))
        .isInstanceOfSatisfying(
            UserErrorException.class, e -> assertThat(e.toFailure().line).isEqualTo(3));
    assertThat(attemptCount).hasValue(1);
  }

  @Test
  void deploymentRetriesUnknownHostBeyondTheRetryLimit() {
    dispatcher = createDispatcher(new Timeouts(LONG_TIMEOUT, SHORT_TIMEOUT, LONG_TIMEOUT));
    failWithUnknownHost(10);

    assertThat(executeRequest(rowCount -> {})).isInstanceOf(Reply.Done.class);
    assertThat(attemptCount).hasValue(11);
  }

  @Test
  void deploymentReportsUnknownHostAfterTheOutageTimeout() {
    dispatcher = createDispatcher(new Timeouts(LONG_TIMEOUT, SHORT_TIMEOUT, SHORT_TIMEOUT));
    failWithUnknownHost(Integer.MAX_VALUE);

    assertThatThrownBy(() -> executeRequest(rowCount -> {}))
        .isInstanceOf(TransientException.class)
        .hasMessage("unknown host");
  }

  @Test
  void waitsForAnUnservedConnectionOnlyDuringAnUpgrade() {
    dispatcher = createDispatcher(new Timeouts(SHORT_TIMEOUT, LONG_TIMEOUT, LONG_TIMEOUT));
    assertThatThrownBy(() -> executeRequest(rowCount -> {}))
        .hasMessageContaining("No extractor serves");

    dispatcher.onOtherReleaseHeartbeat();
    AtomicInteger pollCount = new AtomicInteger();
    Reply reply =
        executeRequest(
            rowCount -> {
              if (pollCount.incrementAndGet() == 2) {
                dispatcher.receive(new Reply.Done(lastTask.get().correlationId));
              }
            });

    assertThat(reply).isInstanceOf(Reply.Done.class);
  }

  @Test
  void advisesConnectionsBlockOnlyInALocalRun() {
    assertThatThrownBy(() -> executeRequest(rowCount -> {}))
        .hasMessageContaining("under `connections`");

    dispatcher = new Dispatcher("coordinator", (address, message) -> {}, Timeouts.IN_PROCESS, true);
    assertThatThrownBy(() -> executeRequest(rowCount -> {}))
        .hasMessageContaining("restart it with TIEOUT_CONNECTION_ERP")
        .hasMessageNotContaining("`connections`");
  }

  private void failWithUnknownHost(int failureCount) {
    var consumer = new WorkerHeartbeat.QueueConsumerStatus("erp", 1, true);
    dispatcher.receive(
        new WorkerHeartbeat(
            WorkerHeartbeat.Role.EXTRACTOR, "extractor", List.of(consumer), List.of()));
    worker =
        (coordinator, task) ->
            coordinator.receive(
                attemptCount.incrementAndGet() > failureCount
                    ? new Reply.Done(task.correlationId)
                    : new Reply.Failed(
                        task.correlationId,
                        new UnresolvedHostException("unknown host", 3).toFailure()));
  }

  private Dispatcher createDispatcher(Timeouts timeouts) {
    return new Dispatcher(
        "coordinator",
        (address, message) -> {
          if (message instanceof Task) {
            lastTask.set((Task) message);
            worker.accept(dispatcher, (Task) message);
          }
        },
        timeouts);
  }

  /** {@code onPoll} runs whenever the poll interval passes without a reply. */
  private Reply executeRequest(LongConsumer onPoll) {
    return new RetryingRequest("run", dispatcher, 2, onPoll)
        .execute(
            false,
            (id, comparator) -> List.of(new Task.ListTables(id, SourceText.of("erp"), null)));
  }
}
