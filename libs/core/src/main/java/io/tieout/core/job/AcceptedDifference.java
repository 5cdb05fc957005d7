package io.tieout.core.job;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * An entry of {@code accept}: a known difference. Values are in their output form; NULL is null.
 */
public final class AcceptedDifference {
  /** Null unless the entry is in a suite's own {@code accept}. */
  public final @Nullable SourceText table;

  public final Map<String, String> key;

  /** The differing values, by column. Null for a row that only the target has. */
  public final @Nullable Map<String, String> source;

  /** Null for a row that only the source has. */
  public final @Nullable Map<String, String> target;

  public final String reason;

  /** The last day, in UTC, on which the entry applies. */
  public final @Nullable LocalDate until;

  /** The entry's position in the job's text, in code points; -1 if it was not read from one. */
  public final int offset;

  public AcceptedDifference(
      @Nullable SourceText table,
      Map<String, String> key,
      @Nullable Map<String, String> source,
      @Nullable Map<String, String> target,
      String reason,
      @Nullable LocalDate until,
      int offset) {
    this.table = table;
    this.key = key;
    this.source = source;
    this.target = target;
    this.reason = reason;
    this.until = until;
    this.offset = offset;
  }

  public AcceptedDifference withTable(SourceText newTable) {
    return new AcceptedDifference(newTable, key, source, target, reason, until, offset);
  }

  /** Returns empty unless {@code text} is a date such as 2022-12-31. */
  public static Optional<LocalDate> parseDate(String text) {
    try {
      return Optional.of(LocalDate.parse(text));
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }
}
