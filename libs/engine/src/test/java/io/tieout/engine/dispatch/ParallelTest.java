package io.tieout.engine.dispatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tieout.core.error.InternalErrorException;
import io.tieout.core.error.UserErrorException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ParallelTest {
  private final CountDownLatch started = new CountDownLatch(1);
  private final AtomicBoolean actionInterrupted = new AtomicBoolean();

  @Test
  void returnsResultsInInputOrder() {
    // With two workers, input 2 starts only after input 1 has returned, and input 0 waits for it.
    List<Integer> results =
        Parallel.map(
            List.of(0, 1, 2),
            2,
            input -> {
              if (input == 0) {
                awaitLatch(started);
              } else if (input == 2) {
                started.countDown();
              }
              return input * 10;
            });
    assertThat(results).containsExactly(0, 10, 20);
  }

  @Test
  void followsAConcurrencyLimitThatRises() {
    AtomicInteger limit = new AtomicInteger(1);

    // Input 0 ends only once a second worker has taken input 1.
    List<Integer> results =
        Parallel.map(
            List.of(0, 1),
            limit::get,
            input -> {
              if (input == 0) {
                limit.set(2);
                awaitLatch(started);
              } else {
                started.countDown();
              }
              return input;
            });

    assertThat(results).containsExactly(0, 1);
  }

  @Test
  void returnsEmptyListForNoInputs() {
    assertThat(Parallel.map(List.<String>of(), 4, String::length)).isEmpty();
  }

  @Test
  void firstFailureInterruptsRunningActionsAndSkipsRemainingInputs() {
    RuntimeException failure = new IllegalStateException("first");
    AtomicInteger callCount = new AtomicInteger();
    assertThatThrownBy(
            () ->
                Parallel.map(
                    List.of(0, 1, 2, 3),
                    2,
                    input -> {
                      callCount.incrementAndGet();
                      if (input == 0) {
                        return blockUntilInterrupted();
                      }
                      awaitLatch(started);
                      throw failure;
                    }))
        .isSameAs(failure);
    assertThat(actionInterrupted).isTrue();
    assertThat(callCount).hasValue(2);
  }

  @Test
  void wrapsErrorAsInternalError() {
    assertThatThrownBy(
            () ->
                Parallel.map(
                    List.of(0),
                    1,
                    input -> {
                      throw new StackOverflowError();
                    }))
        .isInstanceOf(InternalErrorException.class)
        .hasCauseInstanceOf(StackOverflowError.class);
  }

  @Test
  void interruptingCallerCancelsNestedActions() {
    Thread caller = Thread.currentThread();
    Throwable thrown =
        catchThrowable(
            () ->
                Parallel.map(
                    List.of(0),
                    1,
                    outer ->
                        Parallel.map(
                            List.of(0),
                            1,
                            inner -> {
                              caller.interrupt();
                              return blockUntilInterrupted();
                            })));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(thrown).isInstanceOf(UserErrorException.class).hasMessage("The run was cancelled.");
    assertThat(actionInterrupted).isTrue();
  }

  @Test
  void nestingDeeperThanPoolSizeDoesNotDeadlock() {
    assertThat(measureNestingDepth(520)).isEqualTo(520);
  }

  private static int measureNestingDepth(int depth) {
    return depth == 0
        ? 0
        : 1 + Parallel.map(List.of(depth - 1), 1, ParallelTest::measureNestingDepth).get(0);
  }

  private int blockUntilInterrupted() {
    started.countDown();
    awaitLatch(new CountDownLatch(1));
    return 0;
  }

  private void awaitLatch(CountDownLatch latch) {
    try {
      latch.await();
    } catch (InterruptedException e) {
      actionInterrupted.set(true);
      throw new IllegalStateException(e);
    }
  }
}
