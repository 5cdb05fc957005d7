package io.tieout.core.result;

import java.util.List;

/** The effect of a comparison's {@code accept} and {@code expect}. */
public final class SignOff {
  public static final SignOff NONE = new SignOff(List.of(), ExpectedCounts.NONE);

  /** One for each entry of {@code accept}, in its order. */
  public final List<AcceptResult> entries;

  public final ExpectedCounts expected;

  public SignOff(List<AcceptResult> entries, ExpectedCounts expected) {
    this.entries = List.copyOf(entries);
    this.expected = expected;
  }

  /** The accepted differences, by their operation. */
  public Counts countAccepted() {
    return new Counts(
        0,
        countAccepted(Difference.Op.U),
        countAccepted(Difference.Op.I),
        countAccepted(Difference.Op.D));
  }

  public long countEntries(AcceptResult.Status status) {
    return entries.stream().filter(result -> result.status == status).count();
  }

  private long countAccepted(Difference.Op op) {
    return entries.stream()
        .filter(result -> result.status == AcceptResult.Status.ACCEPTED && result.getOp() == op)
        .count();
  }
}
