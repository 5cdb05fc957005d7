package io.tieout.core.repair;

import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.CountLimit;
import io.tieout.core.result.Difference;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The options of one repair. */
public final class RepairOptions {
  /** The operations that a repair may perform. */
  public enum Scope {
    ALL,
    UPSERTS,
    INSERTS;

    /** Parses the value of {@code --only}, which is null for every operation. */
    public static Scope parse(@Nullable String only) {
      if (only != null && !only.equals("inserts") && !only.equals("upserts")) {
        throw new UserErrorException("--only must be `inserts` or `upserts`, not `" + only + "`.");
      }
      return only == null ? ALL : valueOf(only.toUpperCase(Locale.ROOT));
    }

    public boolean includes(Difference.Op op) {
      return this == ALL || op == Difference.Op.I || (this == UPSERTS && op == Difference.Op.U);
    }
  }

  public final Scope scope;

  /** False for a preview, which writes nothing. */
  public final boolean apply;

  /** A count or a percentage for each table, which replaces the delete guard. */
  public final @Nullable String maxDeletes;

  /** The {@link RepairResult#digest} of a preview, if only its changes may be applied. */
  public final @Nullable String expectedDigest;

  public RepairOptions(
      Scope scope, boolean apply, @Nullable String maxDeletes, @Nullable String expectedDigest) {
    this.scope = scope;
    this.apply = apply;
    this.maxDeletes = maxDeletes;
    this.expectedDigest = expectedDigest;
    parseMaxDeletes();
  }

  /** Throws if {@link #maxDeletes} is malformed. */
  public Optional<CountLimit> parseMaxDeletes() {
    return Optional.ofNullable(maxDeletes)
        .map(
            text ->
                CountLimit.parse(text)
                    .orElseThrow(
                        () ->
                            new UserErrorException(
                                "--max-deletes must be a count such as 500 or a percentage such as 10%, not `"
                                    + text
                                    + "`.")));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RepairOptions
        && scope == ((RepairOptions) other).scope
        && apply == ((RepairOptions) other).apply
        && Objects.equals(maxDeletes, ((RepairOptions) other).maxDeletes)
        && Objects.equals(expectedDigest, ((RepairOptions) other).expectedDigest);
  }

  @Override
  public int hashCode() {
    return Objects.hash(scope, apply, maxDeletes, expectedDigest);
  }
}
