package io.tieout.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tieout.core.bytes.ByteSink;
import io.tieout.core.bytes.ByteSource;
import io.tieout.core.error.UserErrorException;
import io.tieout.core.fingerprint.RowHasher;
import io.tieout.engine.incremental.IncrementalStatus;
import io.tieout.engine.incremental.IncrementalStore;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.checkerframework.checker.nullness.qual.Nullable;

/**
 * Keeps the state of each incremental job in a directory of its own: a lock file, the head, and a
 * file of pages.
 */
public final class FileIncrementalStore implements IncrementalStore {
  private static final int PAGE_SLOT_BYTES = 4096;
  private static final int MAX_NAME_LENGTH = 40;

  /**
   * Closing any channel of a file releases all of this process's locks on it, so a locked file is
   * never opened again.
   */
  private static final Set<Path> LOCKED_DIRECTORIES = ConcurrentHashMap.newKeySet();

  private final Path root;

  private FileIncrementalStore(Path root) {
    this.root = root;
  }

  public static IncrementalStore open(Path root) {
    return new FileIncrementalStore(root);
  }

  @Override
  public Optional<StateLock> tryLock(String jobName) {
    String readableName = jobName.replaceAll("[^A-Za-z0-9_-]", "_");
    Path directory =
        root.resolve(
            readableName.substring(0, Math.min(readableName.length(), MAX_NAME_LENGTH))
                + "-"
                + Long.toHexString(RowHasher.hashBytes(jobName.getBytes(UTF_8))));
    if (!LOCKED_DIRECTORIES.add(directory)) {
      return Optional.empty();
    }
    DirectoryLock lock = null;
    try {
      if (!Files.isDirectory(directory)) {
        // The state holds key values.
        Files.createDirectories(
            directory,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      }
      FileChannel channel =
          FileChannel.open(
              directory.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (channel.tryLock() == null) {
        channel.close();
      } else {
        lock = new DirectoryLock(directory, channel);
      }
      return Optional.ofNullable(lock);
    } catch (IOException e) {
      throw createError(directory, e);
    } finally {
      if (lock == null) {
        LOCKED_DIRECTORIES.remove(directory);
      }
    }
  }

  private static UserErrorException createError(Path directory, IOException cause) {
    return new UserErrorException(
        "Cannot use the job's state in "
            + directory
            + ": "
            + cause
            + ". Set TIEOUT_DATA to a writable directory.");
  }

  private static final class DirectoryLock implements StateLock {
    private final Path directory;
    private final FileChannel lockChannel;
    private final Path headFile;
    private final Path pageFile;
    private boolean hasUnsyncedPages;

    DirectoryLock(Path directory, FileChannel lockChannel) {
      this.directory = directory;
      this.lockChannel = lockChannel;
      this.headFile = directory.resolve("head");
      this.pageFile = directory.resolve("pages");
    }

    /** A damaged head counts as none, which makes the next run a full one. */
    @Override
    public synchronized Optional<byte[]> readHead() {
      try {
        return Optional.ofNullable(removeChecksum(Files.readAllBytes(headFile)));
      } catch (NoSuchFileException e) {
        return Optional.empty();
      } catch (IOException e) {
        throw createError(directory, e);
      }
    }

    @Override
    public synchronized void writeHead(byte[] head, @Nullable IncrementalStatus status) {
      try {
        if (hasUnsyncedPages) {
          syncFile(pageFile);
          hasUnsyncedPages = false;
        }
        Path newHead = Files.write(directory.resolve("head.new"), appendChecksum(head));
        syncFile(newHead);
        Files.move(newHead, headFile, StandardCopyOption.ATOMIC_MOVE);
        syncFile(directory);
      } catch (IOException e) {
        throw createError(directory, e);
      }
    }

    private static void syncFile(Path file) throws IOException {
      try (FileChannel channel = FileChannel.open(file)) {
        channel.force(true);
      }
    }

    @Override
    public synchronized Map<Integer, byte[]> readPages(Collection<Integer> numbers) {
      Map<Integer, byte[]> pages = new HashMap<>();
      try (RandomAccessFile file = new RandomAccessFile(pageFile.toFile(), "r")) {
        byte[] slot = new byte[PAGE_SLOT_BYTES];
        for (int number : numbers) {
          file.seek((long) number * PAGE_SLOT_BYTES);
          file.readFully(slot);
          byte[] content = removeChecksum(slot);
          if (content == null) {
            throw new IOException("page " + number + " has a wrong checksum");
          }
          pages.put(number, new ByteSource(content).getSized());
        }
        return pages;
      } catch (IOException e) {
        throw new UserErrorException(
            "The job's state in "
                + directory
                + " is damaged ("
                + e
                + "). Run `tieout reset` on the job.");
      }
    }

    @Override
    public synchronized void writePages(Map<Integer, byte[]> pages) {
      hasUnsyncedPages = true;
      try (RandomAccessFile file = new RandomAccessFile(pageFile.toFile(), "rw")) {
        for (Map.Entry<Integer, byte[]> page : pages.entrySet()) {
          file.seek((long) page.getKey() * PAGE_SLOT_BYTES);
          file.write(
              appendChecksum(
                  Arrays.copyOf(
                      new ByteSink().putSized(page.getValue()).toArray(),
                      PAGE_SLOT_BYTES - Integer.BYTES)));
        }
      } catch (IOException e) {
        throw createError(directory, e);
      }
    }

    /** The lock file stays, since another process may have opened it. */
    @Override
    public synchronized void deleteState() {
      try {
        Files.deleteIfExists(headFile);
        Files.deleteIfExists(pageFile);
      } catch (IOException e) {
        throw createError(directory, e);
      }
    }

    @Override
    public void close() {
      try {
        lockChannel.close();
      } catch (IOException e) {
        throw createError(directory, e);
      } finally {
        LOCKED_DIRECTORIES.remove(directory);
      }
    }
  }

  private static byte[] appendChecksum(byte[] content) {
    return new ByteSink().putRaw(content).putInt((int) RowHasher.hashBytes(content)).toArray();
  }

  /** Null if the checksum is wrong. */
  private static byte @Nullable [] removeChecksum(byte[] stored) {
    byte[] content = Arrays.copyOf(stored, Math.max(0, stored.length - Integer.BYTES));
    return Arrays.equals(appendChecksum(content), stored) ? content : null;
  }
}
