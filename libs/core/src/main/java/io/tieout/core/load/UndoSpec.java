package io.tieout.core.load;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.job.LoadJob;
import io.tieout.core.job.Target;

/** The part of a load job that an undo needs. An undo does not read the source. */
public final class UndoSpec {
  public final String job;
  public final Target target;
  public final LoadOptions options;
  public final boolean hasOverwrite;
  public final boolean isChangeLog;

  public UndoSpec(
      @JsonProperty("job") String job,
      @JsonProperty("target") Target target,
      @JsonProperty("options") LoadOptions options,
      @JsonProperty("hasOverwrite") boolean hasOverwrite,
      @JsonProperty("isChangeLog") boolean isChangeLog) {
    this.job = job;
    this.target = target;
    this.options = options;
    this.hasOverwrite = hasOverwrite;
    this.isChangeLog = isChangeLog;
  }

  public static UndoSpec of(LoadJob job, LoadOptions options) {
    return new UndoSpec(
        job.name,
        job.load.target,
        options,
        !job.load.overwrite.isEmpty(),
        job.load.changes != null);
  }
}
