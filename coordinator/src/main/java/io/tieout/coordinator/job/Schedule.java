package io.tieout.coordinator.job;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.tieout.core.error.UserErrorException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A five-field cron expression in a time zone. */
public final class Schedule {
  private static final CronParser PARSER =
      new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
  private static final String FIELD = "[A-Za-z0-9*,/-]{1,200}";
  private static final List<String> FIELD_RANGES =
      List.of(
          "minute must be from 0 to 59",
          "hour must be from 0 to 23",
          "day of the month must be from 1 to 31",
          "month must be from 1 to 12, or JAN to DEC",
          "day of the week must be from 0 to 7, or SUN to SAT");

  public final String cron;
  public final ZoneId zone;
  private final ExecutionTime executionTime;

  /** A null {@code zone} means UTC. */
  public Schedule(String cron, @Nullable String zone) {
    this.cron = cron.strip().replaceAll("\\s+", " ");
    this.zone = parseZone(zone == null ? "UTC" : zone);
    requireValidFields(this.cron.isEmpty() ? List.of() : List.of(this.cron.split(" ", -1)));
    this.executionTime = ExecutionTime.forCron(PARSER.parse(this.cron));
  }

  /**
   * Returns the first time after {@code after}. In a daylight saving gap, 02:30 becomes 03:30; in
   * an overlap, only the first 02:30 is used.
   */
  public Instant getNextTime(Instant after) {
    // Computed in local time without daylight saving, then resolved in the zone.
    ZonedDateTime localTime =
        after.atZone(zone).withZoneSameLocal(ZoneOffset.UTC).truncatedTo(ChronoUnit.MINUTES);
    while (true) {
      Optional<ZonedDateTime> next = executionTime.nextExecution(localTime);
      localTime =
          next.orElseThrow(
              () ->
                  new UserErrorException(
                      "The schedule `"
                          + cron
                          + "` matches no future time: its months have no such day."));
      Instant time = localTime.toLocalDateTime().atZone(zone).toInstant();
      if (time.isAfter(after)) {
        return time;
      }
    }
  }

  private static ZoneId parseZone(String name) {
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw new UserErrorException(
          "There is no time zone `" + name + "`. Name one as in Europe/Berlin.");
    }
  }

  private static void requireValidFields(List<String> fields) {
    if (fields.size() != FIELD_RANGES.size()) {
      throw new UserErrorException(
          "A schedule has five fields, for minute, hour, day of the month, month and day of the week, as in `30 2 * * MON-FRI`. This one has "
              + fields.size()
              + ".");
    }
    for (int index = 0; index < fields.size(); index++) {
      if (!isValidField(index, fields.get(index))) {
        throw new UserErrorException(
            "The schedule's "
                + FIELD_RANGES.get(index)
                + ", or a list, an ascending range or a step of those, not `"
                + fields.get(index)
                + "`.");
      }
    }
  }

  private static boolean isValidField(int index, String field) {
    try {
      PARSER.parse("* ".repeat(index) + field + " *".repeat(FIELD_RANGES.size() - 1 - index));
      return field.matches(FIELD);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return false;
    }
  }
}
