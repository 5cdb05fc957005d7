package io.tieout.core.replication;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.OptionalLong;

/** The logs that a database sends and applies, with its current position in each. */
public final class ReplicationStatus {
  /** For a database that does not show its positions to the user. */
  public static final ReplicationStatus UNKNOWN = new ReplicationStatus(List.of(), List.of(), "");

  /** Each covers every commit that was visible when it was read. */
  public final List<LogPosition> written;

  /** Every commit up to each is visible. */
  public final List<LogPosition> applied;

  /** What the offsets count, in the plural; empty if the status is unknown. */
  public final String unit;

  public ReplicationStatus(
      @JsonProperty("written") List<LogPosition> written,
      @JsonProperty("applied") List<LogPosition> applied,
      @JsonProperty("unit") String unit) {
    this.written = List.copyOf(written);
    this.applied = List.copyOf(applied);
    this.unit = unit;
  }

  public boolean isKnown() {
    return !unit.isEmpty();
  }

  /**
   * The largest distance to {@code primary} in any log, which is negative where this database is
   * ahead; empty if it applies no log of {@code primary}.
   */
  public OptionalLong findDistanceTo(ReplicationStatus primary) {
    return applied.stream()
        .flatMapToLong(
            own ->
                primary.written.stream()
                    .filter(position -> position.log.equals(own.log))
                    .mapToLong(
                        position -> position.offset - Math.max(own.offset, position.acknowledged)))
        .max();
  }
}
