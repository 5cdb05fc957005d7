package io.tieout.cli.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tieout.cli.report.ReportListener;
import io.tieout.core.result.ResultHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DifferenceFeedTest {
  private final List<String> printedKeys = new ArrayList<>();
  private final DifferenceFeed feed =
      new DifferenceFeed(
          "run-1",
          new ReportListener(
              (header, batch) -> batch.forEach(difference -> printedKeys.addAll(difference.key)),
              progress -> {}));

  @BeforeEach
  void addFirstAttempt() {
    feed.start(new ResultHeader(List.of("id"), List.of(), List.of()));
    feed.selectAttempt(1);
    addDifferences("a", "b", "b");
  }

  @AfterEach
  void closeFeed() {
    feed.close();
  }

  @Test
  void skipsWhatEarlierAttemptsDeliveredInAnyOrder() {
    assertThat(feed.selectAttempt(1)).isEqualTo(3);
    assertThat(feed.selectAttempt(2)).isZero();
    addDifferences("c", "b");
    feed.selectAttempt(3);
    addDifferences("b", "b", "b", "d", "c", "a");

    feed.requireNoneWithdrawn();
    assertThat(printedKeys).containsExactly("a", "b", "b", "c", "b", "d");
  }

  @Test
  void failsIfTheLastAttemptLacksADeliveredDifference() {
    feed.selectAttempt(2);
    addDifferences("a", "b");

    assertThatThrownBy(feed::requireNoneWithdrawn).hasMessageContaining("no longer has 1 of");
  }

  private void addDifferences(String... keys) {
    feed.add(
        Stream.of(keys)
            .map(key -> "{\"op\":\"I\",\"key\":{\"id\":\"" + key + "\"},\"source\":{}}\n")
            .collect(joining())
            .getBytes(UTF_8));
  }
}
