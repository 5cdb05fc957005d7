package io.tieout.cli.command;

import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Durations;
import io.tieout.core.job.JobLimits;
import io.tieout.core.job.Recheck;
import io.tieout.core.job.SourceLimits;
import java.util.Map;
import org.checkerframework.checker.nullness.qual.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code diff} for databases that are in use. */
final class LiveOptions {
  @Option(
      names = "--recheck",
      paramLabel = "DURATION",
      description =
          "Reads the differing keys again for up to this long, such as 30s, and drops those that come to agree. For a copy that lags; on by default for a replica.")
  @Nullable String recheck;

  @Option(
      names = "--max-sessions",
      paramLabel = "N",
      description = "The most sessions that read each side at a time.")
  @Nullable Integer sessions;

  @Option(
      names = "--max-rows-per-second",
      paramLabel = "N",
      description = "The most rows that are read from each side in a second.")
  @Nullable Integer rowsPerSecond;

  @Nullable Recheck toRecheck() {
    if (recheck == null) {
      return null;
    }
    return new Recheck(
        Durations.parse(recheck)
            .orElseThrow(
                () ->
                    new UserErrorException("--recheck must be " + Durations.EXPECTED_FORMAT + ".")),
        1);
  }

  JobLimits toLimits(SideArguments sides) {
    SourceLimits limits =
        new SourceLimits(
            requirePositive("--max-sessions", sessions),
            requirePositive("--max-rows-per-second", rowsPerSecond),
            null);
    return new JobLimits(Map.of(sides.source.role, limits, sides.target.role, limits));
  }

  /** Returns 0 for an option that is absent. */
  private static int requirePositive(String option, @Nullable Integer value) {
    if (value != null && value < 1) {
      throw new UserErrorException(option + " must be at least 1, but was " + value + ".");
    }
    return value == null ? 0 : value;
  }
}
