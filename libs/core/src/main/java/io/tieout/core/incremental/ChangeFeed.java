package io.tieout.core.incremental;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.job.SourceText;
import org.checkerframework.checker.nullness.qual.Nullable;

/** One job's use of one database's transaction log. On PostgreSQL it is a replication slot. */
public final class ChangeFeed {
  public final String jobName;

  /** Distinguishes the feeds of a job, such as {@code source} and {@code target}. */
  public final String role;

  public final SourceText connection;

  /** Null for a publication that Tieout creates. */
  public final @Nullable String publication;

  public final long maxWalBytes;

  public ChangeFeed(
      @JsonProperty("jobName") String jobName,
      @JsonProperty("role") String role,
      @JsonProperty("connection") SourceText connection,
      @JsonProperty("publication") @Nullable String publication,
      @JsonProperty("maxWalBytes") long maxWalBytes) {
    this.jobName = jobName;
    this.role = role;
    this.connection = connection;
    this.publication = publication;
    this.maxWalBytes = maxWalBytes;
  }
}
