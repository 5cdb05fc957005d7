package io.tieout.engine.incremental;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** What one table of an incremental job carries from run to run. */
final class TableState {
  /**
   * A hash of the bound datasets and their tables' definitions. Empty if the next run must be full.
   */
  final String signature;

  /** Why the next run must be full; empty unless {@link #signature} is. */
  final String obstacle;

  /** The keys that differed, or were equal only within a tolerance. */
  final List<byte[]> openKeys;

  final RowCountIndex sourceRows;
  final Instant fullRunTime;
  final Duration fullRunDuration;

  /** For a load, what its target's record of runs and its log must show next. */
  final String targetVersion;

  final TableOutcome outcome;

  TableState(
      String signature,
      String obstacle,
      List<byte[]> openKeys,
      RowCountIndex sourceRows,
      Instant fullRunTime,
      Duration fullRunDuration,
      String targetVersion,
      TableOutcome outcome) {
    this.signature = signature;
    this.obstacle = obstacle;
    this.openKeys = List.copyOf(openKeys);
    this.sourceRows = sourceRows;
    this.fullRunTime = fullRunTime;
    this.fullRunDuration = fullRunDuration;
    this.targetVersion = targetVersion;
    this.outcome = outcome;
  }

  void writeTo(ByteSink sink) {
    sink.putStrings(List.of(signature, obstacle, targetVersion)).putVarint(openKeys.size());
    openKeys.forEach(sink::putSized);
    sourceRows.writeTo(sink);
    sink.putLong(fullRunTime.toEpochMilli()).putLong(fullRunDuration.toMillis());
    sink.putLong(outcome.verifiedTime.toEpochMilli())
        .putLong(outcome.differenceCount)
        .putLong(outcome.resultHash);
  }

  static TableState readFrom(ByteSource source) {
    List<String> texts = source.getStrings();
    List<byte[]> openKeys = new ArrayList<>();
    for (long remaining = source.getVarint(); remaining > 0; remaining--) {
      openKeys.add(source.getSized());
    }
    return new TableState(
        texts.get(0),
        texts.get(1),
        openKeys,
        RowCountIndex.readFrom(source),
        Instant.ofEpochMilli(source.getLong()),
        Duration.ofMillis(source.getLong()),
        texts.get(2),
        new TableOutcome(
            Instant.ofEpochMilli(source.getLong()), source.getLong(), source.getLong()));
  }
}
