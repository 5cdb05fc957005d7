package io.tieout.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.incremental.ChangeFeed;
import io.tieout.core.incremental.ChangeRequest;
import io.tieout.core.job.SourceText;
import io.tieout.core.plan.DatasetQuery;
import io.tieout.core.task.ComparisonSpec;
import io.tieout.core.task.ScanSpec;
import java.util.List;

/** A task of an incremental job, on a database's transaction log. */
public abstract class ChangeTask extends Task {
  ChangeTask(CorrelationId correlationId, SourceText connection) {
    super(correlationId, connection);
  }

  /** Finds the tables of a dataset, and their columns behind its columns at {@code positions}. */
  public static final class TraceKeys extends ChangeTask {
    public final DatasetQuery query;

    public final List<Integer> positions;

    public final ChangeFeed feed;

    public TraceKeys(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("query") DatasetQuery query,
        @JsonProperty("positions") List<Integer> positions,
        @JsonProperty("feed") ChangeFeed feed) {
      super(correlationId, query.dataset.connection);
      this.query = query;
      this.positions = List.copyOf(positions);
      this.feed = feed;
    }
  }

  /** Reads the changed keys. It does not confirm them. */
  public static final class ReadChanges extends ChangeTask {
    public final ChangeRequest request;

    public ReadChanges(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("request") ChangeRequest request) {
      super(correlationId, request.feed.connection);
      this.request = request;
    }
  }

  /**
   * Takes a snapshot, adds the keys that changed before it to the key filter of {@code scan}, and
   * runs the scan in it. The rows are therefore those that separate two committed states. The first
   * chunk of the reply lists the added keys.
   */
  public static final class ExtractChanged extends ChangeTask {
    /** No chunk of rows starts with this byte, which would be the size of a row without cells. */
    public static final byte KEYS_MARKER = 0;

    public final ChangeRequest request;

    public final ComparisonSpec spec;

    public final ScanSpec scan;

    public ExtractChanged(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("request") ChangeRequest request,
        @JsonProperty("spec") ComparisonSpec spec,
        @JsonProperty("scan") ScanSpec scan) {
      super(correlationId, request.feed.connection);
      this.request = request;
      this.spec = spec;
      this.scan = scan;
    }
  }

  /** Releases the log before {@code position}, and enforces the limit on retained WAL. */
  public static final class MaintainFeed extends ChangeTask {
    public final ChangeFeed feed;

    /** Empty to release nothing. */
    public final String position;

    public MaintainFeed(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("feed") ChangeFeed feed,
        @JsonProperty("position") String position) {
      super(correlationId, feed.connection);
      this.feed = feed;
      this.position = position;
    }
  }

  /** Drops what a feed created in its database. */
  public static final class DropFeed extends ChangeTask {
    public final ChangeFeed feed;

    public DropFeed(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("feed") ChangeFeed feed) {
      super(correlationId, feed.connection);
      this.feed = feed;
    }
  }

  /** Describes the settings and grants that a feed needs, and what it creates. */
  public static final class ExplainFeed extends ChangeTask {
    public final ChangeRequest request;

    public ExplainFeed(
        @JsonProperty("ticket") CorrelationId correlationId,
        @JsonProperty("request") ChangeRequest request) {
      super(correlationId, request.feed.connection);
      this.request = request;
    }
  }
}
