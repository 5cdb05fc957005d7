package io.tieout.engine.incremental;

import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Durable storage for the state of incremental jobs, by job name. A state is a head, which is
 * replaced atomically, and numbered pages. A page that the stored head refers to is never
 * overwritten.
 */
public interface IncrementalStore {
  /** With its length and a checksum, a page fits a block of 4 KiB. */
  int MAX_PAGE_BYTES = 4088;

  /** Exclusive access to one job's state, until it is closed. Thread-safe. */
  interface StateLock extends AutoCloseable {
    /** Empty if the job has no state. */
    Optional<byte[]> readHead();

    /**
     * Makes the written pages durable, then replaces the head. {@code status} is null to keep the
     * stored one.
     */
    void writeHead(byte[] head, @Nullable IncrementalStatus status);

    Map<Integer, byte[]> readPages(Collection<Integer> numbers);

    void writePages(Map<Integer, byte[]> pages);

    void deleteState();

    @Override
    void close();
  }

  /** Empty if another run holds the lock. */
  Optional<StateLock> tryLock(String jobName);
}
