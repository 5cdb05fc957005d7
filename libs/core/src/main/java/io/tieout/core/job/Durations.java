package io.tieout.core.job;

import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a duration of a job file or a command line. */
public final class Durations {
  /** Completes "must be" in an error message. */
  public static final String EXPECTED_FORMAT =
      "an integer with a unit, such as 500ms, 30s, 5m or 1h, and at most 24h";

  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h)");
  private static final Map<String, ChronoUnit> UNITS =
      Map.of("ms", MILLIS, "s", SECONDS, "m", MINUTES, "h", HOURS);
  private static final Duration MAX_DURATION = Duration.ofHours(24);

  private Durations() {}

  /** Empty unless {@code text} has the {@link #EXPECTED_FORMAT}. */
  public static Optional<Duration> parse(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
            Duration.of(Long.parseLong(parts.group(1)), requireNonNull(UNITS.get(parts.group(2)))))
        .filter(duration -> duration.compareTo(MAX_DURATION) <= 0);
  }
}
