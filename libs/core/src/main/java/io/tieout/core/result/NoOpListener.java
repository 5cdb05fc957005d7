package io.tieout.core.result;

import java.util.List;

/** Ignores a run's results, for a caller that needs only its summary. */
public final class NoOpListener implements RunListener {
  public static final RunListener INSTANCE = new NoOpListener();

  private NoOpListener() {}

  @Override
  public void onStart(ResultHeader header) {}

  @Override
  public void onProgress(Progress progress) {}

  @Override
  public void onDifferences(List<Difference> batch) {}
}
