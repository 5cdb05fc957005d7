package io.tieout.core.repair;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.job.SourceText;
import java.util.regex.Pattern;

/** Identifies the table in the target database that holds a repair's steps and its commit state. */
public final class RepairStaging {
  private static final String PREFIX = "tieout_repair_";

  /** Matches the name of any staging table. Its group is {@link #createdEpochSecond}. */
  public static final Pattern TABLE_NAME = Pattern.compile(PREFIX + "\\p{XDigit}{12}_(\\d{1,18})");

  public final SourceText connection;

  /** The quoted name of a repaired table, whose schema holds the staging table. */
  public final String target;

  /** A random value of 12 hexadecimal digits. */
  public final String id;

  public final long createdEpochSecond;

  public RepairStaging(
      @JsonProperty("connection") SourceText connection,
      @JsonProperty("target") String target,
      @JsonProperty("id") String id,
      @JsonProperty("createdEpochSecond") long createdEpochSecond) {
    this.connection = connection;
    this.target = target;
    this.id = id;
    this.createdEpochSecond = createdEpochSecond;
  }

  public String getTableName() {
    return PREFIX + id + "_" + createdEpochSecond;
  }
}
