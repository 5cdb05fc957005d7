package io.tieout.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.catalog.TableDefinition;
import io.tieout.core.error.Failure;
import io.tieout.core.load.TargetState;
import io.tieout.core.partition.KeyDistribution;
import io.tieout.core.plan.DatasetMetadata;
import io.tieout.core.plan.TableList;
import io.tieout.core.replication.ReplicationStatus;
import io.tieout.core.result.LoadSummary;
import io.tieout.core.result.Preview;
import io.tieout.core.structure.TableStructure;
import io.tieout.core.task.ComparisonResult;
import org.checkerframework.checker.nullness.qual.Nullable;

/** A worker's reply to a coordinator. */
public abstract class Reply implements Message {
  @JsonProperty("ticket")
  public final CorrelationId correlationId;

  Reply(CorrelationId correlationId) {
    this.correlationId = correlationId;
  }

  /** The task or the comparison failed. */
  public static final class Failed extends Reply {
    public final Failure failure;

    public Failed(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("failure") Failure failure) {
      super(correlationId);
      this.failure = failure;
    }
  }

  /** Answers {@link Task.ListTables}. */
  public static final class Tables extends Reply {
    public final TableList tables;

    public Tables(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("tables") TableList tables) {
      super(correlationId);
      this.tables = tables;
    }
  }

  /** Answers {@link Task.Describe}. */
  public static final class Described extends Reply {
    public final DatasetMetadata metadata;

    public Described(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("shape") DatasetMetadata metadata) {
      super(correlationId);
      this.metadata = metadata;
    }
  }

  /** Answers {@link Task.ComputeSplitPoints}. */
  public static final class SplitPoints extends Reply {
    public final KeyDistribution distribution;

    public SplitPoints(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("survey") KeyDistribution distribution) {
      super(correlationId);
      this.distribution = distribution;
    }
  }

  /** Answers {@link Task.Sample}. */
  public static final class Sampled extends Reply {
    public final Preview preview;

    public Sampled(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("preview") Preview preview) {
      super(correlationId);
      this.preview = preview;
    }
  }

  /** Answers {@link Task.Explain}. */
  public static final class Explained extends Reply {
    public final String datasetSql;
    public final String readSql;

    public Explained(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("datasetSql") String datasetSql,
        @JsonProperty("readSql") String readSql) {
      super(correlationId);
      this.datasetSql = datasetSql;
      this.readSql = readSql;
    }
  }

  /** A chunk of a comparator's encoded differences. The last chunk carries the result. */
  public static final class ComparisonResultChunk extends Reply {
    public final Chunk chunk;
    public final @Nullable ComparisonResult result;

    public ComparisonResultChunk(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("chunk") Chunk chunk,
        @JsonProperty("verdict") @Nullable ComparisonResult result) {
      super(correlationId);
      this.chunk = chunk;
      this.result = result;
    }
  }

  /** Answers {@link Task.ExportSnapshot}. */
  public static final class SnapshotExported extends Reply {
    /** Empty if the database cannot share a snapshot. */
    public final String snapshot;

    public SnapshotExported(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("snapshot") String snapshot) {
      super(correlationId);
      this.snapshot = snapshot;
    }
  }

  /** Answers {@link WriterTask.Prepare}, unless the run has already been applied. */
  public static final class Prepared extends Reply {
    public final TargetState state;

    public Prepared(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("state") TargetState state) {
      super(correlationId);
      this.state = state;
    }
  }

  /** The run has been applied, just now or before. */
  public static final class Applied extends Reply {
    public final LoadSummary summary;

    public Applied(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("summary") LoadSummary summary) {
      super(correlationId);
      this.summary = summary;
    }
  }

  /** Answers a task that has no result. */
  public static final class Done extends Reply {
    public Done(@JsonProperty("ticket") CorrelationId correlationId) {
      super(correlationId);
    }
  }

  /** Answers {@link Task.ReadReplication}. */
  public static final class ReplicationRead extends Reply {
    public final ReplicationStatus status;

    public ReplicationRead(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("status") ReplicationStatus status) {
      super(correlationId);
      this.status = status;
    }
  }

  /** Answers {@link Task.InspectTable}. */
  public static final class Inspected extends Reply {
    /** Null on an engine that no script is written for. */
    public final @Nullable TableDefinition definition;

    public Inspected(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("definition") @Nullable TableDefinition definition) {
      super(correlationId);
      this.definition = definition;
    }
  }

  /** Answers {@link Task.ReadStructure}. */
  public static final class StructureRead extends Reply {
    /** Null unless the dataset starts from a database's table. */
    public final @Nullable TableStructure structure;

    public StructureRead(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("structure") @Nullable TableStructure structure) {
      super(correlationId);
      this.structure = structure;
    }
  }
}
