package io.tieout.core.repair;

import java.io.OutputStream;
import java.util.Optional;
import java.util.function.Consumer;

/** Stores a repair's result and reverse script outside the target. */
public interface RepairJournal {
  /** The last result that an earlier attempt of the same run saved. */
  Optional<RepairResult> findResult();

  /** Called whenever the status changes. */
  void saveResult(RepairResult result);

  /** Durably stores what {@code writer} writes, before the changes are applied. */
  void saveReverseScript(Consumer<OutputStream> writer);
}
