package io.tieout.core.result;

import io.tieout.core.job.AcceptedDifference;
import java.util.Locale;

/** What became of one entry of {@code accept} in a run. */
public final class AcceptResult {
  public enum Status {
    /** It matched a difference, which is not reported as one. */
    ACCEPTED,
    /** It matched nothing. */
    STALE,
    /** Its last day has passed, so it was not applied. */
    EXPIRED;

    public String getLabel() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public final AcceptedDifference entry;
  public final Status status;

  public AcceptResult(AcceptedDifference entry, Status status) {
    this.entry = entry;
    this.status = status;
  }

  public Difference.Op getOp() {
    return getOp(entry);
  }

  public static Difference.Op getOp(AcceptedDifference entry) {
    return entry.source == null
        ? Difference.Op.D
        : entry.target == null ? Difference.Op.I : Difference.Op.U;
  }
}
