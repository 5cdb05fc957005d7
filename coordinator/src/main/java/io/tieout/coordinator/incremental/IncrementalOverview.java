package io.tieout.coordinator.incremental;

import java.time.Instant;
import java.time.OffsetDateTime;
import org.checkerframework.checker.nullness.qual.Nullable;

/** How far an incremental job has got. */
public final class IncrementalOverview {
  /** The job's name. */
  public final String name;

  /**
   * The last result covers every change that was committed before this time. Null until a run has
   * finished.
   */
  public final @Nullable Instant verifiedUpTo;

  /** The differences of the last result; 0 for a load. */
  public final long openDifferences;

  /** The most WAL that one of the job's replication slots retained at its last check. */
  public final long retainedWalBytes;

  /** The job's {@code max_wal}; 0 until a run has finished. */
  public final long maxWalBytes;

  IncrementalOverview(io.vertx.mutiny.sqlclient.Row row) {
    name = row.getString("job");
    OffsetDateTime verified = row.getOffsetDateTime("verified_up_to");
    verifiedUpTo = verified == null ? null : verified.toInstant();
    openDifferences = row.getLong("open_differences");
    retainedWalBytes = row.getLong("retained_wal_bytes");
    maxWalBytes = row.getLong("max_wal_bytes");
  }
}
