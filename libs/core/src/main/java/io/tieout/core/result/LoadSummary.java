package io.tieout.core.result;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tieout.core.cell.InferredSetting;
import java.util.List;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** What a load did or, in a dry run, would do. */
public final class LoadSummary implements RunSummary {
  public final long inserted;
  public final long updated;
  public final long deleted;
  public final long unchanged;
  /** The time that the changes carry, in ISO 8601. */
  public final String changeTime;

  public final boolean dryRun;
  /** The statements that made or altered tables, or that would. */
  public final List<String> ddl;
  /** In a dry run of a change log, its rows that are still to be applied; the counts are then 0. */
  public final long pendingLogRows;
  /** In a dry run, why the real run would be refused; otherwise null. */
  public final @Nullable String refusal;

  public final List<InferredSetting> inferred;
  /** The run reverted the one at {@link #changeTime}. Its counts are then rows, not keys. */
  public final boolean isUndo;
  /** Sentences that say what a backfill or an undo covers. */
  public final List<String> notes;

  /** Null unless the job has {@code incremental}. */
  public final @Nullable IncrementalResult incremental;

  public LoadSummary(
      long inserted,
      long updated,
      long deleted,
      long unchanged,
      String changeTime,
      boolean dryRun,
      List<String> ddl,
      long pendingLogRows,
      @Nullable String refusal) {
    this(
        inserted,
        updated,
        deleted,
        unchanged,
        changeTime,
        dryRun,
        ddl,
        pendingLogRows,
        refusal,
        List.of(),
        null,
        false,
        List.of());
  }

  LoadSummary(
      @JsonProperty("inserted") long inserted,
      @JsonProperty("updated") long updated,
      @JsonProperty("deleted") long deleted,
      @JsonProperty("unchanged") long unchanged,
      @JsonProperty("changeTime") String changeTime,
      @JsonProperty("dryRun") boolean dryRun,
      @JsonProperty("ddl") List<String> ddl,
      @JsonProperty("pendingLogRows") long pendingLogRows,
      @JsonProperty("refusal") @Nullable String refusal,
      @JsonProperty("inferred") List<InferredSetting> inferred,
      @JsonProperty("incremental") @Nullable IncrementalResult incremental,
      @JsonProperty("isUndo") boolean isUndo,
      @JsonProperty("notes") List<String> notes) {
    this.isUndo = isUndo;
    this.notes = List.copyOf(notes);
    this.incremental = incremental;
    this.inferred = List.copyOf(inferred);
    this.inserted = inserted;
    this.updated = updated;
    this.deleted = deleted;
    this.unchanged = unchanged;
    this.changeTime = changeTime;
    this.dryRun = dryRun;
    this.ddl = List.copyOf(ddl);
    this.pendingLogRows = pendingLogRows;
    this.refusal = refusal;
  }

  public LoadSummary withInferred(List<InferredSetting> settings) {
    return copy(settings, incremental, isUndo, notes);
  }

  public LoadSummary withUndo(boolean newIsUndo) {
    return copy(inferred, incremental, newIsUndo, notes);
  }

  public LoadSummary withNotes(List<String> newNotes) {
    return copy(inferred, incremental, isUndo, newNotes);
  }

  private LoadSummary copy(
      List<InferredSetting> settings,
      @Nullable IncrementalResult result,
      boolean newIsUndo,
      List<String> newNotes) {
    return new LoadSummary(
        inserted,
        updated,
        deleted,
        unchanged,
        changeTime,
        dryRun,
        ddl,
        pendingLogRows,
        refusal,
        settings,
        result,
        newIsUndo,
        newNotes);
  }

  public LoadSummary withIncremental(@Nullable IncrementalResult result) {
    return copy(inferred, result, isUndo, notes);
  }

  @Override
  public Optional<IncrementalResult> findIncremental() {
    return Optional.ofNullable(incremental);
  }

  public long countChanges() {
    return inserted + updated + deleted;
  }

  @Override
  public boolean isMatch() {
    return true;
  }

  @Override
  public long countListed() {
    return dryRun ? countFindings() : 0;
  }

  @Override
  public long countFindings() {
    return countChanges() + pendingLogRows;
  }

  @Override
  public boolean isComparison() {
    return false;
  }

  @Override
  public <R> R accept(Visitor<R> visitor) {
    return visitor.visitLoad(this);
  }
}
