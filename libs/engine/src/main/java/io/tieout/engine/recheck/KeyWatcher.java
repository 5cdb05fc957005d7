package io.tieout.engine.recheck;

import static java.util.stream.Collectors.toList;

import io.tieout.core.equality.CellComparer;
import io.tieout.core.plan.Side;
import io.tieout.core.sort.SortedRow;
import io.tieout.core.task.EncodedDifference;
import io.tieout.engine.dispatch.Interrupts;
import io.tieout.engine.dispatch.Stopwatch;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Samples a bounded set of keys until each is settled or confirmed. A key is settled once the
 * follower holds a version that the leader was seen to hold.
 */
final class KeyWatcher {
  static final int MAX_KEYS = 10_000;
  static final int MAX_BYTES = 2 << 20;

  /** Beyond this, only a version that is already recorded can settle a key. */
  private static final long MAX_HISTORY_BYTES = 16 << 20;

  /**
   * A replica that has caught up shows versions of the period that was sampled. Each sample of a
   * correct row then matches with the ratio of sampled to written versions as its probability.
   */
  private static final int MAX_FINAL_SAMPLES = 1000;

  private static final Duration MAX_FINAL_TIME = Duration.ofSeconds(20);

  /** This many samples with one constant mismatch confirm a key that changes in other columns. */
  private static final int CONSTANT_MISMATCH_SAMPLES = 30;

  private static final class Suspect {
    final byte[] key;
    final byte[] firstDifference;
    final VersionHistory history;

    Suspect(SortedRow suspect, VersionHistory history) {
      this.key = suspect.normalized;
      this.firstDifference = suspect.raw;
      this.history = history;
    }
  }

  private final KeySampler sampler;
  private final CatchUp catchUp;
  private final CellComparer cells;
  private final boolean isKeyless;
  private final ConfirmedDifferences confirmed;
  private final Map<ByteBuffer, Suspect> pending = new LinkedHashMap<>();
  private long suspectBytes;
  private long historyBytes;

  /** {@code isKeyless} means that a change to a row also changes its key. */
  KeyWatcher(
      KeySampler sampler,
      CatchUp catchUp,
      CellComparer cells,
      boolean isKeyless,
      ConfirmedDifferences confirmed) {
    this.sampler = sampler;
    this.catchUp = catchUp;
    this.cells = cells;
    this.isKeyless = isKeyless;
    this.confirmed = confirmed;
  }

  /** Adds a key with its first difference, and resolves the pending keys if they are too many. */
  void add(SortedRow suspect) {
    if (pending.size() == MAX_KEYS || suspectBytes > MAX_BYTES) {
      resolvePending();
    }
    suspectBytes += suspect.raw.length;
    pending.put(
        ByteBuffer.wrap(suspect.normalized),
        new Suspect(suspect, new VersionHistory(cells, catchUp.getLeader())));
  }

  void resolvePending() {
    sample(List.copyOf(pending.values()), suspect -> false);
    if (!pending.isEmpty()) {
      SamplingSchedule schedule = new SamplingSchedule();
      sampleUntil(catchUp.createBarrier(), schedule);
      sampleUntilResolved(schedule);
    }
    suspectBytes = 0;
    historyBytes = 0;
  }

  private void sampleUntil(CatchUp.Barrier barrier, SamplingSchedule schedule) {
    while (!pending.isEmpty() && !barrier.isOver()) {
      List<Suspect> changing =
          pending.values().stream()
              .filter(suspect -> suspect.history.hasChanged())
              .collect(toList());
      Interrupts.sleep(schedule.nextPause(!changing.isEmpty()));
      if (schedule.isFullReadDue()) {
        Stopwatch stopwatch = new Stopwatch();
        sample(List.copyOf(pending.values()), suspect -> false);
        schedule.recordFullRead(stopwatch.getElapsed());
      } else {
        sample(changing, suspect -> false);
      }
    }
  }

  private void sampleUntilResolved(SamplingSchedule schedule) {
    Stopwatch stopwatch = new Stopwatch();
    for (int count = 1; !pending.isEmpty(); count++) {
      boolean isLast =
          !catchUp.isConfirmed() || count == MAX_FINAL_SAMPLES || stopwatch.exceeds(MAX_FINAL_TIME);
      boolean trustsMismatches = count >= CONSTANT_MISMATCH_SAMPLES;
      sample(
          List.copyOf(pending.values()),
          suspect ->
              isLast
                  || !suspect.history.hasChanged()
                  || (trustsMismatches && suspect.history.hasConstantMismatch()));
      Interrupts.sleep(pending.isEmpty() ? Duration.ZERO : schedule.nextPause(true));
    }
  }

  /**
   * Reads {@code suspects}, drops the settled ones, and reports those that pass {@code isFinal}.
   */
  private void sample(List<Suspect> suspects, Predicate<Suspect> isFinal) {
    if (suspects.isEmpty()) {
      return;
    }
    try (KeySampler.Result result =
        sampler.read(suspects.stream().map(suspect -> suspect.key).collect(toList()))) {
      Set<ByteBuffer> reported = new HashSet<>();
      for (Suspect suspect : suspects) {
        ByteBuffer key = ByteBuffer.wrap(suspect.key);
        KeySample sample = result.getSample(key);
        historyBytes += suspect.history.record(sample, historyBytes < MAX_HISTORY_BYTES);
        if (hasVanished(suspect, sample)) {
          if (isFinal.test(suspect)) {
            confirmed.addChunk(suspect.firstDifference);
            confirmed.countKey();
            pending.remove(key);
          }
        } else if (suspect.history.matches(sample)) {
          pending.remove(key);
        } else if (isFinal.test(suspect)) {
          reported.add(key);
          confirmed.countKey();
          pending.remove(key);
        }
      }
      result.forEachDifference(reported, confirmed::add);
    }
  }

  /**
   * Without keys, a wrong row that is updated on both sides vanishes from both, which proves
   * nothing. So a row of the leader is settled only once the follower holds it.
   */
  private boolean hasVanished(Suspect suspect, KeySample sample) {
    return isKeyless
        && EncodedDifference.read(suspect.firstDifference).iterator().next().getKeySide()
            == catchUp.getLeader()
        && Stream.of(Side.values()).allMatch(side -> sample.getVersion(side).rowCount == 0);
  }
}
