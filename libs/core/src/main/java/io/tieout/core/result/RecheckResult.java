package io.tieout.core.result;

import org.checkerframework.checker.nullness.qual.Nullable;

/** The outcome of reading a comparison's differing keys again. */
public final class RecheckResult {
  public static final RecheckResult NONE = new RecheckResult(0, null);

  /** The keys that differed at first, and were then seen to agree. */
  public final long settledKeys;

  /** Null unless a replica did not catch up. */
  public final @Nullable ReplicaLag replicaLag;

  public RecheckResult(long settledKeys, @Nullable ReplicaLag replicaLag) {
    this.settledKeys = settledKeys;
    this.replicaLag = replicaLag;
  }
}
