package io.tieout.core.job;

import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The {@code load} section of a job. */
public final class Load {
  /** The columns of a source that is a change log. */
  public static final class Changes {
    public final SourceText type;
    public final SourceText order;
    /** The log's name in the target's metadata; null for the default. */
    public final @Nullable SourceText log;

    public Changes(SourceText type, SourceText order, @Nullable SourceText log) {
      this.log = log;
      this.type = type;
      this.order = order;
    }
  }

  public final Dataset source;
  public final Target target;
  /** Empty for the source's primary key. */
  public final List<SourceText> keys;
  /** Null for every column that is neither a key nor overwritten. */
  public final @Nullable List<SourceText> track;

  public final List<SourceText> overwrite;
  public final List<SourceText> exclude;
  /** Null where the source is a snapshot. */
  public final @Nullable Changes changes;
  /** The column that dates each version; null for the run's time. */
  public final @Nullable SourceText eventTime;

  public Load(
      Dataset source,
      Target target,
      List<SourceText> keys,
      @Nullable List<SourceText> track,
      List<SourceText> overwrite,
      List<SourceText> exclude,
      @Nullable Changes changes,
      @Nullable SourceText eventTime) {
    this.eventTime = eventTime;
    this.source = source;
    this.target = target;
    this.keys = List.copyOf(keys);
    this.track = track;
    this.overwrite = List.copyOf(overwrite);
    this.exclude = List.copyOf(exclude);
    this.changes = changes;
  }
}
