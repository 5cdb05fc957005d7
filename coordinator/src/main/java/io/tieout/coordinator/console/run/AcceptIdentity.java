package io.tieout.coordinator.console.run;

import io.tieout.core.job.AcceptedDifference;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * What an entry of {@code accept} matches: its table, key and values, without its reason or last
 * day.
 */
public final class AcceptIdentity {
  private final List<Object> parts;

  public AcceptIdentity(AcceptedDifference entry) {
    String table = Objects.toString(entry.table, "");
    parts =
        List.of(
            table, entry.key, Optional.ofNullable(entry.source), Optional.ofNullable(entry.target));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AcceptIdentity && parts.equals(((AcceptIdentity) other).parts);
  }

  @Override
  public int hashCode() {
    return parts.hashCode();
  }
}
