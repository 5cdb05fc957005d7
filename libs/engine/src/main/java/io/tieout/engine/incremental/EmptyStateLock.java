package io.tieout.engine.incremental;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/** The state of a job that has none, and cannot store any. */
final class EmptyStateLock implements IncrementalStore.StateLock {
  @Override
  public Optional<byte[]> readHead() {
    return Optional.empty();
  }

  @Override
  public void writeHead(byte[] head, @Nullable IncrementalStatus status) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Map<Integer, byte[]> readPages(Collection<Integer> numbers) {
    return Map.of();
  }

  @Override
  public void writePages(Map<Integer, byte[]> pages) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void deleteState() {}

  @Override
  public void close() {}
}
