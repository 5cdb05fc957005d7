package io.tieout.core.load;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.equality.TextParser;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.job.Job;
import io.tieout.core.value.LogicalType;
import io.tieout.core.value.Value;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.UUID;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The options of one run of a load. */
public final class LoadOptions {
  /** For a job that is not a load. */
  public static final LoadOptions NONE = new LoadOptions("", Instant.EPOCH, false, true);

  /** How far a change time or an event time may be ahead of the clock. */
  public static final Duration MAX_CLOCK_LEAD = Duration.ofDays(1);

  /** At most 200 characters. A run that is restarted under its id is applied only once. */
  public final String runId;
  /** {@code --as-of}, else when the run was started. */
  public final Instant changeTime;
  /** The time is explicit, so it is rejected rather than truncated to the target's precision. */
  public final boolean timeExplicit;

  public final boolean dryRun;
  public final LoadMode mode;
  /** The id of the run that an undo must find to be the last one; null for any. */
  public final @Nullable String undoneRunId;

  public LoadOptions(String runId, Instant changeTime, boolean timeExplicit, boolean dryRun) {
    this(runId, changeTime, timeExplicit, dryRun, LoadMode.LOAD, null);
  }

  @JsonCreator
  LoadOptions(
      @JsonProperty("runId") String runId,
      @JsonProperty("changeTime") Instant changeTime,
      @JsonProperty("timeStated") boolean timeExplicit,
      @JsonProperty("dryRun") boolean dryRun,
      @JsonProperty("mode") LoadMode mode,
      @JsonProperty("undoneRunId") @Nullable String undoneRunId) {
    this.mode = mode;
    this.undoneRunId = undoneRunId;
    this.runId = runId;
    this.changeTime = changeTime;
    this.timeExplicit = timeExplicit;
    this.dryRun = dryRun;
  }

  /** {@code asOf} is null unless the user gave a time. */
  public static LoadOptions of(
      String runId, Instant started, @Nullable String asOf, boolean dryRun) {
    return new LoadOptions(runId, asOf == null ? started : parseTime(asOf), asOf != null, dryRun);
  }

  /** For a dry run as of now. */
  public static LoadOptions createDryRun() {
    return of(UUID.randomUUID().toString(), Instant.now(), null, true);
  }

  public LoadOptions withMode(LoadMode newMode, @Nullable String newUndoneRunId) {
    return new LoadOptions(runId, changeTime, timeExplicit, dryRun, newMode, newUndoneRunId);
  }

  /** A date, or a date and time in ISO 8601, which is in UTC unless it has an offset. */
  public static Instant parseTime(String text) {
    return parseTime("--as-of", text);
  }

  /** {@code option} names the time in the error message. */
  public static Instant parseTime(String option, String text) {
    Value time = TextParser.parse(text, LogicalType.INSTANT);
    if (!(time instanceof Value.TimestampValue)) {
      throw new UserErrorException(
          option
              + " takes a time such as 2022-06-30 or 2022-06-30T18:00:00+02:00, not `"
              + text
              + "`.");
    }
    return ((Value.TimestampValue) time).utc.toInstant(ZoneOffset.UTC);
  }

  /** Rejects load options on other jobs, and an invalid or future {@code asOf}. */
  public static void validate(Job job, @Nullable String asOf, boolean dryRun, boolean allowFuture) {
    if (job.findLoad().isEmpty() && (asOf != null || dryRun || allowFuture)) {
      throw new UserErrorException(
          "--as-of, --allow-future and --dry-run require a `load` job, but this job is a `compare`.");
    }
    if (asOf != null
        && parseTime(asOf).isAfter(Instant.now().plus(MAX_CLOCK_LEAD))
        && !allowFuture) {
      throw new UserErrorException(
          "Cannot load as of "
              + parseTime(asOf)
              + ": that is more than a day ahead of the clock, and the target would refuse every change until then. Correct the time, or pass --allow-future (`allow_future` in the API).");
    }
  }
}
