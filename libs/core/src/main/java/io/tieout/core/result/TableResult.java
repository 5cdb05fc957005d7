package io.tieout.core.result;

import io.tieout.core.error.Failure;
import io.tieout.core.plan.Side;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The result of one table of a suite. */
public final class TableResult {
  public enum Outcome {
    IDENTICAL,
    /** Its differences are accepted, or within its {@code max_differences}. */
    PASSED,
    DIFFERENT,
    ONLY_IN_SOURCE,
    ONLY_IN_TARGET,
    FAILED;

    /** Orders outcomes from the most severe, which has rank 0. */
    public int getSeverityRank() {
      return List.of(FAILED, ONLY_IN_SOURCE, DIFFERENT, ONLY_IN_TARGET, PASSED, IDENTICAL)
          .indexOf(this);
    }

    /** Such as "only_in_source". */
    public String getId() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** Such as "only in source". */
    public String getLabel() {
      return getId().replace('_', ' ');
    }
  }

  /** The name in the source, or else in the target. */
  public final String name;

  public final Outcome outcome;

  /** Null unless the table was compared. */
  public final @Nullable ComparisonSummary summary;

  /** Null unless the table has differences to list. */
  public final @Nullable ResultHeader header;

  public final List<StructureDifference> structure;

  /** Null unless the outcome is {@code FAILED}. */
  public final @Nullable Failure failure;

  private TableResult(
      String name,
      Outcome outcome,
      @Nullable ComparisonSummary summary,
      @Nullable ResultHeader header,
      List<StructureDifference> structure,
      @Nullable Failure failure) {
    this.name = name;
    this.outcome = outcome;
    this.summary = summary;
    this.header = header;
    this.structure = List.copyOf(structure);
    this.failure = failure;
  }

  public static TableResult ofComparison(
      String name,
      ComparisonSummary summary,
      @Nullable ResultHeader header,
      List<StructureDifference> structure) {
    Outcome outcome =
        !summary.isMatch() || !structure.isEmpty()
            ? Outcome.DIFFERENT
            : summary.isIdentical() ? Outcome.IDENTICAL : Outcome.PASSED;
    return new TableResult(name, outcome, summary, header, structure, null);
  }

  /** For a table that only {@code side} has. */
  public static TableResult ofUnpaired(String name, Side side) {
    return new TableResult(
        name,
        side.select(Outcome.ONLY_IN_SOURCE, Outcome.ONLY_IN_TARGET),
        null,
        null,
        List.of(),
        null);
  }

  public static TableResult ofFailure(String name, Failure failure) {
    return new TableResult(name, Outcome.FAILED, null, null, List.of(), failure);
  }

  public boolean isMatch() {
    return outcome == Outcome.IDENTICAL || outcome == Outcome.PASSED;
  }

  /** Whether it has differences or entries of {@code accept} to show. */
  public boolean hasDetails() {
    return summary != null && (header != null || !summary.signOff.entries.isEmpty());
  }

  /** The number of its differences that the run passed to its listener. */
  public long countListed() {
    return summary == null ? 0 : summary.countListed();
  }

  /** The number of differences in its rows and its structure. */
  public long countDifferences() {
    return countListed() + structure.size();
  }

  /** Its failure, with a message that names the table. */
  public Optional<Failure> describeFailure() {
    return Optional.ofNullable(failure)
        .map(
            cause ->
                new Failure(
                    cause.category, "Cannot compare `" + name + "`: " + cause.message, cause.line));
  }
}
