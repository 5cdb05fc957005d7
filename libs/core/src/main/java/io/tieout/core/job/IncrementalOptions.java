package io.tieout.core.job;

import io.tieout.core.bytes.ByteSink;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import net.openhft.hashing.LongHashFunction;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The {@code incremental} field of a comparison, a suite or a load. */
public final class IncrementalOptions {
  static final String FIELD = "incremental";

  private static final List<String> FIELDS =
      List.of("publication", "full_every", "max_wal", "exclusive_target");
  private static final long DEFAULT_MAX_WAL_BYTES = 10L << 30;

  /** A PostgreSQL publication that an administrator made; null for Tieout to create its own. */
  public final @Nullable String publication;

  /** Null for the default, which depends on whether the logs can miss changes. */
  public final @Nullable Duration fullInterval;

  /** A replication slot that retains more WAL than this is dropped. */
  public final long maxWalBytes;

  /** Only loads write the target, so its log is not read. */
  public final boolean exclusiveTarget;

  /** A hash of the job's text and variables. */
  public final String jobHash;

  private IncrementalOptions(YamlSection section, String jobHash) {
    this.publication = section.findText("publication").map(name -> name.text).orElse(null);
    this.fullInterval =
        section.findField("full_every").map(IncrementalOptions::parseInterval).orElse(null);
    this.maxWalBytes =
        section
            .findField("max_wal")
            .map(IncrementalOptions::parseSize)
            .orElse(DEFAULT_MAX_WAL_BYTES);
    this.exclusiveTarget = section.getBoolean("exclusive_target");
    this.jobHash = jobHash;
  }

  /**
   * {@code field} is a boolean or a map of options. {@code load} is null for a comparison or a
   * suite.
   */
  static @Nullable IncrementalOptions parse(
      YamlField field, @Nullable Load load, String jobText, List<Variable> variables) {
    if (!field.isMap() && !field.asBoolean()) {
      return null;
    }
    YamlSection section = field.isMap() ? field.asSection(FIELDS) : YamlSection.createEmpty(field);
    if (load == null) {
      section.addError("exclusive_target", "`exclusive_target` applies only to a `load`.");
    } else if (load.changes != null) {
      field.addError(
          "`incremental` does not apply to a load with `changes`, which takes only the new rows of its log.");
    }
    ByteSink content = new ByteSink().putStrings(List.of(jobText.strip()));
    for (Variable variable : variables) {
      content.putStrings(List.of(variable.name)).putStrings(variable.values);
    }
    return new IncrementalOptions(
        section, Long.toHexString(LongHashFunction.xx3().hashBytes(content.toArray())));
  }

  private static Duration parseInterval(YamlField field) {
    String text = field.asText().map(input -> input.text).orElse("1d");
    Optional<Duration> interval =
        text.matches("\\d{1,4} ?d")
            ? Optional.of(Duration.ofDays(Long.parseLong(text.replaceAll("\\D", ""))))
            : Durations.parse(text);
    if (interval.isEmpty() || interval.get().isZero()) {
      field.addValueError("a positive integer with a unit, such as 30m, 12h or 7d", text);
    }
    return interval.orElse(Duration.ZERO);
  }

  private static long parseSize(YamlField field) {
    String text = field.asText().map(input -> input.text).orElse("1GB");
    if (!text.matches("[1-9]\\d{0,5} ?[MG]B")) {
      field.addValueError("a size such as 500MB or 10GB", text);
      return DEFAULT_MAX_WAL_BYTES;
    }
    return Long.parseLong(text.replaceAll("\\D", "")) << (text.endsWith("MB") ? 20 : 30);
  }
}
