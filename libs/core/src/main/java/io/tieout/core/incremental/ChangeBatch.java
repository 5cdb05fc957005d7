package io.tieout.core.incremental;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** What a log lists between two positions. */
public final class ChangeBatch {
  /**
   * Every change before it is visible to a transaction that starts now. Empty if the log cannot be
   * read.
   */
  public final String position;

  /** Why the changes since the requested position are unknown, as a sentence; else null. */
  public final @Nullable String gap;

  /** One for each requested table, unless {@link #position} is empty. */
  public final List<TableDelta> tables;

  /** The database retains its log until the position is confirmed. */
  public final boolean needsConfirmation;

  /** A sentence on a risk of the feed that this request created; else null. */
  public final @Nullable String warning;

  public ChangeBatch(
      @JsonProperty("position") String position,
      @JsonProperty("gap") @Nullable String gap,
      @JsonProperty("tables") List<TableDelta> tables,
      @JsonProperty("needsConfirmation") boolean needsConfirmation,
      @JsonProperty("warning") @Nullable String warning) {
    this.warning = warning;
    this.position = position;
    this.gap = gap;
    this.tables = List.copyOf(tables);
    this.needsConfirmation = needsConfirmation;
  }

  /**
   * Reading a log beyond this size, and beyond the size of the tables, costs more than a full pass.
   */
  public static final long MIN_SKIPPED_LOG_BYTES = 1L << 30;

  public static ChangeBatch ofUnavailable(String reason) {
    return new ChangeBatch("", reason, List.of(), false, null);
  }
}
