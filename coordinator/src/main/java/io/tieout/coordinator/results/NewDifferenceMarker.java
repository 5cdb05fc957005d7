package io.tieout.coordinator.results;

import static java.util.Objects.requireNonNullElse;

import io.tieout.coordinator.persistence.DifferenceIdentity;
import io.tieout.coordinator.persistence.DifferenceStore;
import io.tieout.coordinator.persistence.RequestRejectedException;
import io.tieout.coordinator.persistence.RunStore;
import io.tieout.coordinator.persistence.StoredJson;
import io.tieout.coordinator.persistence.StoredRun;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.load.Md5;
import io.tieout.core.result.DifferenceLines;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.RunSummary;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.inject.Singleton;

/** Marks those of a run's differences that are new or changed since its job's previous run. */
@Singleton
public class NewDifferenceMarker {
  /** Each difference of the previous run uses twelve bytes of heap. */
  private static final int MAX_DIFFERENCES = 2_000_000;

  private final RunStore runs;
  private final DifferenceStore differences;

  NewDifferenceMarker(RunStore runs, DifferenceStore differences) {
    this.runs = runs;
    this.differences = differences;
  }

  /**
   * Applies only if the stored job's previous run with the same variables is a suite, or a
   * comparison with the same keys. Must be called after all {@code count} differences are stored.
   */
  void markNew(StoredRun claimed, ResultHeader header, long count) {
    String variablesHash = hashVariables(claimed);
    runs.saveVariablesHash(claimed, variablesHash);
    StoredRun previous = runs.findPrevious(claimed, variablesHash).orElse(null);
    RunSummary previousSummary = previous == null ? null : previous.parseSummary();
    if (previous != null
        && previousSummary != null
        && previousSummary.isComparison()
        && previousSummary.countListed() <= MAX_DIFFERENCES
        && requireNonNullElse(previous.parseHeader(), ResultHeader.NONE).keys.equals(header.keys)
        && (previous.getVariablesHash() != null || hasVariables(previous, variablesHash))) {
      compareRuns(claimed, count, previous, count == 0 ? 0 : (int) previousSummary.countListed());
    }
  }

  /** Covers the defaults too, so a value that equals its default is the same as none. */
  private static String hashVariables(StoredRun run) {
    Map<String, List<String>> variables = new TreeMap<>();
    run.parseRequest()
        .parse()
        .variables
        .forEach(variable -> variables.put(variable.name, variable.values));
    return new Md5().hashValues(List.of(StoredJson.write(variables)));
  }

  private static boolean hasVariables(StoredRun run, String variablesHash) {
    try {
      return hashVariables(run).equals(variablesHash);
    } catch (UserErrorException invalidJob) {
      return false;
    }
  }

  /** One run at a time, which bounds the memory. */
  private synchronized void compareRuns(
      StoredRun claimed, long count, StoredRun previous, int previousCount) {
    LongBuffer buffer = LongBuffer.allocate(previousCount);
    if (previous.getVariablesHash() != null) {
      differences.forEachIdentities(previous, previousCount, (batch, last) -> buffer.put(batch));
    } else if (previousCount > 0) {
      computeIdentities(previous, buffer);
    }
    if (buffer.hasRemaining()) {
      // The previous run has expired.
      return;
    }
    long[] previousHashes = buffer.array();
    Arrays.sort(previousHashes);
    // The search finds equal hashes at one index, so each previous difference matches only one.
    int[] unmatchedCounts = new int[previousCount];
    for (long hash : previousHashes) {
      unmatchedCounts[Arrays.binarySearch(previousHashes, hash)]++;
    }
    Map<Long, BitSet> newIndexes = new HashMap<>();
    differences.forEachIdentities(
        claimed,
        count,
        (batch, last) -> {
          for (int index = 0; index < batch.limit(); index++) {
            int match = Arrays.binarySearch(previousHashes, batch.get(index));
            if (match < 0 || unmatchedCounts[match]-- <= 0) {
              newIndexes.computeIfAbsent(last, unused -> new BitSet()).set(index);
            }
          }
        });
    differences.markNew(claimed, newIndexes);
    runs.saveNewCount(
        claimed, previous, newIndexes.values().stream().mapToLong(BitSet::cardinality).sum());
  }

  /** For a run whose stored identities omit the values. */
  private void computeIdentities(StoredRun run, LongBuffer identities) {
    try {
      for (RunResult table : new RunResult(run, differences).splitByTable()) {
        DifferenceIdentity identity = new DifferenceIdentity(table.header);
        table.streamLines(
            0,
            lines ->
                DifferenceLines.read(table.header, lines)
                    .forEach(row -> identities.put(identity.computeHash(row))));
      }
    } catch (RequestRejectedException expired) {
      // The caller finds the buffer incomplete.
    }
  }
}
