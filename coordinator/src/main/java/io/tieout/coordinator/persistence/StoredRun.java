package io.tieout.coordinator.persistence;

import com.fasterxml.jackson.databind.JsonNode;
import io.tieout.core.error.Failure;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.result.Progress;
import io.tieout.core.result.ResultHeader;
import io.tieout.core.result.ResultJson;
import io.tieout.core.result.RunSummary;
import javax.persistence.Column;
import javax.persistence.Entity;
import javax.persistence.Table;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A snapshot of a row of {@code run}. Only {@link RunStore} updates the table. */
@Entity
@Table(name = "run")
public class StoredRun extends RunOverview {
  /** What a run's id must match. It is safe in a log and a URL's path, and fits tieout_loads. */
  public static final String ID = "[A-Za-z0-9][A-Za-z0-9._:+~@=-]{0,179}";

  /** What a stored job's name must match. It is safe in every part of a URL. */
  public static final String JOB_NAME = "[A-Za-z0-9][A-Za-z0-9._-]{0,99}";

  private String request;
  private int attempt;

  @Column(name = "released_attempts")
  private int releasedAttempts;

  private @Nullable String header;
  private @Nullable String progress;
  private @Nullable String summary;
  private @Nullable String failure;

  @Column(name = "previous_run")
  private @Nullable String previousRun;

  @Column(name = "new_differences")
  private @Nullable Long newDifferences;

  @Column(name = "variables_hash")
  private @Nullable String variablesHash;

  protected StoredRun() {}

  /** A run that is yet to be stored. {@code job} is null unless it is a stored job's. */
  public StoredRun(String id, StoredRequest request, @Nullable String job, String startedBy) {
    // A stored job that no longer parses must fail its run, and not block the scheduler.
    super(id, job != null ? job : request.parse().name.replace('\0', '\uFFFD'), job, startedBy);
    if (!id.matches(ID)) {
      throw new UserErrorException(
          "A run's `id` must be a letter or digit, then up to 179 letters, digits and characters of ._:+~@=-, not `"
              + id
              + "`.");
    }
    this.request = request.toJson();
  }

  public StoredRequest parseRequest() {
    return StoredRequest.fromJson(request);
  }

  /** The number of times the run has been claimed. */
  public int getAttempt() {
    return attempt;
  }

  /** The number of earlier attempts that ended other than by a graceful stop. */
  public int countFailedAttempts() {
    return attempt - 1 - releasedAttempts;
  }

  public @Nullable JsonNode getHeaderJson() {
    return readField(header, "header");
  }

  public @Nullable JsonNode getProgressJson() {
    return readField(progress, "progress");
  }

  public @Nullable JsonNode getSummaryJson() {
    return readField(summary, "summary");
  }

  /** The results of a suite's tables. */
  public @Nullable JsonNode getSuiteJson() {
    return readField(summary, "suite");
  }

  public @Nullable ResultHeader parseHeader() {
    return header == null ? null : ResultJson.read(header).readHeader();
  }

  public @Nullable Progress parseProgress() {
    return progress == null ? null : ResultJson.read(progress).readProgress();
  }

  public boolean hasSummary() {
    return summary != null;
  }

  /** Null unless it has finished, or is a suite that failed in only some tables. */
  public @Nullable RunSummary parseSummary() {
    return summary == null ? null : ResultJson.read(summary).readRunSummary();
  }

  /** The baseline run for new differences, if any. It may have expired. */
  public @Nullable String getPreviousRun() {
    return previousRun;
  }

  /** The number of differences that the baseline run did not have. */
  public @Nullable Long getNewDifferences() {
    return newDifferences;
  }

  /** Null unless it is a stored job's comparison whose identity hashes cover the values. */
  public @Nullable String getVariablesHash() {
    return variablesHash;
  }

  public @Nullable Failure parseFailure() {
    return failure == null ? null : StoredJson.read(failure, Failure.class);
  }

  private static @Nullable JsonNode readField(@Nullable String line, String field) {
    return line == null ? null : StoredJson.read(line, JsonNode.class).get(field);
  }
}
