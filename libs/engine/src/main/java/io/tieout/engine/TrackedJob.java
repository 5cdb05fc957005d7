package io.tieout.engine;

import io.tieout.core.result.RunListener;
import io.tieout.core.result.RunSummary;

/**
 * A job whose tables have registered with a session. Its methods require that the session has read
 * the logs.
 */
interface TrackedJob {
  /** Not for a load, each of whose attempts prepares its target before it registers. */
  RunSummary compare(RunListener listener);

  /** Returns whether the result of the last run still stands. */
  boolean poll();
}
