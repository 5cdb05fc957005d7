package io.tieout.core.repair;

import java.util.List;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The changes of a repair, and whether they were applied. */
public final class RepairResult {
  public enum Status {
    PREVIEWED,
    /** The target may commit the changes at any moment, or may have committed them. */
    APPLYING,
    APPLIED,
    ROLLED_BACK
  }

  public final Status status;

  /** The tables that have differences. */
  public final List<TableChanges> tables;

  /** A hash of the changes, which does not depend on their order. */
  public final String digest;

  /** Why the delete guard rejects the changes; empty if it accepts them. */
  public final List<String> violations;

  /** Null for a preview, and if there are no changes. */
  public final @Nullable RepairStaging staging;

  public RepairResult(
      Status status,
      List<TableChanges> tables,
      String digest,
      List<String> violations,
      @Nullable RepairStaging staging) {
    this.status = status;
    this.tables = List.copyOf(tables);
    this.digest = digest;
    this.violations = List.copyOf(violations);
    this.staging = staging;
  }

  public RepairResult withStatus(Status newStatus, @Nullable RepairStaging newStaging) {
    return new RepairResult(newStatus, tables, digest, violations, newStaging);
  }

  public long countChanges() {
    return tables.stream().mapToLong(TableChanges::countChanges).sum();
  }

  public boolean hasReverseScript() {
    return staging != null && status != Status.ROLLED_BACK;
  }
}
