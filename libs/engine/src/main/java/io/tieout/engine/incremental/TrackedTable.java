package io.tieout.engine.incremental;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tieout.core.fingerprint.RowHasher;
import io.tieout.core.incremental.TableDelta;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Decides whether one table of an incremental job can be read by its changed keys, and builds its
 * next state.
 */
final class TrackedTable {
  private static final Duration DEFAULT_FULL_INTERVAL = Duration.ofDays(1);

  /** Up to this many keys are always looked up, since a full pass would save little. */
  private static final int MIN_KEY_LIMIT = 10_000;

  /** Looking up a key costs about as much as fingerprinting this many rows. */
  private static final int ROWS_PER_LOOKUP = 20;

  /**
   * A followed table that is always read in full is read at most this often, and for a tenth of the
   * time.
   */
  private static final Duration MIN_FULL_DELAY = Duration.ofMinutes(1);

  private static final int FULL_DELAY_FACTOR = 10;

  final @Nullable TableState previous;
  private final IncrementalSession session;
  private final List<FeedReader.Watch> watches = new ArrayList<>();
  private String definition = "";
  private boolean canMissChanges;
  private @Nullable String obstacle;
  private @Nullable TableState newState;

  TrackedTable(IncrementalSession session, @Nullable TableState previous) {
    this.session = session;
    this.previous = previous;
  }

  /** Makes this run a full one, and the next. */
  void setObstacle(String reason) {
    obstacle = obstacle == null ? reason : obstacle;
  }

  /**
   * Why the table's changes cannot be tracked; a log that could not be read counts once it has been
   * tried.
   */
  Optional<String> findObstacle() {
    return Optional.ofNullable(obstacle);
  }

  /** {@code boundDefinition} is text that changes whenever the meaning of the stored state does. */
  void addWatch(FeedReader.Watch watch, String boundDefinition, boolean canLogMissChanges) {
    watches.add(watch);
    definition += watch.getReader().feed.role + "\n" + boundDefinition + "\n";
    canMissChanges |= canLogMissChanges;
  }

  /**
   * Like {@link #addWatch}, for a load's target. It comes first, whether it is added before or
   * after the load.
   */
  void addTargetWatch(FeedReader.Watch watch, boolean canLogMissChanges) {
    watches.add(0, watch);
    canMissChanges |= canLogMissChanges;
  }

  /** Whether the next run can be incremental, once the logs have been read. */
  boolean isTrackable() {
    return obstacle == null && watches.stream().allMatch(watch -> watch.getReader().hasPosition());
  }

  /** The distinct keys that the logs list, without the open keys. */
  List<byte[]> listChangedKeys() {
    return sortDistinct(
        watches.stream()
            .flatMap(watch -> watch.getDeltas().stream())
            .flatMap(delta -> delta.keys.stream()));
  }

  /** The changed keys, and those that were open. */
  List<byte[]> listKeysToRead() {
    return sortDistinct(
        Stream.concat(
            listChangedKeys().stream(),
            previous == null ? Stream.empty() : previous.openKeys.stream()));
  }

  static List<byte[]> sortDistinct(Stream<byte[]> keys) {
    Set<byte[]> sorted = new TreeSet<>(Arrays::compareUnsigned);
    keys.forEach(sorted::add);
    return List.copyOf(sorted);
  }

  /** Why this run must be a full one; empty if the keys of {@link #listKeysToRead} suffice. */
  Optional<String> findFullReason() {
    Stream<String> warnings =
        watches.stream()
            .map(watch -> watch.getReader().getBatch().warning)
            .filter(Objects::nonNull)
            .distinct();
    return findCause()
        .map(cause -> Stream.concat(Stream.of(cause), warnings).collect(joining(" ")));
  }

  private Optional<String> findCause() {
    Optional<String> gap = watches.stream().flatMap(watch -> watch.findGap().stream()).findFirst();
    if (obstacle != null || (!isTrackable() && session.mode == IncrementalSession.Mode.RUN)) {
      return Optional.of(describeUntrackable());
    }
    if (previous == null) {
      return Optional.of(session.describeMissingState());
    }
    if (previous.signature.isEmpty()) {
      return Optional.of("The last run could not keep its state. " + previous.obstacle);
    }
    if (gap.isPresent()) {
      return gap;
    }
    if (!previous.signature.equals(computeSignature())) {
      return Optional.of(
          "A table was altered, truncated, rewritten or replaced, or a connection has changed.");
    }
    Duration interval =
        session.options.fullInterval == null && canMissChanges
            ? DEFAULT_FULL_INTERVAL
            : session.options.fullInterval;
    if (interval != null && !session.startTime.isBefore(previous.fullRunTime.plus(interval))) {
      return Optional.of("The periodic full pass is due (`full_every`).");
    }
    int keyCount = listKeysToRead().size();
    return keyCount > getKeyLimit(previous.sourceRows)
        ? Optional.of(
            String.format(
                Locale.ROOT, "%,d keys changed or differ, so a full pass is cheaper.", keyCount))
        : Optional.empty();
  }

  private String describeUntrackable() {
    return obstacle != null
        ? obstacle
        : watches.stream()
            .filter(watch -> !watch.getReader().hasPosition())
            .flatMap(watch -> watch.findGap().stream())
            .findFirst()
            .orElseThrow();
  }

  static long getKeyLimit(RowCountIndex sourceRows) {
    return Math.max(
        MIN_KEY_LIMIT, Math.min(TableDelta.MAX_KEYS, sourceRows.rowCount / ROWS_PER_LOOKUP));
  }

  private String computeSignature() {
    String fingerprints =
        watches.stream().map(FeedReader.Watch::getFingerprint).collect(joining("\n"));
    return Long.toHexString(RowHasher.hashBytes((definition + fingerprints).getBytes(UTF_8)));
  }

  /**
   * In a poll, keeps the state of a table that is always read in full, if its next full pass is not
   * yet due.
   */
  boolean tryPostponeFullPass() {
    if (previous == null || !previous.signature.isEmpty()) {
      return false;
    }
    Duration delay =
        Collections.max(
            List.of(MIN_FULL_DELAY, previous.fullRunDuration.multipliedBy(FULL_DELAY_FACTOR)));
    boolean isPostponed = session.startTime.isBefore(previous.fullRunTime.plus(delay));
    newState = isPostponed ? previous : null;
    return isPostponed;
  }

  /** In a poll, keeps the result of a table that has not changed. */
  void markUnchanged(String targetVersion) {
    TableState state = requireNonNull(previous);
    finish(
        false,
        state.openKeys,
        state.sourceRows,
        targetVersion,
        state.outcome.differenceCount,
        state.outcome.resultHash);
  }

  void finish(
      boolean isFull,
      List<byte[]> openKeys,
      RowCountIndex sourceRows,
      String targetVersion,
      long differenceCount,
      long resultHash) {
    TableState base = isFull ? null : previous;
    boolean isTrackable = isTrackable();
    newState =
        new TableState(
            isTrackable ? computeSignature() : "",
            isTrackable ? "" : describeUntrackable(),
            isTrackable ? openKeys : List.of(),
            isTrackable ? sourceRows : RowCountIndex.EMPTY,
            base == null ? session.startTime : base.fullRunTime,
            base == null
                ? Duration.between(session.startTime, Instant.now())
                : base.fullRunDuration,
            targetVersion,
            new TableOutcome(session.startTime, differenceCount, resultHash));
  }

  /** Empty if the table's run did not finish. */
  Optional<TableState> findNewState() {
    return Optional.ofNullable(newState);
  }
}
