package io.tieout.integration.deployment;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tieout.integration.command.Invocation;
import io.tieout.integration.proxy.ProxyNetwork;
import io.tieout.integration.proxy.PublishedMessage;
import io.tieout.integration.proxy.TrafficEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each seed injects one fault into one run on the packaged services. The run must end as it does
 * with no fault, or fail and leave the target's rows unchanged. {@code -Dfaults=1-200} names the
 * seeds, {@code -Dfaults.scenarios} is a pattern of the scenarios, and {@code target/faults.txt}
 * gets a line for each seed.
 */
class FaultIT {
  private static final String DEFAULT_SEEDS = "1,5,14,18,24,42";
  private static final Path REPORT = Path.of("target/faults.txt");
  private static final Map<FaultScenario, Baseline> BASELINES = new EnumMap<>(FaultScenario.class);

  private final Deployment deployment = Deployment.SHARED;

  /** The result of a scenario without faults. */
  private final class Baseline {
    final List<TrafficEvent> events = Collections.synchronizedList(new ArrayList<>());
    final Invocation result;
    final List<String> history;

    /** The result of the next run of an incremental job; else empty. */
    final List<String> nextResult;

    Baseline(FaultScenario trial) throws Exception {
      trial.setUp();
      try (AutoCloseable watch =
          deployment.network.setInterceptor(
              event -> {
                events.add(event);
                event.forward();
              })) {
        result = trial.run().assertExitStatus(trial.isLoad() ? 0 : 1);
      }
      history = trial.readHistory();
      assertThat(history.isEmpty()).isEqualTo(!trial.isLoad());
      assertThat(result.out.contains("\"mode\":\"incremental\"")).isEqualTo(trial.isIncremental());
      nextResult = readNextResult(trial);
    }
  }

  /** Injects the fault at the nth matching event. */
  private final class FaultInjector implements ProxyNetwork.Interceptor {
    final Fault fault;
    final FaultScenario trial;
    final Random random;
    final int nth;
    final AtomicInteger observed = new AtomicInteger();
    final CompletableFuture<String> recovery = new CompletableFuture<>();

    FaultInjector(Fault fault, FaultScenario trial, Random random, int nth) {
      this.fault = fault;
      this.trial = trial;
      this.random = random;
      this.nth = nth;
    }

    @Override
    public void catches(TrafficEvent event) throws Exception {
      if (!fault.matchesEvent(event, trial.target) || observed.incrementAndGet() != nth) {
        event.forward();
        return;
      }
      String what =
          event instanceof PublishedMessage
              ? ((PublishedMessage) event).getType()
              : "to " + event.wire.server;
      Callable<?> mending = fault.injectFault(event, deployment, trial.target, random);
      new Thread(
              () -> {
                try {
                  mending.call();
                  recovery.complete(nth + " (" + event.wire.service + ", " + what + ")");
                } catch (Exception e) {
                  recovery.completeExceptionally(e);
                }
              })
          .start();
    }
  }

  @BeforeAll
  static void startReport() throws IOException {
    Files.writeString(REPORT, "");
  }

  static IntStream listSeeds() {
    return Stream.of(System.getProperty("faults", DEFAULT_SEEDS).split(","))
        .map(range -> range.split("-", -1))
        .flatMapToInt(
            ends ->
                IntStream.rangeClosed(
                    Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1])));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("listSeeds")
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void aFaultChangesNoResult(int seed) throws Exception {
    Fault fault = Fault.of(seed);
    Random random = new Random(new SplittableRandom(seed).nextLong());
    List<FaultScenario> trials =
        Stream.of(FaultScenario.values())
            .filter(element -> element.isLoad() || !fault.requiresLoad())
            .filter(element -> element.readsSource() || !fault.requiresSource())
            .filter(element -> element.name().matches(System.getProperty("faults.scenarios", ".*")))
            .collect(toList());
    FaultScenario trial = trials.get(random.nextInt(trials.size()));
    if (!BASELINES.containsKey(trial)) {
      BASELINES.put(trial, new Baseline(trial));
    }
    int candidateEvents =
        (int)
            BASELINES.get(trial).events.stream()
                .filter(event -> fault.matchesEvent(event, trial.target))
                .count();
    assertThat(candidateEvents).as("candidate events for: %s", fault).isPositive();

    // If this run has fewer events than the previous one, retry with a lower event index.
    for (int nth = 1 + random.nextInt(candidateEvents);
        !isInjected(seed, new FaultInjector(fault, trial, random, nth));
        nth = nth * 3 / 4) {
      assertThat(nth).as("%s was never injected", fault).isGreaterThan(1);
    }
  }

  private static List<String> readNextResult(FaultScenario trial) {
    return trial.isIncremental() ? getResultLines(trial.runAfterNextChange()) : List.of();
  }

  private boolean isInjected(int seed, FaultInjector injector) throws Exception {
    FaultScenario trial = injector.trial;
    trial.setUp();
    List<String> before = trial.readHistory();
    long started = System.nanoTime();
    Invocation result;
    try (AutoCloseable interceptor = deployment.network.setInterceptor(injector)) {
      result = trial.run();
    }
    double seconds = (System.nanoTime() - started) / 1e9;
    if (injector.observed.get() < injector.nth) {
      return false;
    }
    String where = injector.recovery.get();
    deployment.awaitAllReady();

    Baseline expected = BASELINES.get(trial);
    List<String> history = trial.readHistory();
    boolean same =
        result.status == expected.result.status
            && getResultLines(result).equals(getResultLines(expected.result))
            && history.equals(expected.history)
            && readNextResult(trial).equals(expected.nextResult);
    boolean refused =
        result.status == 2
            && result.out.isEmpty()
            && history.equals(before)
            && !result.err.contains("Internal error");
    String line =
        String.format(
            Locale.ROOT,
            "%s\tseed %d\t%s %s\t%s\t%.1f s\t%s",
            same ? "same" : refused ? "refused" : "WRONG",
            seed,
            injector.fault,
            where,
            trial,
            seconds,
            result.err.strip());
    Files.writeString(REPORT, line + "\n", StandardOpenOption.APPEND);
    assertThat(same || refused)
        .as("%s%n%s", line, getResultLines(result).stream().limit(3).collect(toList()))
        .isTrue();
    return true;
  }

  /**
   * Excludes the statements that created the target and the mode of an incremental job, which
   * depend on the attempt that finished.
   */
  private static List<String> getResultLines(Invocation result) {
    return result.getLines().stream()
        .peek(
            line ->
                Optional.ofNullable((ObjectNode) line.get("summary"))
                    .ifPresent(summary -> summary.remove(List.of("ddl", "incremental"))))
        .map(JsonNode::toString)
        .sorted()
        .collect(toList());
  }
}
