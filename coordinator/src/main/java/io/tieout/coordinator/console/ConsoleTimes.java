package io.tieout.coordinator.console;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Formats the times that pages show. */
public final class ConsoleTimes {
  private static final DateTimeFormatter UTC_SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final DateTimeFormatter ZONED_MINUTES =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm VV", Locale.ROOT);

  private ConsoleTimes() {}

  /** Empty for null. */
  public static String formatTime(@Nullable Instant time) {
    return time == null ? "" : UTC_SECONDS.format(time);
  }

  /** A time of a schedule, in its {@code zone}; empty for null. */
  public static String formatScheduledTime(@Nullable Instant time, ZoneId zone) {
    return time == null ? "" : ZONED_MINUTES.format(time.atZone(zone));
  }
}
