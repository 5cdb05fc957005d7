package io.tieout.cli.local;

import io.tieout.core.repair.RepairJournal;
import io.tieout.core.repair.RepairResult;
import java.io.OutputStream;
import java.util.Optional;
import java.util.function.Consumer;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The journal of a repair in this process, which has only one attempt. */
public final class LocalRepairJournal implements RepairJournal {
  private final ReverseScriptFile script;
  private @Nullable RepairResult result;

  public LocalRepairJournal(ReverseScriptFile script) {
    this.script = script;
  }

  @Override
  public Optional<RepairResult> findResult() {
    return Optional.ofNullable(result);
  }

  @Override
  public void saveResult(RepairResult latest) {
    result = latest;
    if (latest.status == RepairResult.Status.ROLLED_BACK) {
      script.delete();
    }
  }

  @Override
  public void saveReverseScript(Consumer<OutputStream> writer) {
    script.write(writer);
  }
}
