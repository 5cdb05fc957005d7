package io.tieout.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.job.SourceText;
import io.tieout.core.job.Target;
import io.tieout.core.load.LoadContext;
import io.tieout.core.load.LoadSpec;
import io.tieout.core.load.StagingSpec;
import io.tieout.core.load.TargetState;
import io.tieout.core.result.Counts;
import java.time.Instant;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** Work for a history-writer of the target's connection. */
public abstract class WriterTask extends Task {
  WriterTask(CorrelationId correlationId, Target target) {
    this(correlationId, target.connection);
  }

  WriterTask(CorrelationId correlationId, SourceText connection) {
    super(correlationId, connection);
  }

  @Override
  public Address getAddress() {
    return Address.ofWriter(connection.text);
  }

  /** Returns the target's state. Except in a dry run, it first creates missing tables. */
  public static final class Prepare extends WriterTask {
    public final LoadSpec spec;

    public Prepare(
        @JsonProperty("ticket") CorrelationId correlationId, @JsonProperty("spec") LoadSpec spec) {
      super(correlationId, spec.target);
      this.spec = spec;
    }
  }

  /**
   * A chunk of a comparator's differences. The writer stages them as one batch, and forwards the
   * chunk to the coordinator with the batch number as its content.
   */
  public static final class Stage extends WriterTask {
    public final LoadContext loadContext;
    public final Reply.ComparisonResultChunk resultChunk;

    public Stage(
        @JsonProperty("loading") LoadContext loadContext,
        @JsonProperty("findings") Reply.ComparisonResultChunk resultChunk) {
      super(resultChunk.correlationId, loadContext.spec.target);
      this.loadContext = loadContext;
      this.resultChunk = resultChunk;
    }
  }

  /** Applies the staged differences in one transaction. */
  public static final class Apply extends WriterTask {
    public final LoadSpec spec;
    public final TargetState state;
    /** The batches to apply. Any other is a duplicate or from an abandoned attempt. */
    public final long[] batches;
    /** The comparison's counts, including the operations that the writer ignores. */
    public final Counts counts;

    public Apply(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("spec") LoadSpec spec,
        @JsonProperty("state") TargetState state,
        @JsonProperty("batches") long[] batches,
        @JsonProperty("counts") Counts counts) {
      super(correlationId, spec.target);
      this.spec = spec;
      this.state = state;
      this.batches = batches;
      this.counts = counts;
    }
  }

  /** Drops a run's staging table. */
  public static final class Discard extends WriterTask {
    public final Target target;
    public final StagingSpec staging;

    public Discard(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("target") Target target,
        @JsonProperty("staging") StagingSpec staging) {
      super(correlationId, target);
      this.target = target;
      this.staging = staging;
    }
  }

  /** Prevents a load from being applied, or answers with its summary if it already has been. */
  public static final class Abort extends WriterTask {
    public final Target target;
    public final String runId;
    public final StagingSpec staging;

    public Abort(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("target") Target target,
        @JsonProperty("runId") String runId,
        @JsonProperty("staging") StagingSpec staging) {
      super(correlationId, target);
      this.target = target;
      this.runId = runId;
      this.staging = staging;
    }
  }

  /** Queries the versions in a target. */
  public static final class QueryHistory extends WriterTask {
    public final Target target;
    /** The values of the key columns, in their order; none for every key. */
    public final List<String> key;
    /** Set to list the changes after this time and up to {@link #asOf}, rather than versions. */
    public final @Nullable Instant since;
    /** Null for all versions. */
    public final @Nullable Instant asOf;

    public final int limit;

    public QueryHistory(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("target") Target target,
        @JsonProperty("key") List<String> key,
        @JsonProperty("since") @Nullable Instant since,
        @JsonProperty("at") @Nullable Instant asOf,
        @JsonProperty("limit") int limit) {
      super(correlationId, target);
      this.target = target;
      this.key = key;
      this.since = since;
      this.asOf = asOf;
      this.limit = limit;
    }
  }
}
