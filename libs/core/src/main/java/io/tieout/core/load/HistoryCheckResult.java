package io.tieout.core.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.result.Preview;
import java.util.List;

/** The inconsistencies of a history. */
public final class HistoryCheckResult {
  public final long versionCount;
  public final long problemCount;
  /** The first problems, each with its version's key and interval. */
  public final Preview problems;
  /** What could not be checked. */
  public final List<String> notes;

  public HistoryCheckResult(
      @JsonProperty("versionCount") long versionCount,
      @JsonProperty("problemCount") long problemCount,
      @JsonProperty("problems") Preview problems,
      @JsonProperty("notes") List<String> notes) {
    this.versionCount = versionCount;
    this.problemCount = problemCount;
    this.problems = problems;
    this.notes = List.copyOf(notes);
  }
}
